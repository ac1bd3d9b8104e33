"""Stable-Baselines3: its checker, its helpers, and the native `VecEnv`."""

import copy

import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.evaluation import evaluate_policy
from sb3_contrib.common.maskable.utils import get_action_masks, is_masking_supported
from stable_baselines3.common.env_checker import check_env
from stable_baselines3.common.env_util import make_vec_env

from skyagents.training.vec_env import BattleVecEnv
from skyenv import Action, BattleBatch, RandomCaptain

from .support import GYM_ID, SKIRMISH, any_legal, either_seat, make, raises
from .test_rewards import STAGED, STAKES, staged


def seeded(size, seed=0, setup=SKIRMISH, **options):
    envs = BattleVecEnv(setup, size, **options)
    envs.seed(seed)
    return envs, envs.reset()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("options", [{}, {"seat": 1, "render_mode": "ansi"}])
def test_the_checker_passes(options):
    check_env(make(**options), skip_render_check=False)


def test_it_can_make_the_environment_by_its_id():
    assert is_masking_supported(make_vec_env(GYM_ID, 2))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("native", [True, False])
def test_maskable_ppo_learns_on_it_and_gives_only_legal_orders(native):
    env = BattleVecEnv(SKIRMISH, 4, strict=True) if native else make(strict=True)
    model = MaskablePPO("MlpPolicy", env, n_steps=64, n_epochs=1, seed=0, device="cpu").learn(64)
    assert model.ep_info_buffer
    assert all(weights.isfinite().all() for weights in model.policy.parameters())
    assert -1 <= evaluate_policy(model, model.get_env(), 4)[0] <= 1


def test_each_slot_plays_as_a_single_environment_and_restarts_in_the_same_step():
    (envs, observations), rng = seeded(3, seed=5), np.random.default_rng(0)
    singles, lengths, endings = [make() for _ in range(3)], np.zeros(3), 0
    for slot, seed in enumerate(BattleBatch(SKIRMISH, 3, seed=5).next_seeds):
        assert (singles[slot].reset(seed=seed)[0] == observations[slot]).all()
    for _ in range(60):
        masks = get_action_masks(envs)
        actions = any_legal(masks, rng)
        observations, rewards, done, infos = envs.step(actions)
        lengths += 1
        for slot, single in enumerate(singles):
            assert (single.action_masks() == masks[slot]).all()
            observation, reward, over, _, info = single.step(actions[slot])
            if over:
                info |= {"terminal_observation": observation, "TimeLimit.truncated": False}
                info["episode"] = {"r": pytest.approx(reward), "l": lengths[slot]}
                assert info.pop("episode") == infos[slot].pop("episode")
                observation, lengths[slot], endings = single.reset()[0], 0, endings + 1
            assert data_equivalence((observation, info), (observations[slot], infos[slot]))
            assert (np.float32(reward), over) == (rewards[slot], done[slot])
    assert endings >= 3


@either_seat
@pytest.mark.parametrize("winner", [0, 1])
@pytest.mark.parametrize("ending", STAGED)
def test_each_ending_pays_the_learner_its_own_reward(ending, winner, seat):
    setup, captains = staged(ending, winner)
    envs, observations = seeded(1, setup=setup, seat=seat, opponent=captains[1 - seat])
    done = [False]
    while not done[0]:
        order = captains[seat].function(observations[0], envs.action_masks()[0])
        observations, rewards, done, (info,) = envs.step([order])
    assert rewards[0] == info["episode"]["r"] == STAKES[ending] * (1 if seat == winner else -1)
    assert (info["ending"], info["TimeLimit.truncated"]) == (ending, False)


def test_what_it_returns_stays_valid():
    (envs, first), rng = seeded(8), np.random.default_rng(0)
    held, copies = [first], [first.copy()]
    for _ in range(40):
        held.append((envs.step(any_legal(envs.action_masks(), rng)), envs.action_masks()))
        copies.append(copy.deepcopy(held[-1]))
    assert data_equivalence(held, copies)


def test_neighbouring_seeds_share_no_battles():
    class Counter(RandomCaptain):
        def decide(self, request):
            lucks.extend(request.luck)
            return super().decide(request)

    lucks = []
    for seed in range(2):
        seeded(64, seed, seat=0, opponent=Counter())[0].step([Action.TRACK] * 64)
    assert len(set(lucks)) == len(lucks) >= 128


def test_it_says_what_it_lacks():
    envs = BattleVecEnv(SKIRMISH, 2)
    assert envs.has_attr("action_masks") and not envs.has_attr("weather")
    with raises("no method 'seed'", AttributeError):
        envs.env_method("seed")
    with raises("num_envs must be"):
        BattleVecEnv(SKIRMISH, 0)
