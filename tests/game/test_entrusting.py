"""Captains that play from inside a batch's steps give the orders that they would if asked."""

import pickle

import gymnasium
import numpy as np
import pytest

import skyagents
import skyenv
from skyenv import Action, BattleBatch

CAPTAINS = ["random", "boarder", "gunner", "rammer", "runner"]


class Asked:
    """The same captain, with no autopilot."""

    def __init__(self, name):
        self.decide = skyagents.load(name).decide


@pytest.mark.parametrize(
    ("first", "second"), [*zip(CAPTAINS, np.roll(CAPTAINS, 1), strict=True), ("admiral", "runner")]
)
def test_a_match_is_the_same_either_way(first, second):
    def result(*captains):
        return skyagents.match(*captains, "open-skies", 200, seed=3)

    assert result(first, str(second)) == result(Asked(first), Asked(str(second)))


@pytest.mark.parametrize("name", ["random", "rammer"])
def test_a_vector_env_is_the_same_either_way(name):
    def steps(opponent):
        envs = gymnasium.make_vec("skyenv/Battle-v0", 16, scenario="blockade", opponent=opponent)
        rng = np.random.default_rng(0)
        envs.reset(seed=1)
        return [envs.step(rng.integers(len(Action), size=16)) for _ in range(300)]

    np.testing.assert_equal(steps(skyagents.load(name)), steps(Asked(name)))


def test_an_entrusted_side_is_never_asked_and_can_be_taken_back():
    batch = BattleBatch("raid", 4, seed=0, strict=True)
    batch.reset()
    batch.entrust(skyagents.load("rammer"), 1, slots=[0, 1])
    assert batch.asked(1).tolist() == [False, False, True, True]
    batch = pickle.loads(pickle.dumps(batch))
    batch.step([[Action.CLOSE, Action.RAM]] * 2 + [[Action.CLOSE, Action.TRACK]] * 2)
    assert not batch.masked.any()
    assert (batch.entrusted_orders.sum(axis=2) > 0).tolist() == [[0, 1], [0, 1], [0, 0], [0, 0]]
    batch.entrust(None, 1)
    batch.begin()
    assert batch.asked(1).all()


def test_two_entrusted_sides_fight_a_whole_battle_in_a_step():
    batch = BattleBatch("raid", 8, seed=0)
    batch.entrust(skyenv.RandomCaptain(), 0)
    batch.entrust(skyagents.load("gunner"), 1)
    batch.begin()
    for _ in range(2):
        assert batch.advance(np.zeros((8, 2), int))[1].all()


def test_a_subclass_that_decides_otherwise_is_asked():
    class Tracker(skyenv.RandomCaptain):
        def decide(self, request):
            return request.masks.argmax(axis=1)

    batch = BattleBatch("raid", 2)
    batch.reset()
    batch.entrust(Tracker(), 0)
    assert batch.asked(0).all()
