"""Scenarios and small tools that the tests of the interfaces share."""

import gymnasium
import numpy as np
import pytest

import skyenv
from skyenv import Action, FunctionCaptain, RandomCaptain, SkyenvError, random_orders
from tests.rules.table import galley, scenario, ship

AGENTS = ("captain_0", "captain_1")
GYM_ID = "skyenv/Battle-v0"

SKIRMISH = scenario(ship("frigate"), galley(role="quarry", marines=4), range=2, rounds=4)
"""Short and lopsided, with every stage and several endings under random play."""

either_seat = pytest.mark.parametrize("seat", [0, 1])


def seated(seat, own, other):
    return (own, other) if seat == 0 else (other, own)


def raises(words, kind=SkyenvError):
    return pytest.raises(kind, match=words)


def make(**options):
    return gymnasium.make(GYM_ID, **{"scenario": SKIRMISH} | options)


def make_vec(size, **options):
    return gymnasium.make_vec(GYM_ID, size, **{"scenario": SKIRMISH} | options)


def begun(env, seed=0):
    env.reset(seed=seed)
    return env


def any_legal(masks, rng):
    return random_orders(masks, rng.random(np.shape(masks)[:-1]))


def preferring(*orders):
    """A captain who gives the first of these that is legal, and otherwise a passive order."""
    ranked = [*orders, Action.TRACK, Action.DONE, Action.HOLD, Action.HOLD_FIRE, *Action]
    return FunctionCaptain(lambda _, mask: next(order for order in ranked if mask[order]))


def play(battle, picks=None, captain=None):
    """Give this many orders, or fight to the end."""
    while not battle.over and len(battle.history) != picks:
        side = battle.asked[0]
        battle.order(side, battle.ask(captain or RandomCaptain(), side))
    return battle


def fought(seed=0, picks=None):
    return play(skyenv.Battle(SKIRMISH, seed), picks)
