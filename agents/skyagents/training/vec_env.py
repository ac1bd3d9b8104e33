"""Stable-Baselines3's `VecEnv`, native over `BattleBatch`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn

from skyenv import Captain
from skyenv.captain import Masks, Observations
from skyenv.envs.common import observation_box
from skyenv.envs.seated import SeatedBatch
from skyenv.inputs import check_seed
from skyenv.sheets.loading import ScenarioLike
from skyenv.terms import ACTION_COUNT


class BattleVecEnv(VecEnv):
    """`num_envs` battles against `opponent`, who plays on until there is a decision to make.

    It takes the arguments of `skyenv/Battle-v0`, and needs neither `Monitor` nor `ActionMasker`.
    """

    render_mode = None

    def __init__(
        self,
        scenario: ScenarioLike = "raid",
        num_envs: int = 1024,
        *,
        opponent: Captain | None = None,
        seat: int | None = None,
        strict: bool = False,
    ) -> None:
        self._seated = SeatedBatch(scenario, num_envs, opponent, seat, strict=strict)
        self._all = np.arange(num_envs)
        self._lengths = np.zeros(num_envs, np.int64)
        self._seed: int | None = None
        super().__init__(num_envs, observation_box(), spaces.Discrete(ACTION_COUNT))

    def seed(self, seed: int | None = None) -> Sequence[int | None]:
        """Seed the next reset. Unlike SB3's `seed + i`, runs 0 and 1 share no dice."""
        self._seed = check_seed(seed)
        return [self._seed] * self.num_envs

    def reset(self) -> Observations:
        self._seated.reset(self._all, self._seed)
        self._seed = None
        self._lengths[:] = 0
        return self._seated.observe()

    def step_async(self, actions: NDArray[np.integer]) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        seated = self._seated
        rewards, done, masked = seated.step(self._actions, np.zeros(self.num_envs, np.bool_))
        self._lengths += 1
        infos: list[dict[str, Any]] = [{"masked_action": flag} for flag in masked.tolist()]
        if len(ended := done.nonzero()[0]):
            results = {key: column.tolist() for key, column in seated.results(ended).items()}
            finals = seated.final_observations(ended)
            for row, slot in enumerate(ended.tolist()):
                infos[slot] |= {key: column[row] for key, column in results.items()} | {
                    "terminal_observation": finals[row],
                    "TimeLimit.truncated": False,  # the round limit is a rule of the game
                    "episode": {"r": float(rewards[slot]), "l": int(self._lengths[slot])},
                }
            self._lengths[ended] = 0
            seated.reset(ended)
        return seated.observe(), rewards.astype(np.float32), done, infos

    def action_masks(self) -> Masks:
        return self._seated.action_masks()

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        if method_name != "action_masks":
            raise AttributeError(f"the battles of a BattleVecEnv have no method {method_name!r}")
        return list(self.action_masks()[list(self._get_indices(indices))])

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name)] * len(list(self._get_indices(indices)))

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        raise AttributeError("the battles of a BattleVecEnv have no attributes to set")

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        """It does `Monitor`'s job, and `evaluate_policy` warns unless it says so."""
        return [wrapper_class is Monitor for _ in self._get_indices(indices)]

    def close(self) -> None:
        pass
