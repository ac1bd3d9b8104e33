"""`skyenv advise`"""

import sys
from contextlib import redirect_stdout
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from skyagents.cli.options import FIRST_CAPTAIN, SCENARIO, Json

if TYPE_CHECKING:
    from skyagents.table.advice import Pick

WORTH_TELLING = 0.005


def advise(
    captain: Annotated[str, FIRST_CAPTAIN],
    scenario: Annotated[str | None, SCENARIO] = None,
    saved: Annotated[
        Path | None, Option(metavar="FILE", help="A saved battle, instead of a scenario.")
    ] = None,
    side: Annotated[int, Option(metavar="0|1", min=0, max=1, help="The side to command.")] = 0,
    seed: Annotated[int, Option(metavar="N", help="Fixes what a scenario leaves to chance.")] = 0,
    as_json: Json = False,
) -> None:
    """Ask what a captain would do now, in a scenario that starts in mid-fight or a saved battle."""
    from skyagents.captains.loading import load_unattended
    from skyagents.cli.output import notice, show, show_json
    from skyagents.table import advice, saving
    from skyenv import Battle, SkyenvError
    from skyenv.engine.state import Step

    if (scenario is None) == (saved is None):
        raise SkyenvError("give the battle by --scenario or by --saved, one of the two")
    fight = saving.resume(saving.read_save(saved), saved) if saved else Battle(str(scenario), seed)
    start = fight.scenario.first_round, fight.scenario.first_stage.name
    if not saved and (fight.round, Step(fight.record.step).name) != start:
        notice("Neither side has a choice where this scenario starts, so play has gone on.")
    with redirect_stdout(sys.stderr):
        picks = advice.advise(fight, load_unattended(captain, fight.scenario), side)
    name = fight.names[side]
    if as_json:
        show_json({"ship": name, "round": fight.round, "picks": list(map(asdict, picks))})
    elif picks:
        show(fight.status(side), f"\nCommanding {name}, {captain} would order:", *map(_line, picks))
    else:
        show(fight.status(side), f"\n{name} has nothing to decide in this stage.")


def _line(pick: "Pick") -> str:
    ranked = sorted((pick.probabilities or {}).items(), key=lambda pair: -pair[1])
    mix = [f"{order.lower()} {chance:.0%}" for order, chance in ranked if chance >= WORTH_TELLING]
    drawn_from = f"  (drawn from {', '.join(mix)})" if len(mix) > 1 else ""
    return f"  {pick.question}: {pick.order.lower()}{drawn_from}"
