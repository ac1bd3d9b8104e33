"""Chooses a whole stage's orders by sequential halving over imagined futures."""

import math

import numpy as np

from skyagents.captains.network import NetworkCaptain
from skyagents.captains.search import guessing
from skyagents.captains.search.minds import Council, Guide, Mind
from skyagents.captains.search.plans import Plan, likely_plans
from skyenv import Request, Stage
from skyenv.engine.records import Records, copies
from skyenv.inputs import whole_number

SIMULATIONS = 256
MOST_SIMULATIONS = 100_000
SURE = 0.98
"""With this much of the mind's liking, a plan is taken unsearched."""


class Search:
    """Plans each stage from its side's view alone, with about `simulations` imagined futures.

    A `guide` suggests the orders and judges the futures in place of the doctrines.
    """

    def __init__(self, simulations: int | None = None, guide: NetworkCaptain | None = None) -> None:
        simulations = SIMULATIONS if simulations is None else simulations
        self.simulations = whole_number(simulations, "simulations", 1, MOST_SIMULATIONS)
        self.guide = guide
        self._mind: Mind = Council() if guide is None else Guide(guide)
        self._unfinished: dict[tuple[int, int], tuple[bytes, Plan]] = {}

    def decide(self, request: Request) -> list[int]:
        views, orders = request.views(), []
        for row, place in enumerate(zip(request.slots.tolist(), request.sides.tolist(), strict=True)):
            view, side = copies(views, np.array([row])), place[1]
            expected, plan = self._unfinished.pop(place, (b"", ()))
            if view.tobytes() != expected:
                plan = self._plan(view, side, float(request.luck[row]))
            if len(plan) > 1:
                guessing.pick(view, side, np.array(plan[:1]))
                self._unfinished[place] = view.tobytes(), plan[1:]
            orders.append(plan[0])
        return orders

    def _plan(self, view: Records, side: int, luck: float) -> Plan:
        """Gumbel noise makes the choice a draw, in proportion to liking times exp(trust * worth)."""
        rng, mind = np.random.default_rng(int(luck * 2**53)), self._mind
        liked = likely_plans(view, side, mind)
        plans, leanings = list(liked), np.log(list(liked.values()))
        if view[0].ships[side].orders.stage != Stage.RANGE:  # the one order that is not sealed
            leanings += rng.gumbel(size=len(plans))
        alive = np.argsort(-leanings)[: mind.plans]
        if max(liked.values()) >= SURE:
            return plans[alive[0]]
        padded = np.zeros((len(plans), max(map(len, plans))), np.int64)
        for row, plan in zip(padded, plans, strict=True):
            row[: len(plan)] = plan
        sums, tries = np.zeros(len(plans)), 0
        heats = math.ceil(math.log2(len(alive)))
        for _ in range(heats):
            each = math.ceil(self.simulations / heats / len(alive))
            seeds = rng.integers(2**64, size=each, dtype=np.uint64)  # the same for every plan
            futures = copies(view, np.zeros(each * len(alive), np.int64))
            guessing.imagine(futures, side, padded[alive].repeat(each, 0), np.tile(seeds, len(alive)))
            sums[alive] += mind.worths(futures, side).reshape(len(alive), each).sum(axis=1)
            tries += each
            merits = leanings[alive] + mind.trust * sums[alive] / tries
            alive = alive[np.argsort(-merits)[: math.ceil(len(alive) / 2)]]
        return plans[alive[0]]
