"""The `skyenv` command.

Commands import the game only when they run, so that `--help` does not wait for Numba.
"""

import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from skyagents.cli.advise import advise
from skyagents.cli.battle import battle
from skyagents.cli.benchmark import benchmark
from skyagents.cli.exploit import exploit
from skyagents.cli.export import export
from skyagents.cli.lab import compare, tactics
from skyagents.cli.match import match
from skyagents.cli.new import new
from skyagents.cli.odds import odds
from skyagents.cli.replay import replay
from skyagents.cli.serve import serve
from skyagents.cli.ship import ship
from skyagents.cli.solve import solve
from skyagents.cli.tournament import tournament
from skyagents.cli.train import train
from skyagents.cli.voyage import voyage

app = typer.Typer(
    help="Skyship combat: train, fight and score captains; design ships, fights and voyages.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
_PLAYING = train, battle, match, advise, serve, replay, export
_JUDGING = tournament, benchmark, solve, exploit, tactics, compare
_DESIGNING = new, ship, voyage
for command in (*_PLAYING, *_JUDGING, *_DESIGNING):
    app.command()(command)
app.add_typer(odds, name="odds")


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        from skyagents.files import program_digest

        print(f"skyenv {version('skyenv')}, source {program_digest()[:12]}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command. Bad input is a message and a failing status, never a traceback."""
    try:
        app(arguments, prog_name="skyenv")
    except (ValueError, OSError) as error:
        from skyenv import SkyenvError

        if not isinstance(error, SkyenvError | OSError):
            raise
        sys.exit(f"Error: {error}")
