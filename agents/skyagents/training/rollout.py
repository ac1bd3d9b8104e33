"""A learner's decisions, each linked to the next one of its seat, so that no `WAIT` is stored."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import torch
from numpy.typing import NDArray
from sb3_contrib.common.maskable.buffers import MaskableRolloutBufferSamples

from skyagents.arena.games import Integers
from skyenv.batch import Flags, Rewards
from skyenv.terms import ACTION_COUNT

Reals = NDArray[np.float32]

LAST = 0
"""A row of zeros, which follows each seat's last decision of a battle."""


class Rollout:
    """Serves MaskablePPO as its buffer."""

    def __init__(self, battles: int, decisions: int, inputs: int, device: str = "cpu") -> None:
        self.wanted, self._device = decisions, device
        rows = 1 + decisions + 4 * battles  # for each seat, one past `wanted` and one unsettled
        self._inputs = np.zeros((rows, inputs), np.float32)
        self._masks = np.zeros((rows, ACTION_COUNT), np.int8)
        self._orders, self._next = np.zeros((2, rows), np.int64)
        self._values, self._log_probs, self._rewards = np.zeros((3, rows), np.float32)
        self._latest = np.full(2 * battles, LAST)
        self._ends = [1]  # of the rows of each step
        self.values = self.returns = self.log_probs = np.zeros(0, np.float32)

    @property
    def is_full(self) -> bool:
        return self._ends[-1] - 1 - int(np.count_nonzero(self._latest)) >= self.wanted

    def add(self, seats: Integers, *columns: NDArray[np.generic]) -> None:
        """Take the inputs, masks, orders, values and log probabilities of one step."""
        start, end = self._ends[-1], self._ends[-1] + len(seats)
        for kept, column in zip(self._columns[:5], columns, strict=True):
            kept[start:end] = column
        self._rewards[start:end], self._next[start:end] = 0, LAST
        self._next[self._latest[seats]] = rows = np.arange(start, end)
        self._latest[seats] = rows
        self._ends.append(end)

    def pay(self, rewards: Rewards, done: Flags) -> None:
        self._rewards[self._latest] += rewards.reshape(-1)
        self._latest.reshape(-1, 2)[done] = LAST

    def settle(self, gamma: float, gae_lambda: float) -> None:
        """Work out the advantages. A seat's latest decision has none yet, and lends its value."""
        settled = np.arange(self._ends[-1]) > LAST
        settled[self._latest] = False
        self._advantages = np.zeros(len(settled), np.float32)
        for end, start in pairwise(reversed(self._ends)):
            rows, following = slice(start, end), self._next[start:end]
            ahead = self._values[following] + gae_lambda * self._advantages[following]
            surprise = self._rewards[rows] + gamma * ahead - self._values[rows]
            self._advantages[rows] = surprise * settled[rows]
        self._rows = settled.nonzero()[0][: self.wanted]
        self.values, self.log_probs = self._values[self._rows], self._log_probs[self._rows]
        self.returns = self.values + self._advantages[self._rows]

    def sift(self, count: int) -> None:
        """Keep only so many decisions to learn from: the more surprising, the more likely.

        This is priority sampling (Duffield et al., 2007). A small advantage that is kept grows to
        stand for those that are not, so every advantage is on average what it was.
        """
        if count < len(self._rows):
            advantages = self._advantages[self._rows]
            priorities = np.abs(advantages) / (1 - torch.rand(len(advantages)).numpy())
            ranked = np.argpartition(-priorities, count)
            grown = np.maximum(np.abs(advantages), priorities[ranked[count]])
            self._advantages[self._rows] = np.copysign(grown, advantages)
            self._rows = self._rows[np.sort(ranked[:count])]

    def get(self, batch_size: int) -> Iterator[MaskableRolloutBufferSamples]:
        for rows in self._rows[torch.randperm(len(self._rows)).numpy()].reshape(-1, batch_size):
            inputs, masks, orders, values, log_probs, advantages = (
                torch.as_tensor(column.take(rows, axis=0), device=self._device)
                for column in (*self._columns[:5], self._advantages)
            )
            yield MaskableRolloutBufferSamples(
                inputs, orders, values, log_probs, advantages, values + advantages, masks
            )

    def carry_over(self) -> None:
        """Keep only the decisions that are not settled."""
        seats = self._latest.nonzero()[0]
        rows = np.arange(1, 1 + len(seats))
        for column in self._columns:
            column[rows] = column[self._latest[seats]]
        self._latest[seats] = rows
        self._ends = [1, 1 + len(seats)]

    @property
    def _columns(self) -> tuple[NDArray[np.generic], ...]:
        given = self._inputs, self._masks, self._orders, self._values, self._log_probs
        return *given, self._rewards, self._next
