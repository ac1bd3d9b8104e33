"""The games of a study: each of its scenarios, under each of its bans."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from skyagents.arena.games import Integers
from skyenv import Action, BattleBatch, Deck, Scenario
from skyenv.captain import Observations
from skyenv.sheets.deck import variants_of
from skyenv.terms import ACTION_COUNT

FREE = 0
"""The first trial of a scenario bans nothing."""


class Ban(NamedTuple):
    side: int
    order: Action


@dataclass(frozen=True)
class Trials:
    scenarios: tuple[Scenario | Deck, ...]
    bans: tuple[Ban, ...] = ()

    def __len__(self) -> int:
        return len(self.scenarios) * self.per_scenario

    @property
    def per_scenario(self) -> int:
        return 1 + len(self.bans)

    def of(self, ban: Ban) -> int:
        """The first scenario's trial for a ban. One that would change nothing has none."""
        return 1 + self.bans.index(ban) if ban in self.bans else FREE

    @cached_property
    def forbidden(self) -> NDArray[np.bool_]:
        """[trial, side, action]"""
        flags = np.zeros((self.per_scenario, 2, ACTION_COUNT), np.bool_)
        for ban in self.bans:
            flags[self.of(ban), ban.side, ban.order] = True
        return np.tile(flags, (len(self.scenarios), 1, 1))

    def set_scenarios(self, batch: BattleBatch, trial_of_slot: Integers) -> None:
        """For a batch that was made with the first scenario."""
        for number, scenario in enumerate(self.scenarios[1:], 1):
            if (slots := trial_of_slot // self.per_scenario == number).any():
                batch.set_scenario(scenario, slots=slots)

    @cached_property
    def marks(self) -> Integers:
        """[trial, side] Two hunters may look alike, and each must be told whose ban it is."""
        variants = [variant for each in self.scenarios for variant in variants_of(each)]
        if self.bans and any(each.sides[0].role == each.sides[1].role for each in variants):
            return np.arange(2 * len(self)).reshape(-1, 2)
        return np.arange(len(self)).repeat(2).reshape(-1, 2)

    def marked(self, observations: Observations, marks: Integers, loudness: float) -> Observations:
        """With a further feature for each mark, since no observation shows rules or bans."""
        features = observations.shape[1]
        wider = np.zeros((len(marks), features + self.marks.max() + 1), np.float32)
        wider[:, :features] = observations
        wider[np.arange(len(marks)), features + marks] = loudness
        return wider
