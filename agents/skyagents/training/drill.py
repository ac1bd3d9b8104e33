"""Battles that restart for ever, in which a learner is asked only its real decisions."""

from typing import NamedTuple

import numpy as np

from skyagents.arena.games import Integers
from skyenv import BattleBatch
from skyenv.batch import Flags, Rewards
from skyenv.captain import Actions, Masks, Observations
from skyenv.sheets.loading import ScenarioLike


class Questions(NamedTuple):
    seats: Integers
    """Twice the slot, plus the side."""
    observations: Observations
    masks: Masks


class Drill:
    """The learner commands both ships, unless a subclass gives one to somebody else."""

    def __init__(
        self, scenario: ScenarioLike, battles: int, seed: int, device: str = "cpu"
    ) -> None:
        self.batch = BattleBatch(
            scenario, battles, seed, strict=True, autoreset=False, device=device
        )
        self.commands = np.ones((battles, 2), np.bool_)
        """The seats that are the learner's."""

    def begin(self, slots: Integers) -> None:
        self.batch.begin(slots=slots)

    def ask(self) -> Questions:
        seats, seen = [], []
        for side in range(2):
            slots = (self.commands[:, side] & self.batch.asked(side)).nonzero()[0]
            seats.append(2 * slots + side)
            seen.append(self.batch.observe(side, slots=slots))
        return Questions(np.concatenate(seats), *map(np.concatenate, zip(*seen, strict=True)))

    def step(self, seats: Integers, orders: Actions) -> tuple[Rewards, Flags]:
        """What each seat is paid, and the battles that ended and have begun again."""
        actions = self._other_orders()
        actions.reshape(-1)[seats] = orders
        rewards, done = self.batch.advance(actions)
        paid = self._pay(rewards, done)
        if done.any():
            self.begin(done.nonzero()[0])
        return paid, done

    def _other_orders(self) -> Actions:
        return np.zeros((self.batch.size, 2), np.int64)

    def _pay(self, rewards: Rewards, done: Flags) -> Rewards:
        return rewards
