"""`BattleBatch`, against `Battle`."""

import copy
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence

from skyenv import (
    Action,
    Battle,
    BattleBatch,
    Ending,
    IllegalOrderError,
    RandomCaptain,
    SkyenvError,
)
from skyenv.batch import MAX_SIZE
from tests.rules.table import scenario

from .support import SKIRMISH, begun, raises


def batch_of(size, seed=0, **options):
    return begun(BattleBatch(SKIRMISH, size, seed, **options), None)


def orders(batch, slots=None):
    return np.stack([batch.ask(RandomCaptain(), side, slots=slots) for side in range(2)], axis=1)


def run(batch, steps=60, slots=None):
    return [batch.step(orders(batch, slots), slots=slots) for _ in range(steps)]


def of_slot(steps, row):
    return [[part[row] for part in step] for step in steps]


def both_observe(battle):
    return tuple(map(np.stack, zip(battle.observe(0), battle.observe(1), strict=True)))


def counts(battle):
    return np.array([list(battle.tallies(side).values()) for side in range(2)])


def test_each_slot_fights_the_battles_of_its_seeds_one_after_another():
    batch, endings = batch_of(6, strict=True), []
    battles = [Battle(SKIRMISH, seed) for seed in batch.seeds]
    assert batch.tallies.dtype.names == tuple(battles[0].tallies(0))
    for _ in range(80):
        given, coming = orders(batch), batch.next_seeds
        observations, masks, rewards, done = batch.step(given)
        for slot, battle in enumerate(battles):
            before = counts(battle)
            battle.order_both(*given[slot])
            assert (done[slot], *rewards[slot]) == (battle.over, *np.float32(battle.rewards))
            assert (batch.endings[slot], batch.rounds[slot]) == (battle.ending, battle.round)
            assert batch.winners[slot] == (-1 if battle.winner is None else battle.winner)
            assert np.array_equal(batch.tallies[slot].tolist(), counts(battle) - before)
            assert (batch.final_observations[slot] == both_observe(battle)[0] * battle.over).all()
            if battle.over:
                endings.append(battle.ending)
                battle.restart(coming[slot])
            assert data_equivalence((observations[slot], masks[slot]), both_observe(battle), True)
            assert (batch.state()[slot] == battle.state()).all()
            assert batch.records[slot].tobytes() == battle.record.tobytes()
    assert len(set(endings)) > 1


def test_arrays_have_their_types_and_no_mask_is_empty():
    for observations, masks, rewards, done in run(batch_of(8, autoreset=False)):
        assert (observations.dtype, masks.dtype) == (np.float32, np.int8)
        assert (rewards.dtype, rewards.shape, done.dtype) == (np.float32, (8, 2), np.bool_)
        assert masks.any(axis=2).all()


def test_a_slots_battles_do_not_depend_on_the_batchs_size_or_on_threads():
    alone = run(batch_of(3))
    with ThreadPoolExecutor(3) as threads:
        for steps in threads.map(run, [batch_of(size) for size in (3, 4, 200)]):
            assert data_equivalence(of_slot(steps, 2), of_slot(alone, 2), exact=True)


def test_neighbouring_seeds_share_no_battles():
    batches = [batch_of(500, seed) for seed in range(3)]
    assert len({seed for each in batches for seed in (*each.seeds, *each.next_seeds)}) == 3000


def test_a_seed_given_to_reset_works_as_the_constructors():
    used = batch_of(4, seed=1)
    run(used, 9)
    assert data_equivalence(run(begun(used, 2)), run(batch_of(4, seed=2)), exact=True)


@pytest.mark.parametrize(("slots", "row"), [([3, 1], 0), ([False, True, False, True], 1)])
def test_a_subset_steps_as_it_would_with_the_rest_and_leaves_them_alone(slots, row):
    batch = batch_of(4)
    others = batch.records[[0, 2]].tobytes()
    steps = run(batch, slots=slots)
    assert data_equivalence(of_slot(steps, row), of_slot(run(batch_of(4)), 3), exact=True)
    assert batch.records[[0, 2]].tobytes() == others


def test_advance_is_a_step_without_the_observations():
    batch = batch_of(4)
    for _, _, *paid in run(batch_of(4)):
        assert data_equivalence(list(batch.advance(orders(batch))), paid)


def test_a_slot_restarts_on_demand():
    batch = batch_of(3)
    run(batch, 8)
    others = batch.records[[0, 2]].tobytes()
    observations, masks = batch.reset([77], slots=[1])
    assert data_equivalence((observations[0], masks[0]), both_observe(Battle(SKIRMISH, 77)))
    assert (batch.seeds[1], batch.rounds[1], batch.endings[1]) == (77, 1, Ending.NONE)
    assert not np.any(batch.tallies[1].tolist()) and batch.records[[0, 2]].tobytes() == others


def test_without_autoreset_a_battle_stays_over_and_pays_once():
    batch = batch_of(8, autoreset=False)
    steps = run(batch, 100)
    observations, masks, _, done = steps[-1]
    assert done.all() and masks[..., Action.WAIT].all()
    assert (sum(rewards != 0 for _, _, rewards, _ in steps) == 1).all()
    assert (batch.final_observations == observations).all()


def test_a_new_scenario_holds_from_a_slots_next_battle():
    batch = batch_of(3)
    for rounds, slots in ((5, None), (6, [1, 2]), (7, [2])):
        batch.set_scenario(scenario(rounds=rounds), slots=slots)
    assert batch.records["round_limit"].tolist() == [SKIRMISH.rounds] * 3
    run(batch, 100)
    assert batch.records["round_limit"].tolist() == [5, 6, 7]


def test_what_it_returns_stays_valid():
    batch = BattleBatch(SKIRMISH, 8, 0)
    held = [batch.reset()]
    copies = copy.deepcopy(held)
    reports = ("seeds", "next_seeds", "masked", "endings", "winners", "rounds")
    for _ in range(40):
        step = batch.step(orders(batch)), batch.state(), batch.final_observations
        tallies = batch.tallies["damage"]
        held.append((*step, tallies, *(getattr(batch, name) for name in reports)))
        copies.append(copy.deepcopy(held[-1]))
    batch.reset()
    assert data_equivalence(held, copies, exact=True)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda batch: pickle.loads(pickle.dumps(batch))])
def test_a_copy_goes_on_alike(clone):
    batch = batch_of(4)
    run(batch, 5)
    batch.set_scenario("duel", slots=[0])
    assert data_equivalence(run(clone(batch)), run(batch), exact=True)


def test_a_masked_action_becomes_the_passive_one_and_is_flagged():
    batch, passive = batch_of(2), batch_of(2)
    replaced = batch.step([[Action.TRACK, Action.RAM], [Action.WAIT, Action.TRACK]])
    assert data_equivalence(replaced, passive.step(np.full((2, 2), Action.TRACK, np.uint8)))
    assert batch.masked.tolist() == [[False, True], [True, False]] and not passive.masked.any()


@pytest.mark.parametrize(
    ("actions", "words"),
    [
        ([[1, 1], [1, -1]], "slot 1: action -1 is outside"),
        ([[1, 1], [len(Action), 1]], "slot 1: action 38 is outside"),
        ([[1, 1], [1, Action.RAM]], "slot 1: RAM is not open to side 1"),
        ([1, 1], r"shape \(2, 2\), not \(2,\)"),
        ([[1, 1], [1]], "ragged"),
        (np.ones((2, 2)), "whole numbers, not float64"),
    ],
)
def test_bad_actions_raise_and_change_nothing(actions, words):
    batch = batch_of(2, strict=True)
    with raises(words, IllegalOrderError):
        batch.step(actions)
    assert batch.records.tobytes() == batch_of(2).records.tobytes()


@pytest.mark.parametrize(
    ("use", "words"),
    [
        (lambda: BattleBatch(SKIRMISH, 0), "size must be"),
        (lambda: BattleBatch(SKIRMISH, MAX_SIZE + 1), "size must be"),
        (lambda: BattleBatch(SKIRMISH, 2, seed=-1), "a seed must be"),
        (lambda: BattleBatch(SKIRMISH, 1).step([[1, 1]]), r"call reset\(\)"),
        (lambda: BattleBatch(SKIRMISH, 2).reset(slots=[0]), "must be of all slots"),
        (lambda: batch_of(2).reset([1]), "2 slots need 2 seeds"),
        (lambda: batch_of(2).reset(slots=[-1]), "slots must be from 0 to 1"),
        (lambda: batch_of(2).reset(slots=[2]), "slots must be from 0 to 1"),
        (lambda: batch_of(2).reset(slots=[1, 1]), "must not repeat"),
        (lambda: batch_of(2).reset(slots=[True]), "a list of indices, or 2 flags"),
        (lambda: batch_of(2).observe([0, -1]), "sides must be 0 or 1"),
        (lambda: batch_of(2).views(2), "a side must be"),
        (lambda: batch_of(2).set_scenario("dual"), "unknown scenario"),
    ],
)
def test_a_bad_argument_is_named(use, words):
    with raises(words):
        use()


def test_forbid_takes_orders_out_of_the_next_battles_of_some_slots():
    batch = BattleBatch("duel", 3, seed=0)
    before = batch.reset()[1]
    flags = np.zeros((2, len(Action)), bool)
    flags[1, Action.WITHDRAW] = True
    batch.forbid(flags, slots=[1])
    assert batch.observe(1)[1][1, Action.WITHDRAW]
    assert np.argwhere(batch.reset()[1] != before).tolist() == [[1, 1, Action.WITHDRAW]]
    with pytest.raises(SkyenvError, match="orders must have shape"):
        batch.forbid([Action.RAM])
