"""Sets two ships up at the moment that a question is about."""

from collections.abc import Callable, Iterable, Sequence

from skyenv.battle import Battle
from skyenv.engine.dice import succeeded
from skyenv.engine.state import BattleState
from skyenv.engine.table import Outcome, What
from skyenv.errors import SkyenvError
from skyenv.odds.enumeration import States, Story, record_of
from skyenv.sheets.condition import MOMENT, FirstStage
from skyenv.sheets.deck import Deck
from skyenv.sheets.loading import ScenarioLike, load_scenario
from skyenv.sheets.mistakes import check
from skyenv.sheets.reading import Tables, merge
from skyenv.sheets.scenario import Scenario
from skyenv.terms import Action

Stories = Sequence[tuple[Story, float]]


def fixed(scenario: ScenarioLike) -> Scenario:
    loaded = load_scenario(scenario)
    if isinstance(loaded, Deck):
        raise SkyenvError("these ships have choices to draw, and exact odds need fixed ones")
    return loaded


def staged(
    scenario: ScenarioLike, stage: FirstStage, hexes: int, first: Tables, second: Tables
) -> Battle:
    """The scenario's ships with their losses, and with these changes, at the start of a stage."""
    tables = fixed(scenario).model_dump(mode="json", exclude={"objective", "engaged", "lines"})
    sides = []
    for side, changes in zip(tables["sides"], (first, second), strict=True):
        losses = {key: value for key, value in side["condition"].items() if key not in MOMENT}
        sides.append(merge(side | {"condition": losses, "forbid": []}, changes))
    tables |= {"first_stage": stage, "range": hexes, "sides": sides}
    return Battle(check(Scenario, tables, tables["name"]), 0, dice=[], wait=True)


def ready_to_ram(points: int) -> Tables:
    return {"condition": {"stance": "close", "advantage": True, "spare": points}}


def give(battle: Battle, side: int, orders: Iterable[Action], otherwise: str) -> None:
    """Give these orders and then passive ones, for as long as the side is asked."""
    stage = battle.record.step
    for order in orders:
        if battle.record.step != stage or order not in battle.legal_orders(side):
            raise SkyenvError(f"{battle.ships[side].title} {otherwise}")
        battle.order(side, order)
    while side in battle.asked and battle.record.step == stage:
        battle.order(side, battle.passive_order(side))


def chance_of(stories: Stories, what: What, side: int, outcome: Outcome | None = None) -> float:
    return sum(
        chance
        for story, chance in stories
        if any(e.what == what and e.side == side and outcome in (None, e.outcome) for e in story)
    )


def chance_to_pass(stories: Stories, what: What) -> float:
    return sum(chance for story, chance in stories if passed(story, what))


def chance_of_wreck(stories: Stories, side: int) -> float:
    return sum(chance for story, chance in stories if _breaks_up(story, side))


def share(states: States, holds: Callable[[BattleState], object]) -> float:
    return sum(chance for state, chance in states.items() if holds(record_of(state)))


def passed(story: Story, what: What) -> bool:
    """Whether the story has a check of this kind that succeeded."""
    return any(event.what == what and succeeded(Outcome(event.outcome)) for event in story)


def amount(story: Story, side: int, *whats: What) -> int:
    """The sum of these results for one side."""
    return sum(event.total for event in story if event.side == side and event.what in whats)


def _breaks_up(story: Story, side: int) -> bool:
    return any(e.what == What.HULL_HIT and e.side == side and e.subject < 0 for e in story)
