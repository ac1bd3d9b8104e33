"""Solving a scenario, and what a solution can tell."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from skyagents.solver import cache
from skyagents.solver.budget import TooLargeError
from skyagents.solver.captains import PerfectCaptain, PerfectLookout
from skyagents.solver.equilibrium import Play, perfect_play
from skyagents.solver.exploring import explore
from skyagents.solver.playbook import Mixtures, write_playbook
from skyagents.solver.policies import policy_of
from skyagents.solver.responses import respond
from skyagents.solver.stages import Stages
from skyenv import Action, Deck, Scenario, SkyenvError, load_scenario
from skyenv.engine.opening import openings
from skyenv.engine.orders import passive_order
from skyenv.engine.records import Records
from skyenv.inputs import check_action, check_side
from skyenv.sheets.loading import ScenarioLike
from skyenv.terms import SIGHT, Stage

_EXPLORED, _WEIGHED = 0.65, 0.7  # shares of a solve's time


class Solution:
    """A battle, solved. Scores are (mean reward + 1) / 2."""

    def __init__(self, scenario: Scenario, solved: cache.Solved) -> None:
        self.scenario = scenario
        self._graph = solved.graph
        self.score = solved.score
        """Side 0's, when both sides play perfectly."""
        self.states = sum(len(stages.keys) for stages in solved.graph.stages)
        """Those in which a stage begins and a captain has a choice."""
        self.mixed_states = solved.mixed_states
        """Those in which no pair of pure orders is perfect."""
        kind = PerfectCaptain if solved.memoryless else PerfectLookout
        self.captain = kind(solved.book, scenario.name)
        """Plays either side perfectly, and is a `MemorylessCaptain` where one can."""

    def best_responses(self, captain: object) -> tuple[float, float]:
        """The most that can be scored against a captain with `probabilities`, as side 0 and 1."""
        policy = policy_of(captain, self._graph.states)
        first, second = (respond(self._graph, side, policy)[self._graph.opening] for side in (1, 0))
        return float(first), float(1 - second)

    def exploitability(self, captain: object) -> float:
        """The mean of the two best responses, less the 0.5 that perfect play concedes."""
        return exploitability_of(self.best_responses(captain))

    def score_without(self, side: int, order: Action | int) -> float:
        """Side 0's score if `order` were also in that side's `forbid`."""
        side, order = check_side(side), Action(check_action(order))
        if _passive_orders(self.scenario) & set(self.scenario.sides[side].forbid):
            # A passive order returns when all else is forbidden, and leads out of this graph.
            return solve(_forbidding(self.scenario, side, order)).score
        if order not in self._picked[side]:
            return self.score
        forbidden = (0, 1 << order) if side else (1 << order, 0)
        return float(perfect_play(self._graph, forbidden)[self._graph.opening])

    @cached_property
    def _picked(self) -> tuple[set[int], set[int]]:
        """The orders that each side is ever offered."""
        picked: tuple[set[int], set[int]] = set(), set()
        for stages in self._graph.stages:
            of_side_1 = np.zeros(len(stages.widths), bool)
            of_side_1[stages.menus[:, 1]] = True
            sides = of_side_1.repeat(np.diff(stages.pick_starts))
            for side in range(2):
                picked[side].update(np.unique(stages.actions[sides == side]).tolist())
        return picked


def exploitability_of(best_responses: tuple[float, float]) -> float:
    return max(0.0, sum(best_responses) / 2 - 0.5)  # it is below 0 only by rounding


def solve(
    scenario: ScenarioLike, on_progress: Callable[[float], object] = lambda share: None
) -> Solution:
    """Solve a small battle, or read its solution from the user's cache folder.

    `on_progress` is told roughly what share of the work is done, from 0 to 1.
    """
    loaded = _solvable(load_scenario(scenario))
    opening = openings(loaded).records
    if (solved := cache.read(opening)) is None:
        try:
            solved = _work_out(opening, on_progress)
        except TooLargeError as excess:
            fault = f"{loaded.name} is too large to solve: {excess}"
            raise SkyenvError(f"{fault}. The built-in skirmish is small enough") from None
        cache.write(opening, solved)
    on_progress(1.0)
    return Solution(loaded, solved)


def is_cached(scenario: ScenarioLike) -> bool:
    """Whether `solve` has only to read a file."""
    loaded = load_scenario(scenario)
    return isinstance(loaded, Scenario) and cache.holds(openings(loaded).records)


def _work_out(opening: Records, on_progress: Callable[[float], object]) -> cache.Solved:
    graph = explore(opening, lambda share: on_progress(_EXPLORED * share))
    mixtures: Mixtures = []
    mixed: list[int] = []

    def keep(stages: Stages, play: Play) -> None:
        mixtures.append((stages, play.mixtures))
        mixed.append(int(np.count_nonzero(play.shapes[:, 0])))

    scores = perfect_play(graph, on_layer=keep)
    on_progress(_WEIGHED)
    book, memoryless = write_playbook(graph, mixtures, scores)
    return cache.Solved(graph, float(scores[graph.opening]), sum(mixed), book, memoryless)


def _solvable(scenario: Scenario | Deck) -> Scenario:
    if isinstance(scenario, Deck):
        raise SkyenvError(
            f"{scenario.name} cannot be solved, since its choices make {len(scenario.variants):,} "
            "battles; write one small battle with no choices, as skirmish is"
        )
    for side, ship in enumerate(openings(scenario).records["ships"][0]):
        if ship["weapons"]["concealed"].any():
            raise SkyenvError(
                f"{scenario.name} cannot be solved, since side {side} has concealed weapons and "
                "the solver needs both sides to know the whole battle; mount them in the open"
            )
    return scenario


def _passive_orders(scenario: Scenario) -> set[int]:
    battle, orders = openings(scenario).records.copy()[0], set()
    for battle.ships[0].orders.stage in list(Stage)[1:]:
        for battle.range in range(SIGHT + 1):
            orders.add(int(passive_order(battle, battle.ships[0])))
    return orders


def _forbidding(scenario: Scenario, side: int, order: Action) -> Scenario:
    sides = list(scenario.sides)
    sides[side] = sides[side].model_copy(update={"forbid": (*sides[side].forbid, order)})
    return scenario.model_copy(update={"sides": tuple(sides)})
