"""What the adapters share: spaces, infos, seeds and rendering."""

from typing import Any

import numpy as np
from gymnasium import spaces

from skyenv.battle import Battle
from skyenv.engine.features import FLAG, LARGEST, SCALES, SIGNED
from skyenv.engine.seeds import next_seed
from skyenv.engine.state import NOBODY
from skyenv.errors import SkyenvError
from skyenv.sheets.loading import ScenarioLike, load_scenario
from skyenv.terms import ACTION_COUNT, Ending

RENDER_MODES = ["ansi"]


def observation_box(copies: int = 1) -> spaces.Box:
    high = np.where(SCALES == FLAG, 1, LARGEST / SCALES).astype(np.float32)
    low = np.where(SIGNED, -high, 0).astype(np.float32)
    return spaces.Box(np.tile(low, copies), np.tile(high, copies))


def mask_box() -> spaces.Box:
    return spaces.Box(0, 1, (ACTION_COUNT,), np.int8)


def ending_info(ending: int, winner: int, rounds: int) -> dict[str, Any]:
    return {"ending": Ending(ending).name.lower(), "winner": winner, "rounds": rounds}


class OneBattleEnv:
    """The part of an environment that keeps one battle after another."""

    def __init__(self, scenario: ScenarioLike, render_mode: str | None, strict: bool) -> None:
        if render_mode not in (None, *RENDER_MODES):
            raise SkyenvError(f"render_mode must be None or 'ansi', not {render_mode!r}")
        self.scenario = load_scenario(scenario)
        self.render_mode = render_mode
        self.strict = strict
        self._battle: Battle | None = None

    @property
    def battle(self) -> Battle:
        """The battle under way. It is the referee's, with nothing hidden."""
        if self._battle is None:
            raise SkyenvError("call reset() before anything else")
        return self._battle

    def render(self, side: int | None = None) -> Any:
        """The battle so far in words, for the referee or as one side saw it."""
        return self.battle.tell(side) if self.render_mode == "ansi" else None

    def _begin(self, seed: int | None) -> None:
        if self._battle is None:
            self._battle = Battle(self.scenario, seed, events=self.render_mode is not None)
        else:
            self._battle.restart(next_seed(self._battle.seed) if seed is None else seed)

    def _ending_info(self) -> dict[str, Any]:
        battle = self.battle
        winner = NOBODY if battle.winner is None else battle.winner
        return ending_info(battle.ending, winner, battle.round)
