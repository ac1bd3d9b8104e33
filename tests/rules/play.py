"""Seeded random orders, weighted so that battles reach rams, raids and the melee."""

import random

from skyenv import Action

EAGER = {
    Action.CLOSE: 8,
    Action.RANGE_0: 8,
    Action.ESCAPE: 0.2,
    Action.RAM: 6,
    Action.DONE: 4,
    Action.FIRE: 3,
    Action.GRAPPLE: 4,
    Action.LAUNCH: 4,
    Action.BOARD: 4,
    Action.STRIKE: 0.2,
}
UNIFORM = {}


def random_orders(battle, seed, weights=EAGER):
    """Yield each side and its order, for the caller to give, until the battle is over."""
    # Python keeps only `random()` the same from version to version.
    chance = random.Random(seed).random
    while not battle.over:
        side = battle.asked[int(chance() * len(battle.asked))]
        legal = battle.legal_orders(side)
        mark = chance() * sum(weights.get(order, 1) for order in legal)
        for order in legal:
            mark -= weights.get(order, 1)
            if mark < 0:
                break
        yield side, order
