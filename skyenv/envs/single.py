"""Gymnasium's interface: one seat, against a captain."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from skyenv.captain import Captain, Masks, Observations
from skyenv.engine.seeds import draw_seats
from skyenv.envs.common import RENDERING, OneBattleEnv, observation_box
from skyenv.envs.seated import check_opponent, check_seat
from skyenv.errors import SkyenvError
from skyenv.sheets.loading import ScenarioLike
from skyenv.terms import ACTION_COUNT


class BattleEnv(OneBattleEnv, gymnasium.Env[Observations, Any]):
    """Each step is a real decision: the opponent plays on until there is one to make.

    Args:
        scenario: A built-in name, a path or a `Scenario`.
        render_mode: `render()` gives words for "ansi" and a picture for "rgb_array". "human" shows
            both as the battle goes.
        opponent: A captain; by default the random one.
        seat: The side to play; by default drawn for each battle.
        strict: Raise on a masked action, instead of replacing it with the passive one.
    """

    metadata = RENDERING.copy()

    def __init__(
        self,
        scenario: ScenarioLike = "raid",
        render_mode: str | None = None,
        *,
        opponent: Captain | None = None,
        seat: int | None = None,
        strict: bool = False,
    ) -> None:
        super().__init__(scenario, render_mode, strict)
        self.opponent = check_opponent(opponent)
        self._fixed_seat = check_seat(seat)
        self.seat = self._fixed_seat or 0
        self.observation_space = observation_box()
        self.action_space = spaces.Discrete(ACTION_COUNT)
        self._paid = False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, dict[str, Any]]:
        self._begin(seed)
        super().reset(seed=None if seed is None else int(seed))
        if self._fixed_seat is None:
            self.seat = int(draw_seats(np.array([self.battle.seed], np.uint64))[0])
        self._paid = False
        return self.battle.observe(self.seat)[0], {"seat": self.seat}

    def step(self, action: Any) -> tuple[Observations, float, bool, bool, dict[str, Any]]:
        battle, seat = self.battle, self.seat
        if self._paid:
            raise SkyenvError("the battle is over; call reset()")
        info: dict[str, Any] = {"masked_action": battle.order(seat, action, strict=self.strict)}
        while battle.asked == (1 - seat,):
            battle.order(1 - seat, battle.ask(self.opponent, 1 - seat))
        self._narrate()
        observation = battle.observe(seat)[0]
        if not battle.over:
            return observation, 0.0, False, False, info
        self._paid = True
        return observation, battle.rewards[seat], True, False, info | self._ending_info()

    def action_masks(self) -> Masks:
        """The mask for the next step, under the name that MaskablePPO looks for."""
        return self.battle.observe(self.seat)[1]
