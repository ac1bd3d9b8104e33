"""What PettingZoo's two interfaces share."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from skyenv.captain import Captain
from skyenv.envs.common import RENDERING, OneBattleEnv, mask_box, observation_box
from skyenv.errors import SkyenvError
from skyenv.inputs import whole_number
from skyenv.sheets.loading import ScenarioLike
from skyenv.terms import ACTION_COUNT, Action

AGENTS = ("captain_0", "captain_1")
SIDES = {agent: side for side, agent in enumerate(AGENTS)}


class TwoCaptainsEnv(OneBattleEnv):
    """A battle between `captain_0` and `captain_1`.

    Args:
        scenario: A built-in name, a path or a `Scenario`.
        render_mode: `render()` gives words for "ansi" and a picture for "rgb_array". "human" shows
            both as the battle goes.
        strict: Raise on a masked action, instead of replacing it with the passive one.
        flat: Observe the bare vector, and find the mask in `info["action_mask"]`.
        max_cycles: Truncate once each captain has had this many turns.
    """

    metadata = RENDERING | {"name": "skyenv/battle-v0", "is_parallelizable": False}

    def __init__(
        self,
        scenario: ScenarioLike = "raid",
        render_mode: str | None = None,
        *,
        strict: bool = False,
        flat: bool = False,
        max_cycles: int | None = None,
    ) -> None:
        super().__init__(scenario, render_mode, strict)
        self.flat = flat
        self.max_cycles = max_cycles
        if max_cycles is not None:
            whole_number(max_cycles, "max_cycles", 1, 2**63)
        self.possible_agents = list(AGENTS)
        self.agents: list[str] = []
        self.observation_spaces = {agent: self._new_observation_space() for agent in AGENTS}
        self.action_spaces: dict[str, spaces.Space[Any]] = {
            agent: spaces.Discrete(ACTION_COUNT) for agent in AGENTS
        }
        self.state_space = observation_box(copies=2)
        self._cycles = 0

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def observe(self, agent: str) -> Any:
        observation, mask = self.battle.observe(side_of(agent))
        return observation if self.flat else {"observation": observation, "action_mask": mask}

    def state(self) -> NDArray[np.float32]:
        """The referee's view: both captains' observations, end to end."""
        return self.battle.state()

    def ask(self, captain: Captain, agent: str) -> Action | None:
        """The order that a captain would give as `agent`."""
        return self.battle.ask(captain, side_of(agent))

    def _new_observation_space(self) -> spaces.Space[Any]:
        if self.flat:
            return observation_box()
        return spaces.Dict({"observation": observation_box(), "action_mask": mask_box()})

    def _begin(self, seed: int | None) -> None:
        super()._begin(seed)
        self.agents = list(AGENTS)
        self._cycles = 0

    def _completed(self, infos: dict[str, dict[str, Any]]) -> dict[str, dict[str, Any]]:
        """The infos with the ending, once there is one, and with the masks if they go there."""
        battle = self.battle
        if battle.over:
            infos = {agent: info | self._ending_info() for agent, info in infos.items()}
        if self.flat:
            infos = {
                agent: info | {"action_mask": battle.observe(SIDES[agent])[1]}
                for agent, info in infos.items()
            }
        return infos


def side_of(agent: str) -> int:
    if agent not in SIDES:
        raise SkyenvError(f"unknown agent {agent!r}; the agents are {' and '.join(AGENTS)}")
    return SIDES[agent]


def not_under_way() -> SkyenvError:
    return SkyenvError("no battle is under way; call reset()")
