"""Chooses a whole stage's orders by sequential halving over imagined futures."""

import math
from functools import partial

import numpy as np

from skyagents.captains.network import NetworkCaptain
from skyagents.captains.search import guessing
from skyagents.captains.search.minds import Council, Guide, Mind
from skyagents.captains.search.plans import Plan, likely_plans
from skyenv import Deck, Request, Scenario, Stage
from skyenv.engine import threads
from skyenv.engine.records import Records, copies
from skyenv.inputs import whole_number

MOST_SIMULATIONS = 50_000
# Most of what searching gains is in these stages, so the others get a part of the effort.
_WEIGHTY, _LESSER = (Stage.STANCE, Stage.BOARDING), 4


class Search:
    """Plans each stage from its side's view alone, with about `simulations` imagined futures.

    A `guide` suggests the orders and judges the futures in place of the doctrines.
    """

    def __init__(self, simulations: int | None = None, guide: NetworkCaptain | None = None) -> None:
        if simulations is not None:
            simulations = whole_number(simulations, "simulations", 1, MOST_SIMULATIONS)
        self.simulations = simulations
        self.guide = guide
        # For each slot and side: the rest of a plan, and the view that it is good for.
        self._unfinished: dict[tuple[int, ...], tuple[Plan, bytes]] = {}

    def check_scenario(self, scenario: Scenario | Deck) -> None:
        if self.guide:
            self.guide.check_scenario(scenario)

    def decide(self, request: Request) -> list[int]:
        if self.guide:
            self.guide.check_rules(request)
        views = request.views()
        return list(threads.each(partial(self._order, request, views), range(len(request))))

    def _order(self, request: Request, views: Records, row: int) -> int:
        view, side = copies(views, np.array([row])), int(request.sides[row])
        place = int(request.slots[row]), side
        plan, expected = self._unfinished.pop(place, ((), b""))
        if view.tobytes() != expected:
            plan = self._plan(view, side, np.random.default_rng(int(request.luck[row] * 2**53)))
        if len(plan) > 1:
            guessing.pick(view, side, np.array(plan[:1]))
            self._unfinished[place] = plan[1:], view.tobytes()
        return plan[0]

    def _plan(self, view: Records, side: int, rng: np.random.Generator) -> Plan:
        """With Gumbel noise, a plan is drawn in proportion to liking times exp(trust * worth)."""
        stage = view[0].ships[side].orders.stage
        simulations = self.simulations or (Guide if self.guide else Council).simulations(view)
        effort = simulations / (1 if stage in _WEIGHTY else _LESSER)
        mind: Mind = Guide(self.guide) if self.guide else Council.convene(view, side, rng, effort)
        liked = likely_plans(view, side, mind)
        plans, leanings = list(liked), np.log(list(liked.values()))
        if stage != Stage.RANGE:  # the one order that is not sealed
            leanings += rng.gumbel(size=len(plans))
        alive = np.argsort(-leanings)[: mind.plans]
        if max(liked.values()) >= mind.sure:
            return plans[int(alive[0])]

        sums, tries = np.zeros(len(plans)), 0
        heats = math.ceil(math.log2(len(alive)))
        trust = mind.trust * effort  # as the precision of a mean grows
        for _ in range(heats):
            each = math.ceil(effort / heats / len(alive))
            futures = guessing.futures(view, side, [plans[n] for n in alive], each, rng)
            sums[alive] += mind.worths(futures, side, each).reshape(len(alive), each).sum(axis=1)
            tries += each
            merits = leanings[alive] + trust * sums[alive] / tries
            alive = alive[np.argsort(-merits)[: math.ceil(len(alive) / 2)]]
        return plans[int(alive[0])]
