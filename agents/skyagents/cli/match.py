"""`skyenv match`"""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import skyagents
from skyagents.cli.options import FIRST_CAPTAIN, SCENARIO, Json

if TYPE_CHECKING:
    from skyagents.arena.match import MatchResult


def match(
    first: Annotated[str, FIRST_CAPTAIN],
    second: Annotated[str, Argument(metavar="B", help="Its opponent.")],
    scenario: Annotated[str, SCENARIO] = "raid",
    games: Annotated[int, Option(metavar="N", help="How many battles.")] = 1000,
    seat: Annotated[
        int | None, Option(metavar="0|1", help="A's side; by default the seats alternate.")
    ] = None,
    seed: Annotated[int, Option(metavar="N", help="Fixes the dice.")] = 0,
    device: Annotated[str, Option(metavar="cpu|cuda", help="Where the battles run.")] = "cpu",
    as_json: Json = False,
) -> None:
    """Score captain A against captain B over many battles."""
    from skyagents.cli import output

    with output.progress_bar("Fighting", games) as progress:
        result = skyagents.match(
            first, second, scenario, games, seed=seed, seat=seat, device=device,
            on_progress=lambda ended: progress(advance=ended),
        )  # fmt: skip
    if as_json:
        output.show_json(asdict(result))
    else:
        _report(first, second, result)


def _report(first: str, second: str, result: "MatchResult") -> None:
    from skyagents.cli.output import score_cells, show, table

    def share(count: int) -> str:
        return f"{count / result.games:.1%}"

    ships = result.ships
    scores = [
        [f"as {ships[seat.side].name}", *score_cells(seat.games, seat.score, seat.ci95)]
        for seat in result.seats
    ]
    scores.append(["in all", *score_cells(result.games, result.score, result.ci95)])
    fates = [[fate, *(share(ship.fates[fate]) for ship in ships)] for fate in ships[0].fates]
    tallies = [
        [f"mean {tally.replace('_', ' ')}", *(f"{ship.mean_tallies[tally]:.2f}" for ship in ships)]
        for tally in ships[0].mean_tallies
    ]
    endings = (f"{ending} {share(count)}" for ending, count in result.endings.items() if count)
    show(
        f"{first} against {second} on {result.scenario}, seed {result.seed}: "
        f"won {result.wins:,}, drew {result.draws:,}, lost {result.losses:,}\n",
        table([first, "games", "score", "95% interval"], scores),
        f"\nEndings: {', '.join(endings)}. Mean rounds: {result.mean_rounds:.1f}.\n",
        table(["ship", *(f"{ship.name} ({ship.role})" for ship in ships)], fates + tallies),
    )
