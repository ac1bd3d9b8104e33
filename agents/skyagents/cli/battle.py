"""`skyenv battle`"""

import secrets
import sys
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

import skyagents
from skyagents.cli.options import SCENARIO, FirstCaptain, Json, SecondCaptain

if TYPE_CHECKING:
    from skyenv import Battle, Captain

SHORT_SEEDS = 10**9  # easy to type again


def battle(
    first: FirstCaptain,
    second: SecondCaptain,
    scenario: Annotated[str, SCENARIO] = "raid",
    seed: Annotated[
        int | None, Option(metavar="N", help="Fixes the dice; by default fresh.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Tell one battle, with A as side 0. Name `human` as a captain to give the orders."""
    from skyagents.cli.output import notice, show, show_json
    from skyenv import Battle

    fight = Battle(scenario, secrets.randbelow(SHORT_SEEDS) if seed is None else seed)
    with redirect_stdout(sys.stderr):
        captains = [skyagents.load(name, fight.scenario) for name in (first, second)]
    watched = _humans(captains)
    say = show if not as_json else notice if watched else lambda text: None
    say(f"{first} commands {fight.names[0]}, and {second} commands {fight.names[1]}.")
    _fight(fight, captains, say)
    say(f"\n{fight.status()}\n\nThe seed was {fight.seed}.")
    if as_json:
        show_json(_result(fight))


def _humans(captains: Sequence["Captain"]) -> list[int]:
    from skyagents.captains.human import HumanCaptain

    return [side for side, captain in enumerate(captains) if isinstance(captain, HumanCaptain)]


def _fight(fight: "Battle", captains: Sequence["Captain"], say: Callable[[str], None]) -> None:
    """Play to the end, and bring a person up to date before each decision."""
    from skyagents.cli.output import notice
    from skyenv.render.words import tell

    humans, told, briefed = _humans(captains), 0, None

    def catch_up() -> None:
        nonlocal told
        # Between two people there is one screen, and so no secrets but the sealed orders.
        events = fight.events(humans[0] if len(humans) == 1 else None)
        if lines := list(tell(events[told:], fight.names, events[told - 1].round if told else 0)):
            say("\n".join(lines))
        told = len(events)

    while not fight.over:
        side = fight.asked[0]
        if side in humans:
            catch_up()
            if briefed != (side, told):
                briefed = side, told
                notice(f"\n{fight.status(side)}\nYou command {fight.names[side]}.")
        with redirect_stdout(sys.stderr):
            fight.order(side, fight.ask(captains[side], side))
    catch_up()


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
