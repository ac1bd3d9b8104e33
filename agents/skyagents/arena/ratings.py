"""Bradley-Terry ratings, on Elo's scale, from the scores of a round robin."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import root
from scipy.sparse.csgraph import connected_components
from scipy.special import expit, ndtri

from skyagents.matrix_games import Reals

ELO = 400 / np.log(10)
PADDING = 4
"""Imagined games for each captain, half won and half lost, shared among its opponents."""


class Ratings(NamedTuple):
    points: Reals
    """Their mean is 0."""
    reaches: Reals
    """Half of each one's 95% interval."""


def rate(scores: Reals, variances: Reals, games: int) -> Ratings:
    """From each row's mean score against each column, and the variance of its games' scores.

    A draw or a strike counts as the part of a win that it pays. The padding keeps every rating
    finite. Intervals come from the games' own variance (a sandwich estimate), since Bernoulli's
    would be too wide where many are drawn.
    """
    count = len(scores)
    rivals = 1 - np.eye(count)
    imagined = PADDING / (count - 1)
    played = games + imagined
    padded = (games * scores + imagined / 2) / played
    squares = (games * (variances + scores**2) + imagined / 2) / played
    noise = rivals * (squares - padded**2) / (played - 1)

    def surplus(strengths: Reals) -> tuple[Reals, Reals]:
        """The likelihood's gradient and its slope. The sum pins the mean, which is else free."""
        expected = expit(strengths[:, None] - strengths)
        gradient = (rivals * (expected - padded)).sum(axis=1) + strengths.sum()
        return gradient, _laplacian(rivals * expected * (1 - expected)) + 1

    fit = root(surplus, np.zeros(count), jac=True, method="lm")
    if not fit.success:
        raise ArithmeticError(f"the ratings could not be fitted: {fit.message}")
    bread = np.linalg.inv(surplus(fit.x)[1])
    errors = np.sqrt(np.diag(bread @ _laplacian(noise) @ bread))
    return Ratings(ELO * fit.x, ELO * ndtri(0.975) * errors)


def _laplacian(weights: Reals) -> Reals:
    matrix: Reals = np.diag(weights.sum(axis=1)) - weights
    return matrix


def tiers(scores: Reals) -> list[list[int]]:
    """The captains in groups, best first, of which none took anything from an earlier group.

    The games put no upper limit on the gap between two groups: only the padding does.
    """
    count, groups = connected_components(scores > 0, connection="strong")
    members = [np.flatnonzero(groups == group).tolist() for group in range(count)]
    return sorted(members, key=lambda group: -scores[group].mean())
