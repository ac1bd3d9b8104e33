"""Scores and their intervals."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit


def score_of(rewards: NDArray[np.floating]) -> float:
    return float(rewards.mean(dtype=np.float64) + 1) / 2


def interval_of(rewards: NDArray[np.floating]) -> tuple[float, float]:
    """A 95% interval for the score of independent games.

    It is Student's, after adding two wins and two losses as Agresti and Coull do, so it keeps a
    width when every game ends alike.
    """
    padded = np.concatenate([rewards, [1, 1, -1, -1]])
    error = padded.std(ddof=1) / 2 / np.sqrt(len(padded))
    centre, reach = score_of(padded), float(stdtrit(len(padded) - 1, 0.975) * error)
    return max(0.0, centre - reach), min(1.0, centre + reach)


Estimate = tuple[float, tuple[float, float]]


def mean_of_two(first: Estimate, second: Estimate) -> Estimate:
    """The mean of two independent scores, with its interval by Zou and Donner's method."""
    scores, intervals = map(np.array, zip(first, second, strict=True))
    below, above = np.hypot(*(intervals - scores[:, None])) / 2
    mean = scores.mean()
    return float(mean), (float(mean - below), float(mean + above))
