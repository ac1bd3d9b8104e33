"""The chance of each whole number."""

import functools
from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate
from typing import Self

import numpy as np

_ROUNDING = 1e-12


class Spread(dict[int, float]):
    """Each amount that can come up, from the least, with its chance."""

    @classmethod
    def of(cls, weighed: Iterable[tuple[int, float]]) -> Self:
        """From amounts with weights, which are scaled to sum to 1."""
        sums: dict[int, float] = defaultdict(float)
        for amount, weight in weighed:
            sums[int(amount)] += weight
        whole = sum(sums.values())
        return cls((amount, sums[amount] / whole) for amount in sorted(sums))

    @property
    def mean(self) -> float:
        return sum(amount * chance for amount, chance in self.items())

    def quantile(self, share: float) -> int:
        """The least amount that at least this share of results do not pass."""
        passed = zip(self, accumulate(self.values()), strict=True)
        return next((amount for amount, sum_ in passed if sum_ >= share - _ROUNDING), 0)

    def at_least(self, least: int) -> float:
        return sum(chance for amount, chance in self.items() if amount >= least)


@functools.lru_cache(maxsize=256)
def totals_of(dice: int, faces: int) -> tuple[tuple[int, float], ...]:
    """Each total of some dice, and its chance."""
    chances = functools.reduce(np.convolve, [np.full(faces, 1 / faces)] * dice)
    return tuple(enumerate(chances.tolist(), start=dice))
