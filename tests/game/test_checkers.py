"""The libraries' own contract tests, on every form of the environment."""

from functools import partial
from types import SimpleNamespace

import gymnasium
import pettingzoo
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo import test as checks
from pettingzoo.utils import TerminateIllegalWrapper, parallel_to_aec

import skyenv
from tests.rules.table import galley, scenario

from .support import GYM_ID, SKIRMISH, begun, make

# PettingZoo remarks on every dictionary observation but those of its own games.
pytestmark = pytest.mark.filterwarnings(
    "error",
    "ignore:Observation is not a NumPy array",
    "ignore:Observation space for each agent probably should be",
)
each_scenario = pytest.mark.parametrize("name", skyenv.SCENARIOS)
each_form = pytest.mark.parametrize("flat", [False, True])


@each_scenario
@each_form
def test_pettingzoo_api(name, flat):
    checks.api_test(skyenv.env(name, flat=flat))
    checks.parallel_api_test(skyenv.parallel_env(name, flat=flat))


@each_form
def test_pettingzoo_seeds_and_state(flat):
    turns = partial(skyenv.env, SKIRMISH, flat=flat)
    together = partial(skyenv.parallel_env, SKIRMISH, flat=flat)
    checks.seed_test(turns)
    checks.parallel_seed_test(together)
    checks.state_test(turns(), together())


def test_pettingzoo_max_cycles():
    # The checker sets no seed, so these ships must be unable to end the battle early.
    peaceful = galley(weapons=[], forbid=["close", "withdraw"])
    calm = scenario(peaceful, peaceful, range=5)
    forms = {name: partial(getattr(skyenv, name), calm) for name in ("env", "parallel_env")}
    checks.max_cycles_test(SimpleNamespace(**forms))


def test_pettingzoo_render():
    checks.render_test(skyenv.env)


def test_pettingzoo_wrappers():
    checks.api_test(parallel_to_aec(skyenv.parallel_env(SKIRMISH)))
    checks.api_test(TerminateIllegalWrapper(skyenv.env(SKIRMISH), illegal_reward=-1))


def test_pettingzoo_can_end_a_battle_on_an_illegal_move():
    env, paid = begun(TerminateIllegalWrapper(skyenv.env(SKIRMISH), illegal_reward=-1)), {}
    for agent in env.agent_iter():
        _, paid[agent], terminated, _, _ = env.last()
        env.step(None if terminated else skyenv.Action.STRIKE)
    assert paid == {"captain_0": -1, "captain_1": 0}


def test_pettingzoo_bombardment():
    checks.bombardment_test(skyenv.env(SKIRMISH, flat=True), cycles=100)  # it fails on dictionaries


@pytest.mark.parametrize(("kind", "made"), [("aec", skyenv.env), ("parallel", skyenv.parallel_env)])
def test_pettingzoo_registry(kind, made):
    env = pettingzoo.make(kind, "skyenv/battle-v0", scenario="duel").unwrapped
    assert (type(env), env.scenario.name) == (made, "duel")


@each_scenario
def test_gymnasium(name):
    check_env(gymnasium.make(GYM_ID, scenario=name).unwrapped)


@pytest.mark.parametrize("options", [{"seat": 0}, {"seat": 1}, {"render_mode": "ansi"}])
def test_gymnasium_with_options(options):
    check_env(make(**options).unwrapped)
