"""Gymnasium's vector interface, native: one kernel call steps every battle."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from skyenv import inputs
from skyenv.captain import Captain, Masks, Observations
from skyenv.envs.common import observation_box
from skyenv.envs.seated import SeatedBatch, Slots
from skyenv.errors import SkyenvError
from skyenv.sheets.fields import find_name
from skyenv.sheets.loading import ScenarioLike
from skyenv.terms import ACTION_COUNT

Infos = dict[str, Any]
Flags = NDArray[np.bool_]


class BattleVectorEnv(VectorEnv[Observations, Any, Any]):
    """`num_envs` of `BattleEnv`, the same step for step as `SyncVectorEnv` makes of them.

    It takes `BattleEnv`'s arguments, and `autoreset_mode`. It does not render.
    """

    metadata = {"render_modes": [], "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self,
        num_envs: int = 1,
        scenario: ScenarioLike = "raid",
        *,
        opponent: Captain | None = None,
        seat: int | None = None,
        strict: bool = False,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: None = None,
    ) -> None:
        if render_mode is not None:
            raise SkyenvError(
                'the native vector env does not render; use vectorization_mode="sync"'
            )
        self._seated = SeatedBatch(scenario, num_envs, opponent, seat, strict=strict)
        self.num_envs = self._seated.batch.size
        self.autoreset_mode = _read_mode(autoreset_mode)
        self.metadata = self.metadata | {"autoreset_mode": self.autoreset_mode}
        self.single_observation_space = observation_box()
        self.single_action_space = spaces.Discrete(ACTION_COUNT)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._over = np.zeros(self.num_envs, np.bool_)

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Observations, Infos]:
        """One seed gives env i `seed + i`, as Gymnasium's own vector envs do."""
        everywhere = np.ones(self.num_envs, np.bool_)
        slots = inputs.check_slots((options or {}).get("reset_mask", everywhere), self.num_envs)
        seeds = None if seed is None else self._seeds_for(seed, slots)
        infos = self._restart(slots, {}, seeds)
        return self._seated.observe(), infos

    def step(self, actions: Any) -> tuple[Observations, NDArray[np.float64], Flags, Flags, Infos]:
        if self.autoreset_mode is AutoresetMode.DISABLED and self._over.any():
            raise SkyenvError(f"env {self._over.argmax()} is over; reset it with a reset_mask")
        rewards, done, masked = self._seated.step(actions, self._over)
        ended = done.nonzero()[0]
        same_step = self.autoreset_mode is AutoresetMode.SAME_STEP
        going = ~(done if same_step else self._over)
        infos: Infos = (
            {"masked_action": masked & going, "_masked_action": going} if going.any() else {}
        )
        if same_step:
            if len(ended):
                self._put_finals(infos, ended, masked)
            self._restart(ended, infos)
        else:
            self._put_endings(infos, ended)
            self._restart(self._over.nonzero()[0], infos)
            self._over = done.copy()
        return self._seated.observe(), rewards, done, np.zeros_like(done), infos

    def action_masks(self) -> Masks:
        """[num_envs, actions] The masks for the next step."""
        return self._seated.action_masks()

    def _seeds_for(self, seed: Any, slots: Slots) -> list[int]:
        if np.ndim(seed) == 0:
            first = inputs.check_seed(seed)
            super().reset(seed=first)
            return [(first + slot) % inputs.SEED_LIMIT for slot in slots.tolist()]
        if len(seed) != self.num_envs:
            raise SkyenvError(f"{self.num_envs} envs need {self.num_envs} seeds, not {len(seed)}")
        coming = self._seated.batch.next_seeds
        return [int(coming[slot]) if seed[slot] is None else seed[slot] for slot in slots.tolist()]

    def _restart(self, slots: Slots, infos: Infos, seeds: list[int] | None = None) -> Infos:
        if len(slots):
            self._seated.reset(slots, seeds)
            self._over[slots] = False
            self._put(infos, "seat", slots, self._seated.seats[slots])
        return infos

    def _put_finals(self, infos: Infos, ended: Slots, masked: Flags) -> None:
        observations = np.fromiter(self._seated.final_observations(ended), object)
        self._put(infos, "final_obs", ended, observations)
        final: Infos = {}
        self._put(final, "masked_action", ended, masked[ended])
        self._put_endings(final, ended)
        infos["final_info"], infos["_final_info"] = final, infos["_final_obs"].copy()

    def _put_endings(self, infos: Infos, ended: Slots) -> None:
        if len(ended):
            for key, column in self._seated.results(ended).items():
                self._put(infos, key, ended, column)

    def _put(self, infos: Infos, key: str, slots: Slots, values: NDArray[Any]) -> None:
        """Gymnasium's layout: a value for every env, and flags that say which are real."""
        if len(slots):
            infos[key] = (np.empty if values.dtype == object else np.zeros)(
                self.num_envs, values.dtype
            )
            infos[f"_{key}"] = np.zeros(self.num_envs, np.bool_)
            infos[key][slots], infos[f"_{key}"][slots] = values, True


def _read_mode(mode: AutoresetMode | str) -> AutoresetMode:
    modes = [each.value for each in AutoresetMode]
    name = find_name(str(getattr(mode, "value", mode)), modes)
    if name is None:
        raise SkyenvError(f"autoreset_mode must be one of {', '.join(modes)}, not {mode!r}")
    return AutoresetMode(name)
