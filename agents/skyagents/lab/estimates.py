"""Figures pooled over independent adaptations, and the claims that they support."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import special, stats

from skyagents.matrix_games import Reals

FALSE_CLAIMS = 0.05
"""Of the claims in one family, the share that is expected to be false is at most this."""
SHARED_ERROR = 0.005
"""In a score, from faults that all adaptations share. It was measured where the truth is known."""
UNSURE = "too close to tell"


class Estimate(NamedTuple):
    value: float
    ci95: tuple[float, float]


@dataclass(frozen=True)
class Pooled:
    """An array of figures. The first axis of both fields is the adaptation.

    The spread of the adaptations' means holds both their own differences and the dice. A few means
    can agree by luck, so no interval is let be narrower than the dice alone would make it.
    """

    means: Reals
    variances: Reals
    """Of each mean, from the dice."""
    shared_error: float = 0

    @classmethod
    def of(cls, parts: Sequence[dict[str, np.ndarray]], figure: str) -> Self:
        return cls(*np.stack([part[figure] for part in parts], axis=1))

    @classmethod
    def scores(cls, parts: Sequence[dict[str, np.ndarray]], figure: str = "score") -> Self:
        return replace(cls.of(parts, figure), shared_error=SHARED_ERROR)

    @classmethod
    def ratio(cls, amounts: Reals, counts: Reals) -> Self:
        """All the amounts over all the counts, though some adaptation may have counted none."""
        usual = np.maximum(counts.mean(axis=0), 1 / len(counts))
        ratio = amounts.mean(axis=0) / usual
        means = ratio + (amounts - ratio * counts) / usual
        return cls(means, np.broadcast_to(1 / usual**2, means.shape))

    def __getitem__(self, index: Any) -> Self:
        index = (slice(None), *np.index_exp[index])
        return replace(self, means=self.means[index], variances=self.variances[index])

    def __mul__(self, factor: float | NDArray[Any]) -> Self:
        return replace(
            self, means=self.means * factor, variances=self.variances * np.square(factor)
        )

    def __sub__(self, other: Self) -> Self:
        return replace(
            self, means=self.means - other.means, variances=self.variances + other.variances
        )

    def for_side(self, side: int) -> Self:
        """A side's scores, from side 0's."""
        return replace(self, means=1 - self.means) if side else self

    @property
    def mean(self) -> Reals:
        return np.asarray(self.means.mean(axis=0))

    def estimate(self, least: float = 0, most: float = 1) -> Estimate:
        """Of a single figure, which cannot lie outside the bounds."""
        between, dice = self._errors
        reach = max(
            special.stdtrit(len(self.means) - 1, 0.975) * between, special.ndtri(0.975) * dice
        )
        low, value, high = np.clip(self.mean + reach * np.array([-1, 0, 1]), least, most).tolist()
        return Estimate(value, (low, high))

    def redrawn(self, count: int) -> Reals:
        """Other means that the figures might have had, always the same ones."""
        noise = np.random.default_rng(0).standard_t(len(self.means) - 1, (count, *self.mean.shape))
        return self.mean + noise * np.maximum(*self._errors)

    def doubt_above(self, bound: float) -> Reals:
        """The p-value of the claim that each figure is above the bound."""
        between, dice = self._errors
        excess = self.mean - bound
        by_spread = stats.t.sf(excess / np.maximum(between, 1e-12), len(self.means) - 1)
        return np.asarray(np.maximum(by_spread, stats.norm.sf(excess / dice)))

    def is_within(self, bound: float) -> NDArray[np.bool_]:
        """Which figures are shown to be nearer to 0 than the bound."""
        return upheld(np.maximum(self.doubt_below(bound), self.doubt_above(-bound)))

    def doubt_below(self, bound: float) -> Reals:
        return (self * -1).doubt_above(-bound)

    def differs_from(self, bound: float) -> NDArray[np.bool_]:
        return upheld(2 * np.minimum(self.doubt_above(bound), self.doubt_below(bound)))

    @property
    def _errors(self) -> tuple[Reals, Reals]:
        count = len(self.means)
        between = self.means.std(axis=0, ddof=1) / np.sqrt(count)
        dice = np.sqrt(self.variances.sum(axis=0)) / count
        return np.hypot(between, self.shared_error), np.hypot(dice, self.shared_error)


def upheld(doubts: Reals) -> NDArray[np.bool_]:
    """Which of a family of claims stand, by Benjamini and Hochberg's method."""
    adjusted = stats.false_discovery_control(doubts.clip(max=1).reshape(-1))
    return np.asarray(adjusted <= FALSE_CLAIMS).reshape(doubts.shape)
