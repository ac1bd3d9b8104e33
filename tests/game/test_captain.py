"""The Captain protocol: what a captain is given, and what it may answer."""

from types import SimpleNamespace

import numpy as np
import pytest

from skyenv import (
    Action,
    Battle,
    BattleBatch,
    Captain,
    FunctionCaptain,
    IllegalOrderError,
    MemorylessCaptain,
    RandomCaptain,
    random_orders,
)
from skyenv.captain import sample

from .support import SKIRMISH, begun, make, make_vec, play, raises

EVEN_LUCK = (np.arange(1200) + 0.5) / 1200
EXTREME_LUCK = [0, np.nextafter(1, 0)]


class Recorder(RandomCaptain):
    def __init__(self):
        self.requests = []

    def decide(self, request):
        self.requests.append(request)
        return super().decide(request)

    def column(self, name):
        return np.concatenate([getattr(request, name) for request in self.requests])


def rows_of(weights, count):
    """`count` rows that give these weights to these actions."""
    rows = np.zeros((count, len(Action)))
    rows[:, list(weights)] = list(weights.values())
    return rows


def test_a_request_describes_each_row_and_leaves_out_those_who_wait():
    batch, captain = begun(BattleBatch(SKIRMISH, 4)), Recorder()
    batch.step(np.full((4, 2), Action.TRACK))
    batch.step([[Action.DONE, Action.EVADE]] * 4)
    orders = batch.ask(captain, [1, 0, 1], slots=[3, 2, 0])
    (request,) = captain.requests
    assert (orders == Action.WAIT).tolist() == [False, True, False]
    assert (len(request), request.slots.tolist(), request.sides.tolist()) == (2, [3, 0], [1, 1])
    observations, masks = batch.observe(1, slots=[3, 0])
    assert (request.observations == observations).all() and (request.masks == masks).all()
    assert request.views().tobytes() == batch.views(1, slots=[3, 0]).tobytes()
    last = request.select(np.array([1]))
    assert (last.slots.tolist(), last.luck.tolist()) == ([0], [request.luck[1]])
    assert last.views().tobytes() == batch.views(1, slots=[0]).tobytes()


def test_a_captain_is_not_called_when_every_row_waits():
    battle, batch, captain = Battle(SKIRMISH), begun(BattleBatch(SKIRMISH, 1)), Recorder()
    battle.order(0, Action.TRACK)
    batch.step([[Action.TRACK, Action.TRACK]])
    batch.step([[Action.DONE, Action.EVADE]])
    assert battle.ask(captain, 0) == batch.ask(captain, 0)[0] == Action.WAIT
    assert not captain.requests


def test_first_marks_each_sides_first_decision_of_each_battle():
    batch, captain, seen = begun(BattleBatch(SKIRMISH, 4)), Recorder(), set()
    for _ in range(80):
        orders = np.stack([batch.ask(captain, side) for side in range(2)], axis=1)
        while captain.requests:
            request = captain.requests.pop()
            seats = list(zip(batch.seeds[request.slots], request.sides, strict=True))
            assert request.first.tolist() == [seat not in seen for seat in seats]
            seen.update(seats)
        batch.advance(orders)
    assert len(seen) > 2 * batch.size


def test_an_opponent_in_gymnasium_is_told_of_each_new_battle():
    single, vector = Recorder(), Recorder()
    env, envs = make(opponent=single), make_vec(3, opponent=vector)
    for _ in range(4):
        begun(env, None).step(Action.TRACK)
        begun(envs, None).step([Action.TRACK] * 3)
    assert (single.column("first").sum(), vector.column("first").sum()) == (4, 12)


def test_luck_is_new_for_each_decision_and_the_same_for_a_seed():
    first, again = Recorder(), Recorder()
    for captain in (first, again):
        for seed in range(20):
            play(Battle(SKIRMISH, seed), captain=captain)
    luck = first.column("luck")
    assert (luck == again.column("luck")).all() and len(set(luck)) == len(luck)
    assert 0 <= luck.min() < 0.05 < 0.95 < luck.max() < 1


def test_a_function_or_any_object_that_decides_is_a_captain():
    last_legal = FunctionCaptain(lambda observation, mask: mask.nonzero()[0][-1])
    duck = SimpleNamespace(decide=lambda request: [Action.WITHDRAW] * len(request))
    for captain in (last_legal, duck):
        assert isinstance(captain, Captain) and Battle(SKIRMISH).ask(captain, 0) is Action.WITHDRAW


def test_a_memoryless_captain_samples_its_probabilities():
    class Eager(MemorylessCaptain):
        def probabilities(self, observations, masks):
            return rows_of({Action.CLOSE: 0.75, Action.WITHDRAW: 0.25}, len(masks))

    orders = begun(BattleBatch(SKIRMISH, 2000)).ask(Eager(), 0)
    assert set(orders) == {Action.CLOSE, Action.WITHDRAW}
    assert (orders == Action.CLOSE).mean() == pytest.approx(0.75, abs=0.04)


def test_the_random_captain_draws_as_its_probabilities_say():
    masks = rows_of({Action.CLOSE: 1, Action.RAM: 1, Action.STRIKE: 1}, 1200).astype(np.int8)
    probabilities = RandomCaptain().probabilities(None, masks)
    for orders in (random_orders(masks, EVEN_LUCK), sample(probabilities, EVEN_LUCK)):
        assert (np.bincount(orders) == masks.sum(axis=0) / 3).all()


@pytest.mark.parametrize("draw", [sample, random_orders])
def test_no_luck_draws_a_masked_order(draw):
    rows = rows_of({Action.DIVE: 1, Action.DONE: 1}, 2)
    assert draw(rows, EXTREME_LUCK).tolist() == [Action.DIVE, Action.DONE]


def test_a_captain_cannot_make_an_order_legal_by_writing_on_its_mask():
    def forge(observation, mask):
        mask[:] = 1
        return Action.STRIKE

    with raises("STRIKE is not open", IllegalOrderError):
        Battle(SKIRMISH).ask(FunctionCaptain(forge), 0)


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ([1, Action.RAM], "RAM is not open to side 1"),
        ([1, -1], "action -1 is outside"),
        ([1], r"actions must have shape \(2,\)"),
        (None, "actions must have shape"),
        ([1.0, 1.0], "actions must be whole numbers"),
    ],
)
def test_a_bad_answer_is_an_error_that_names_the_captain(answer, words):
    with raises(f"SimpleNamespace: {words}", IllegalOrderError):
        begun(BattleBatch(SKIRMISH, 2)).ask(SimpleNamespace(decide=lambda _: answer), 1)


@pytest.mark.parametrize(
    ("use", "words"),
    [
        (lambda: Battle(SKIRMISH).ask(RandomCaptain, 0), "is not a captain"),
        (lambda: Battle(SKIRMISH).ask(lambda *_: 1, 0), "FunctionCaptain wraps a function"),
        (lambda: sample(rows_of({1: np.nan}, 1), [0.5]), "must be numbers"),
        (lambda: sample(rows_of({1: 0}, 1), [0.5]), "all zeros"),
        (lambda: sample(rows_of({1: 1}, 1), [1.0]), "luck must be"),
        (lambda: random_orders(np.ones((2, 5)), [0.5, 0.5]), "expected shape"),
    ],
)
def test_a_bad_argument_is_named(use, words):
    with raises(words):
        use()
