"""What strong play does at each range and in each round, and one battle that is typical of it."""

import numpy as np

from skyagents.arena.games import Integers
from skyagents.lab.measuring.fighting import Fought
from skyenv.captain import Actions
from skyenv.engine.seeds import Seeds
from skyenv.terms import ACTION_COUNT, SIGHT

KEPT = 200
"""Battles whose orders are kept, to choose the typical one from."""


class Logbook:
    def __init__(self, rounds: int) -> None:
        self.by_range = np.zeros((SIGHT + 2, 2, ACTION_COUNT), np.int64)
        self.by_round = np.zeros((rounds, 2, ACTION_COUNT), np.int64)
        self.ranges = np.zeros((rounds, SIGHT + 2), np.int64)
        """The battles that began each round at each range."""
        self._steps: list[tuple[Integers, Actions]] = []
        self._round_of = np.zeros(0, np.int64)

    def open(self, games: int) -> None:
        self._steps, self._round_of = [], np.zeros(games, np.int64)

    def note(self, slots: Integers, actions: Actions, ranges: Integers, rounds: Integers) -> None:
        sides, begun = np.arange(2), rounds > self._round_of[slots]
        np.add.at(self.by_range, (ranges[:, None], sides, actions), 1)
        np.add.at(self.by_round, (rounds[:, None] - 1, sides, actions), 1)
        np.add.at(self.ranges, (rounds[begun] - 1, ranges[begun]), 1)
        self._round_of[slots] = rounds
        self._steps.append((slots[slots < KEPT], actions[slots < KEPT]))

    def typical(self, fought: Fought, seeds: Seeds) -> dict[str, np.ndarray]:
        """Of the battles with the commonest ending and winner, one of middling length."""
        ways = (3 * fought.finishes + fought.winners + 1)[:KEPT]
        alike = np.flatnonzero(ways == np.bincount(ways).argmax())
        game = alike[np.argsort(fought.rounds[alike], kind="stable")[len(alike) // 2]]
        orders = np.concatenate([actions[slots == game] for slots, actions in self._steps])
        return {"typical_seed": seeds[game], "typical_orders": orders}
