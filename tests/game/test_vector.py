"""Gymnasium's native vector environment, against `SyncVectorEnv`."""

import copy
import pickle

import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers.vector import RecordEpisodeStatistics

from skyenv import Action
from skyenv.envs.vector import BattleVectorEnv

from .support import any_legal, begun, make_vec, raises


def pair(size, mode=AutoresetMode.NEXT_STEP, **options):
    native = make_vec(size, autoreset_mode=mode, **options)
    looped = make_vec(
        size, vectorization_mode="sync", vector_kwargs={"autoreset_mode": mode}, **options
    )
    return native, looped


def assert_same(ours, theirs):
    assert data_equivalence(ours, theirs, exact=True), f"{ours}\n{theirs}"


def test_the_default_is_native_and_has_the_spaces_of_the_loop():
    native, looped = pair(3)
    assert type(native) is BattleVectorEnv
    for space in ("observation_space", "action_space"):
        assert getattr(native, space) == getattr(looped, space)
        assert getattr(native, f"single_{space}") == getattr(looped, f"single_{space}")


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize(("size", "seat"), [(1, 0), (5, None), (3, 1)])
def test_it_matches_the_loop_step_for_step(mode, size, seat):
    native, looped = pair(size, mode, seat=seat)
    assert native.metadata["autoreset_mode"] is mode
    assert_same(native.reset(seed=3), looped.reset(seed=3))
    rng, endings = np.random.default_rng(0), 0
    for _ in range(80):
        assert_same(native.action_masks(), np.stack(looped.call("action_masks")))
        actions = any_legal(native.action_masks(), rng)
        actions[rng.random(size) < 0.1] = Action.WAIT
        result = native.step(actions)
        assert_same(result, looped.step(actions))
        over = result[2]
        endings += over.sum()
        if mode is AutoresetMode.DISABLED and over.any():
            assert_same(*(envs.reset(options={"reset_mask": over}) for envs in (native, looped)))
    assert endings >= size


def test_seeds_are_taken_as_the_loop_takes_them():
    native, looped = pair(3, scenario="duel")
    for seed in (2**63, None, [5, None, 5], None):
        assert_same(native.reset(seed=seed), looped.reset(seed=seed))
    some = np.array([False, True, True])
    assert_same(*(envs.reset(seed=9, options={"reset_mask": some}) for envs in (native, looped)))


def test_what_it_returns_stays_valid():
    envs, rng = begun(make_vec(8, autoreset_mode="SameStep")), np.random.default_rng(0)
    held, copies = [], []
    for _ in range(40):
        held.append((envs.step(any_legal(envs.action_masks(), rng)), envs.action_masks()))
        copies.append(copy.deepcopy(held[-1]))
    assert_same(held, copies)


def test_a_pickled_one_goes_on_alike():
    envs, rng = begun(make_vec(4)), np.random.default_rng(0)
    envs.step([Action.CLOSE] * 4)
    twin = pickle.loads(pickle.dumps(envs))
    for _ in range(40):
        actions = any_legal(envs.action_masks(), rng)
        assert_same(envs.step(actions), twin.step(actions))


def test_gymnasiums_statistics_wrapper_counts_its_episodes():
    envs = begun(RecordEpisodeStatistics(make_vec(4)))
    envs.action_space.seed(0)
    for _ in range(40):
        envs.step(envs.action_space.sample())
    assert envs.return_queue and all(abs(reward) >= 0.8 for reward in envs.return_queue)


@pytest.mark.parametrize(
    ("actions", "words"),
    [
        ([1, -1], "slot 1: action -1 is outside"),
        ([1, len(Action)], "slot 1: action 38 is outside"),
        ([1], r"shape \(2,\), not \(1,\)"),
        ([1.0, 1.0], "whole numbers, not float64"),
        ([1, Action.STRIKE], "slot 1: STRIKE is not open"),
    ],
)
def test_bad_actions_raise_and_change_nothing(actions, words):
    envs, untouched = (begun(make_vec(2, strict=True)) for _ in range(2))
    with raises(words):
        envs.step(actions)
    assert_same(envs.step([2, 2]), untouched.step([2, 2]))


def test_without_autoreset_an_env_that_is_over_must_be_reset():
    envs = begun(make_vec(1, autoreset_mode="disabled"))
    while not envs.step([Action.WAIT])[2][0]:
        pass
    with raises("env 0 is over"):
        envs.step([Action.WAIT])


@pytest.mark.parametrize(
    ("use", "words"),
    [
        (lambda: make_vec(0), "num_envs must be"),
        (lambda: make_vec(2, autoreset_mode="never"), "autoreset_mode must be"),
        (lambda: make_vec(2, render_mode="ansi"), "does not render"),
        (lambda: make_vec(2).reset(seed=[1]), "2 envs need 2 seeds"),
        (lambda: make_vec(2, strict=True).step([1, 1]), r"call reset\(\)"),
        (lambda: make_vec(2).action_masks(), r"call reset\(\)"),
    ],
)
def test_a_bad_argument_is_named(use, words):
    with raises(words):
        use()
