"""The whole orders for a stage that are worth weighing."""

from collections import defaultdict

import numpy as np

from skyagents.captains.search import guessing
from skyenv import Action, MemorylessCaptain, SkyenvError, Stage
from skyenv.captain import request
from skyenv.engine.records import Records, copies

Plan = tuple[int, ...]
"""A side's picks from now to the end of the stage."""

BEAM = 64
FAINT = 0.001
"""A plan is dropped below this share of the best one's chance."""


def likely_plans(view: Records, side: int, adviser: MemorylessCaptain) -> dict[Plan, float]:
    """The plans that an adviser likes best, each with its chance, found by a beam search."""
    shuffles = view[0].ships[side].orders.stage == Stage.MANEUVERS
    battles, begun, chances = view, [()], np.ones(1)
    whole: dict[Plan, float] = defaultdict(float)
    while begun:
        asking = request(battles, np.arange(len(begun)), np.full(len(begun), side))
        likings = adviser.probabilities(asking.observations, asking.masks) * asking.masks
        if not (likings.max(axis=1) > 0).all():  # written so that NaN fails too
            raise SkyenvError("the search's guide gives no legal order any chance")
        further = chances[:, None] * likings
        best = np.argsort(-further, axis=None, kind="stable")[:BEAM]
        least = FAINT * max([further.max(), *whole.values()])
        if not len(best := best[further.flat[best] >= least]):
            break
        rows, orders = np.divmod(best, len(Action))
        battles, chances = copies(battles, rows), further[rows, orders]
        guessing.pick(battles, side, orders)
        plans = [(*begun[row], order) for row, order in zip(rows, orders.tolist(), strict=True)]
        asked = battles["ships"]["orders"]["legal"][:, side] != 0
        for row in (~asked).nonzero()[0]:
            whole[plans[row]] += float(chances[row])
        rows = asked.nonzero()[0]
        battles, begun, chances = copies(battles, rows), [plans[r] for r in rows], chances[rows]
    return _without_shuffles(whole) if shuffles else whole


def _without_shuffles(plans: dict[Plan, float]) -> dict[Plan, float]:
    """The order of maneuvers seldom matters, so the likeliest order stands for them all."""
    first_of: dict[Plan, Plan] = {}
    merged: dict[Plan, float] = defaultdict(float)
    for plan in sorted(plans, key=plans.__getitem__, reverse=True):
        merged[first_of.setdefault(tuple(sorted(plan)), plan)] += plans[plan]
    return merged
