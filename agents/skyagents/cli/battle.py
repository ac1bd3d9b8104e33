"""`skyenv battle`"""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

import skyagents
from skyagents.cli.options import FIRST_CAPTAIN, SCENARIO, FreshSeed, Json, short_seed

if TYPE_CHECKING:
    from skyagents.table.saving import Keeper
    from skyagents.table.sitting import Sitting
    from skyenv import Battle

INTERRUPTED = 130


def battle(
    first: Annotated[str | None, FIRST_CAPTAIN] = None,
    second: Annotated[str | None, Argument(metavar="B", help="Its opponent.")] = None,
    scenario: Annotated[str | None, SCENARIO] = None,
    seed: FreshSeed = None,
    dice: Annotated[bool, Option("--dice", help="Ask for each roll, to use real dice.")] = False,
    save: Annotated[
        Path | None, Option(metavar="FILE", help="Keep the battle in this file as it goes.")
    ] = None,
    resume: Annotated[
        Path | None, Option(metavar="FILE", help="Go on with a saved battle, and its captains.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Tell one battle, with A as side 0. Name `human` as a captain to give the orders."""
    from skyagents.cli.output import notice, show, show_json
    from skyagents.table import saving
    from skyagents.table.sitting import HELP, Sitting, humans_among

    fight, names = _begin(first, second, scenario, seed, dice, resume)
    if save:
        saving.check_free(save, resume)
    with redirect_stdout(sys.stderr):
        captains = [skyagents.load(name, fight.scenario) for name in names]
    watched = humans_among(captains) or fight.saved().dice is not None
    say = show if not as_json else notice if watched else lambda text: None
    say(f"{names[0]} commands {fight.names[0]}, and {names[1]} commands {fight.names[1]}.")
    if watched and not fight.over:
        notice(HELP)
        if fight.saved().dice is not None:
            notice("For dice: a total, each die, `roll`, or `roll all` up to the next order.")
    keeper = saving.Keeper(save, names)
    sitting = Sitting(fight, captains, say, keeper.keep_meanwhile)
    _play(sitting, keeper, as_json)
    keeper.finish(fight := sitting.battle)
    say(f"\n{fight.status()}")
    if fight.saved().dice is None:
        say(f"\nThe seed was {fight.seed}.")
    if as_json:
        show_json(_result(fight))


def _begin(
    first: str | None,
    second: str | None,
    scenario: str | None,
    seed: int | None,
    dice: bool,
    resume: Path | None,
) -> tuple["Battle", tuple[str, str]]:
    from skyagents.captains.names import refuse_code
    from skyagents.table import saving
    from skyenv import Battle, SkyenvError

    names = None if first is None or second is None else (first, second)
    if resume is None:
        if names is None:
            raise SkyenvError("name two captains, as in: skyenv battle human rammer")
        return Battle(
            scenario or "raid", short_seed(seed), dice=[] if dice else None, wait=True
        ), names
    if scenario is not None or seed is not None:
        raise SkyenvError("a saved battle has its own scenario and seed; leave these options out")
    saved = saving.read_save(resume)
    if names is None:
        if first is not None or saved.captains is None:
            raise SkyenvError(f"name both captains, as in: skyenv battle A B --resume {resume}")
        names = refuse_code(saved.captains[0]), refuse_code(saved.captains[1])
    return saving.resume(saved, resume, own_dice=dice), names


def _play(sitting: "Sitting", keeper: "Keeper", as_json: bool) -> None:
    """A battle that stops short, for whatever reason, is saved."""
    from skyagents.cli.output import command, notice, show_json
    from skyagents.table.sitting import Adjourned

    try:
        sitting.play()
    except BaseException as stop:
        if isinstance(stop, BrokenPipeError) and not keeper.spare and not keeper.asked_for:
            raise  # nobody was playing, and the reader has seen enough
        path = keeper.keep(sitting.battle)
        line = command("skyenv", "battle", "--resume", str(path), "--save", str(path))
        notice(f"\nThe battle is saved. Go on with:  {line}")
        if not isinstance(stop, Adjourned | KeyboardInterrupt):
            raise
        if as_json:
            show_json({"saved": str(path)})
        raise Exit(0 if isinstance(stop, Adjourned) else INTERRUPTED) from None


def _result(fight: "Battle") -> dict[str, Any]:
    return {
        "scenario": fight.scenario.name,
        "seed": fight.seed,
        "winner": fight.winner,
        "ending": fight.ending.name.lower(),
        "rounds": fight.round,
        "rewards": fight.rewards,
        "ships": [{"name": fight.names[side], "tallies": fight.tallies(side)} for side in (0, 1)],
        "orders": [[side, order.name] for side, order in fight.history],
        "story": fight.tell().splitlines(),
    }
