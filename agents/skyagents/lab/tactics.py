"""Which tactics dominate a scenario."""

from dataclasses import dataclass

from skyagents.lab.balance import Balance, balance_of
from skyagents.lab.dominance import Dominance, dominance_of
from skyagents.lab.habits import Course, Habit, course_of, habits_of
from skyagents.lab.measuring.adaptation import Arrays, players
from skyagents.lab.measuring.bans import usable_bans
from skyagents.lab.measuring.trials import FREE, Trials
from skyagents.lab.parts import DEFAULT, Effort, OnProgress, measure
from skyagents.lab.prices import Price, prices_of
from skyenv import Battle, Deck, Scenario, load_scenario
from skyenv.saves import SavedBattle
from skyenv.sheets.loading import ScenarioLike


@dataclass(frozen=True)
class Tactics:
    scenario: str
    effort: Effort
    balance: Balance
    prices: list[Price]
    dominance: Dominance
    course: list[Course]
    habits: list[Habit]
    typical_battle: SavedBattle


def tactics(
    scenario: ScenarioLike = "raid",
    effort: Effort = DEFAULT,
    on_progress: OnProgress = lambda share: None,
) -> Tactics:
    """Adapt captains to the scenario, and to each order's being forbidden, and watch them."""
    scenario = load_scenario(scenario)
    trials = Trials((scenario,), usable_bans(scenario))
    parts = measure(trials, effort, True, on_progress)
    return Tactics(
        scenario.name,
        effort,
        balance_of(scenario, parts, FREE),
        prices_of(trials, parts),
        dominance_of(list(players(trials)), parts),
        course_of(parts),
        habits_of(parts),
        _fought_again(scenario, parts[0]),
    )


def _fought_again(scenario: Scenario | Deck, part: Arrays) -> SavedBattle:
    battle = Battle(scenario, int(part["typical_seed"]), events=False)
    for orders in part["typical_orders"]:
        battle.order_both(*orders)
    return battle.saved()
