"""PettingZoo's turn-by-turn interface."""

from collections.abc import Iterator
from typing import Any

from pettingzoo import AECEnv

from skyenv.captain import Captain
from skyenv.envs.two_captains import AGENTS, SIDES, TwoCaptainsEnv, not_under_way
from skyenv.terms import Action


class BattleAECEnv(TwoCaptainsEnv, AECEnv):  # type: ignore[misc]
    """`captain_0` gives all its picks of a stage, then `captain_1`, and nobody is asked to wait.

    With `max_cycles`, turns alternate strictly instead, so that there are cycles to count; a
    captain with nothing to decide then takes `WAIT`.
    """

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._begin(seed)
        self.rewards = dict.fromkeys(AGENTS, 0.0)
        self._cumulative_rewards = dict.fromkeys(AGENTS, 0.0)
        self.terminations = dict.fromkeys(AGENTS, False)
        self.truncations = dict.fromkeys(AGENTS, False)
        # TorchRL takes any key here to mean that all later infos hold those keys and no others.
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in AGENTS}
        self._finished = False
        # A battle with no decision in it is over already. It takes a WAIT, since only steps pay.
        self.agent_selection: str = AGENTS[0]
        if not self.battle.over:
            self._pass_turn(1, self.battle.asked)
        elif self.flat:
            self.infos = self._completed(self.infos)

    def step(self, action: Any) -> None:
        if not self.agents:
            raise not_under_way()
        if self._finished:
            self._was_dead_step(action)
            return
        agent, battle = self.agent_selection, self.battle
        side = SIDES[agent]
        self.infos[agent] = {"masked_action": battle.order(side, action, strict=self.strict)}
        self._cycles += side
        self._pass_turn(side, battle.asked)
        if self.render_mode:
            self._narrate()

    def last(self, observe: bool = True) -> Any:
        if not self.agents:
            raise not_under_way()
        agent = self.agent_selection
        return (
            self.observe(agent) if observe else None,
            self._cumulative_rewards[agent],
            self.terminations[agent],
            self.truncations[agent],
            self.infos[agent],
        )

    def agent_iter(self, max_iter: int = 2**63) -> Iterator[str]:
        """As PettingZoo's, but a generator takes a third of the time of its iterator class."""
        if self._battle is None:
            raise not_under_way()
        while self.agents and max_iter > 0:
            max_iter -= 1
            yield self.agent_selection

    def ask(self, captain: Captain, agent: str | None = None) -> Action | None:
        """What to `step` with, if a captain plays this turn. None once the battle is over."""
        if not self.agents:
            raise not_under_way()
        return None if self._finished else super().ask(captain, agent or self.agent_selection)

    def _pass_turn(self, mover: int, asked: tuple[int, ...]) -> None:
        if asked and self.max_cycles is None:
            self.agent_selection = AGENTS[asked[0]]
        else:
            self.agent_selection = AGENTS[1 - mover]
            if not asked or self._cycles == self.max_cycles:
                self._finish()
        if self.flat or self._finished:
            self.infos = self._completed(self.infos)

    def _finish(self) -> None:
        """Rewards come only here, so no running total ever needs clearing."""
        self._finished = True
        self.terminations = dict.fromkeys(AGENTS, self.battle.over)
        self.truncations = dict.fromkeys(AGENTS, not self.battle.over)
        self.rewards = dict(zip(AGENTS, self.battle.rewards, strict=True))
        self._accumulate_rewards()
