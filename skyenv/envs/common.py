"""What the adapters share: spaces, infos, seeds and rendering."""

from typing import Any

import numpy as np
from gymnasium import spaces

from skyenv.battle import Battle
from skyenv.engine.features import FLAG, LARGEST, SCALES, SIGNED
from skyenv.engine.seeds import next_seed
from skyenv.engine.state import NOBODY
from skyenv.errors import SkyenvError
from skyenv.render.pixels import Window, picture
from skyenv.render.words import tell
from skyenv.sheets.loading import ScenarioLike, load_scenario
from skyenv.terms import ACTION_COUNT, Ending

RENDERING: dict[str, Any] = {"render_modes": ["ansi", "human", "rgb_array"], "render_fps": 2}
_ENDINGS = np.array([ending.name.lower() for ending in Ending], object)


def observation_box(copies: int = 1) -> spaces.Box[np.float32]:
    high = np.where(SCALES == FLAG, 1, LARGEST / SCALES).astype(np.float32)
    low = np.where(SIGNED, -high, 0).astype(np.float32)
    return spaces.Box(np.tile(low, copies), np.tile(high, copies))


def mask_box() -> spaces.Box:
    return spaces.Box(0, 1, (ACTION_COUNT,), np.int8)


def ending_info(ending: Any, winner: Any, rounds: Any) -> dict[str, Any]:
    """Of one battle, or of arrays of them."""
    return {"ending": _ENDINGS[ending], "winner": winner, "rounds": rounds}


class OneBattleEnv:
    """The part of an environment that keeps one battle after another."""

    metadata: dict[str, Any]

    def __init__(self, scenario: ScenarioLike, render_mode: str | None, strict: bool) -> None:
        if render_mode not in (None, *RENDERING["render_modes"]):
            raise SkyenvError(
                f"render_mode must be None, 'ansi', 'human' or 'rgb_array', not {render_mode!r:.80}"
            )
        self.scenario = load_scenario(scenario)
        self.render_mode = render_mode
        self.strict = strict
        self._battle: Battle | None = None
        self._window = Window()
        self._events_told = 0

    @property
    def battle(self) -> Battle:
        """The battle under way. It is the referee's, with nothing hidden."""
        if self._battle is None:
            raise SkyenvError("call reset() before anything else")
        return self._battle

    def render(self, side: int | None = None) -> Any:
        """The battle in words or as a picture, for the referee or as one side sees it."""
        if self.render_mode == "ansi":
            return self.battle.tell(side)
        if self.render_mode == "rgb_array":
            return np.array(picture(self.battle.draw(side)))
        if self.render_mode == "human":
            self._window.show(picture(self.battle.draw(side)), self.metadata["render_fps"])
        return None

    def close(self) -> None:
        self._window.close()

    def _begin(self, seed: int | None) -> None:
        last = self._battle
        if seed is None and last is not None:
            seed = next_seed(last.seed)
        if last is not None and last.source is self.scenario:
            last.restart(seed)
        else:
            self._battle = Battle(self.scenario, seed, events=self.render_mode is not None)
            self.scenario = self._battle.source
        self._events_told = 0
        self._narrate()

    def _narrate(self) -> None:
        """A sealed pick changes nothing that can be seen, and so takes no frame."""
        if self.render_mode == "human" and len(events := self.battle.events()) > self._events_told:
            print(*tell(events, self.battle.names, self._events_told), sep="\n")
            self._events_told = len(events)
            self.render()

    def _ending_info(self) -> dict[str, Any]:
        battle = self.battle
        winner = NOBODY if battle.winner is None else battle.winner
        return ending_info(battle.ending, winner, battle.round)
