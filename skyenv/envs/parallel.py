"""PettingZoo's simultaneous interface."""

from collections.abc import Mapping
from typing import Any

from pettingzoo import ParallelEnv

from skyenv.envs.two_captains import AGENTS, TwoCaptainsEnv, not_under_way, side_of
from skyenv.errors import IllegalOrderError
from skyenv.terms import Action

FIRST, SECOND = AGENTS
ByAgent = dict[str, Any]


class BattleParallelEnv(TwoCaptainsEnv, ParallelEnv):  # type: ignore[misc]
    """Both captains pick at once. One with nothing to decide gives `WAIT`, or is left out."""

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[ByAgent, ByAgent]:
        self._begin(seed)
        return self._observations(), self._completed({FIRST: {}, SECOND: {}})

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        if not self.agents:
            raise not_under_way()
        battle = self.battle
        if len(actions) != 2 or FIRST not in actions or SECOND not in actions:
            actions = self._with_waits(actions)
        masked = battle.order_both(actions[FIRST], actions[SECOND], strict=self.strict)
        self._cycles += 1
        if self.render_mode:
            self._narrate()
        over = battle.over
        truncated = not over and self._cycles == self.max_cycles
        rewards = battle.rewards if over else (0.0, 0.0)
        if over or truncated:
            self.agents = []
        infos = {FIRST: {"masked_action": masked[0]}, SECOND: {"masked_action": masked[1]}}
        return (
            self._observations(),
            {FIRST: rewards[0], SECOND: rewards[1]},
            {FIRST: over, SECOND: over},
            {FIRST: truncated, SECOND: truncated},
            self._completed(infos) if over or self.flat else infos,
        )

    def _observations(self) -> ByAgent:
        observations, masks = self.battle.observe_both()
        if self.flat:
            return {FIRST: observations[0], SECOND: observations[1]}
        return {
            FIRST: {"observation": observations[0], "action_mask": masks[0]},
            SECOND: {"observation": observations[1], "action_mask": masks[1]},
        }

    def _with_waits(self, actions: Mapping[str, Any]) -> ByAgent:
        if silent := set(self.battle.asked) - {side_of(agent) for agent in actions}:
            raise IllegalOrderError(
                f"{AGENTS[min(silent)]} has a decision to make and was given no action"
            )
        return dict.fromkeys(AGENTS, Action.WAIT) | dict(actions)
