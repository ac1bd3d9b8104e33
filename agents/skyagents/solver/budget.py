"""How large a battle may be. The limits are counts, so every machine refuses the same battles."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from skyagents.solver.pool import Pool

MOST_STATES = 3_000_000
MOST_RUNS = 250_000_000  # of one step of the engine; these take the time
MOST_LINKS = 70_000_000  # from a state to a next one; these take the memory
MOST_PICKS = 2_000  # in all the orders of one side in one stage
MOST_DICE = 250  # in one roll
MOST_PART_WORDS = 60_000_000

_SHRINK = (
    "Shrink it with fewer rounds, more maneuvers and aims in each side's forbid, "
    "or fewer weapons, hands and points of ST"
)


class TooLargeError(Exception):
    """Says what there is too much of, and what to shrink."""


class Budget:
    """Gives up as soon as a limit is in sight, which is long before it is reached."""

    def __init__(self, parts: Pool) -> None:
        self._parts = parts
        self._limits = np.array([MOST_STATES, MOST_RUNS, MOST_LINKS])
        self._spent = self._before_round = np.zeros(3)
        self._rounds_left = self._weight = 1

    def enter_round(self, rounds_left: int) -> None:
        """`rounds_left` counts this one."""
        if rounds_left != self._rounds_left:
            self._rounds_left, self._before_round = rounds_left, self._spent

    def spend(self, states: int = 0, runs: int = 0, links: int = 0) -> None:
        self._spent = self._spent + self._weight * np.array([states, runs, links])
        # Ships can leave things as they are, so later rounds hold about all that this one does.
        foreseen = self._before_round + (self._spent - self._before_round) * self._rounds_left
        too_many_states, *others = foreseen > self._limits
        if too_many_states:
            raise TooLargeError(f"it would have over {MOST_STATES:,} states. {_SHRINK}")
        if any(others) or self._parts.full[0]:
            raise TooLargeError(f"its dice and orders can fall in too many ways. {_SHRINK}")

    @contextmanager
    def trial(self, one_in: int) -> Iterator[None]:
        """For work on a sample, to learn whether the whole would fit. It is not charged."""
        spent, self._weight = self._spent, one_in
        yield
        self._spent, self._weight = spent, 1
