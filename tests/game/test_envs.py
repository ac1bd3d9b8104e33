"""Masks, actions, resets, copies and rendering, in the environments of one battle."""

import copy
import pickle

import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence

import skyenv
from skyenv import FEATURES, Action, IllegalOrderError, RandomCaptain

from .support import AGENTS, SKIRMISH, any_legal, begun, make, raises


class Turns:
    """Drives an environment by one signature: `give` returns what the mover is shown next."""

    def __init__(self, **options):
        self.env = skyenv.env(SKIRMISH, **options)

    def mask(self):
        return self.env.last()[0]["action_mask"]

    def give(self, action):
        mover = self.env.agent_selection
        self.env.step(action)
        observation, *rest, _ = self.env.last()
        return observation["observation"], *rest, self.env.infos[mover]


class Together:
    def __init__(self, **options):
        self.env = skyenv.parallel_env(SKIRMISH, **options)

    def mask(self):
        return self.env.observe("captain_0")["action_mask"]

    def give(self, action):
        orders = {"captain_0": action, "captain_1": self.env.ask(RandomCaptain(), "captain_1")}
        observation, *rest = (part["captain_0"] for part in self.env.step(orders))
        return observation["observation"], *rest


class Seated:
    def __init__(self, **options):
        self.env = make(**options)

    def mask(self):
        return self.env.action_masks()

    def give(self, action):
        return self.env.step(action)


@pytest.fixture(params=[Turns, Together, Seated])
def start(request):
    def start(seed=0, **options):
        driver = request.param(**options)
        driver.env.reset(seed=seed, options={"unknown": 1})
        return driver

    return start


def steps(driver, most=None):
    rng, taken = np.random.default_rng(0), []
    while not driver.env.battle.over and len(taken) != most:
        taken.append(driver.give(any_legal(driver.mask(), rng)))
    return taken


def test_masks_are_int8_and_never_empty_and_flags_are_bools(start):
    for seed in range(5):
        driver, rng, terminated = start(seed, strict=True), np.random.default_rng(seed), False
        while not terminated:
            observation, reward, terminated, truncated, info = driver.give(
                any_legal(driver.mask(), rng)
            )
            mask = driver.mask()
            assert mask.dtype == np.int8 and mask.any() and (mask.sum() == 1) == mask[Action.WAIT]
            assert (observation.dtype, observation.shape) == (np.float32, (len(FEATURES),))
            assert type(terminated) is type(truncated) is type(info["masked_action"]) is bool
            assert type(reward) is float
        assert info.keys() == {"masked_action", "ending", "winner", "rounds"}


@pytest.mark.parametrize("form", [Turns, Seated])
def test_nobody_is_asked_to_wait(form):
    driver, rng = form(), np.random.default_rng(0)
    for seed in range(5):
        driver.env.reset(seed=seed)
        while not driver.env.battle.over:
            assert not driver.mask()[Action.WAIT]
            driver.give(any_legal(driver.mask(), rng))


@pytest.mark.parametrize("kind", [int, np.int8, np.uint64, np.array])
def test_an_action_is_any_kind_of_whole_number(start, kind):
    assert data_equivalence(start().give(kind(1)), start().give(Action.CLOSE))


@pytest.mark.parametrize("action", [-1, len(Action), 2**70, 1.0, "1", None, True, [1]])
def test_an_action_outside_the_space_raises_and_changes_nothing(start, action):
    driver = start()
    with raises("outside the action space", IllegalOrderError):
        driver.give(action)
    assert driver.env.battle.history == []


def test_a_masked_action_becomes_the_passive_one_and_is_flagged(start):
    *replaced, info = start().give(Action.STRIKE)
    *passive, passive_info = start().give(Action.TRACK)
    assert data_equivalence(replaced, passive)
    assert (info, passive_info) == ({"masked_action": True}, {"masked_action": False})


def test_a_masked_action_raises_when_strict_and_changes_nothing(start):
    driver = start(strict=True)
    with raises("STRIKE is not open .* CLOSE, TRACK, WITHDRAW", IllegalOrderError):
        driver.give(Action.STRIKE)
    assert driver.env.battle.history == []


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_goes_on_with_the_same_battle_and_the_same_next_one(start, clone):
    driver = start(render_mode="ansi")
    steps(driver, 3)
    twin = clone(driver)
    for _ in range(2):
        assert data_equivalence(steps(twin), steps(driver))
        assert twin.env.render() == driver.env.render()
        twin.env.reset()
        driver.env.reset()


def test_a_reset_keeps_the_scenario_and_nothing_of_the_last_battle(start):
    used, fresh = start(1, render_mode="ansi"), start(2, render_mode="ansi")
    steps(used, 7)
    used.env.reset(seed=2)
    assert used.env.battle.record.tobytes() == fresh.env.battle.record.tobytes()
    assert data_equivalence(steps(used), steps(fresh))
    assert used.env.render() == fresh.env.render()


def test_resets_without_a_seed_give_new_battles(start):
    env = start().env
    assert len({begun(env, None).battle.seed for _ in range(20)}) == 20
    assert start(None).env.battle.seed != start(None).env.battle.seed


def test_an_assigned_scenario_holds_from_the_next_reset(start):
    env = start().env
    env.scenario = "duel"
    assert env.battle.scenario is SKIRMISH
    assert begun(env).battle.scenario.name == "duel"


def test_observations_stay_valid(start):
    driver = start()
    held = driver.give(Action.CLOSE)[0], driver.mask()
    copies = copy.deepcopy(held)
    steps(driver)
    driver.env.reset()
    assert data_equivalence(held, copies)


def test_ansi_tells_the_battle_and_human_prints_it_as_it_goes(start, capsys):
    told = start(render_mode="ansi")
    steps(told)
    assert "Round 1" in told.env.render() and "3d against" in told.env.render()
    assert start().env.render() is None and not capsys.readouterr().out
    watched = start(render_mode="human")
    steps(watched)
    assert watched.env.render() is None
    assert capsys.readouterr().out.strip() == told.env.render().rpartition("\n\n")[0]


def test_spaces_are_the_same_object_on_each_call():
    for env in (skyenv.env(SKIRMISH), skyenv.parallel_env(SKIRMISH)):
        for space in (env.observation_space, env.action_space):
            assert space("captain_0") is space("captain_0") is not space("captain_1")


def test_the_seat_is_drawn_for_each_battle_unless_given():
    env = make()
    assert 70 < sum(env.reset(seed=seed)[1]["seat"] for seed in range(200)) < 130
    assert {make(seat=1).reset(seed=seed)[1]["seat"] for seed in range(8)} == {1}


def test_max_cycles_can_be_assigned_and_truncates_without_reward():
    env = begun(skyenv.parallel_env(SKIRMISH))
    env.max_cycles = 1
    _, *results, _ = env.step(dict.fromkeys(AGENTS, Action.TRACK))
    assert results == [dict.fromkeys(AGENTS, each) for each in (0, False, True)]
    assert env.agents == []


def test_in_parallel_only_one_who_waits_may_be_left_out():
    env = begun(skyenv.parallel_env(SKIRMISH, strict=True))
    with raises("captain_1 has a decision to make"):
        env.step({"captain_0": Action.TRACK})
    with raises("unknown agent 'player_1'"):
        env.step({"captain_0": Action.TRACK, "player_1": Action.TRACK})
    env.step(dict.fromkeys(AGENTS, Action.TRACK))
    env.step({"captain_0": Action.DONE, "captain_1": Action.EVADE})
    env.step({"captain_1": Action.DONE})


@pytest.mark.parametrize(
    "use",
    [
        lambda: skyenv.env().step(1),
        lambda: skyenv.env().last(),
        lambda: list(skyenv.env().agent_iter()),
        lambda: skyenv.env().state(),
        lambda: skyenv.parallel_env().step({}),
        lambda: make().step(1),
        lambda: make().action_masks(),
    ],
)
def test_use_before_reset_is_refused(use):
    with raises(r"call reset\(\)"):
        use()


@pytest.mark.parametrize("form", [Together, Seated])
def test_a_step_after_the_end_is_refused(form):
    driver = form()
    driver.env.reset(seed=0)
    steps(driver)
    with raises(r"call reset\(\)"):
        driver.give(Action.WAIT)


@pytest.mark.parametrize(
    ("use", "words"),
    [
        (lambda: skyenv.env(render_mode="ascii"), "render_mode must be"),
        (lambda: skyenv.env(max_cycles=0), "max_cycles must be"),
        (lambda: skyenv.env().reset(seed=-1), "a seed must be"),
        (lambda: skyenv.parallel_env("dual"), "did you mean 'duel'"),
        (lambda: make(seat=2), "seat must be"),
        (lambda: make(opponent="random"), "'random' is not a captain"),
        (lambda: make().reset(seed=1.5), "a seed must be"),
    ],
)
def test_a_bad_argument_is_named(use, words):
    with raises(words):
        use()
