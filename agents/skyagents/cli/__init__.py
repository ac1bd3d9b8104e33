"""The `skyenv` command.

Commands import the game only when they run, so that `--help` does not wait for Numba.
"""

import sys
from collections.abc import Sequence

import typer

from skyagents.cli.battle import battle
from skyagents.cli.match import match
from skyagents.cli.train import train

app = typer.Typer(
    help="Train, fight and score captains in a game of skyship combat.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in (train, battle, match):
    app.command()(command)


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command. Bad input is a message and a failing status, never a traceback."""
    try:
        app(arguments, prog_name="skyenv")
    except (ValueError, OSError) as error:
        from skyenv import SkyenvError

        if not isinstance(error, SkyenvError | OSError):
            raise
        sys.exit(f"Error: {error}")
