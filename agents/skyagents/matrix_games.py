"""Equilibria of zero-sum matrix games, by linear programming."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import linprog

Reals = NDArray[np.float64]


class Equilibrium(NamedTuple):
    value: float
    """The row player's, who wants it high."""
    rows: Reals
    """The chance of each row."""
    columns: Reals


def equilibria(games: Sequence[Reals]) -> list[Equilibrium]:
    """Solve the games as one program, since calling HiGHS costs more than a small game does."""
    # With every payoff above 0, the least x with x @ payoffs >= 1 is a mixture over the value.
    floors = [game.min() - 1 for game in games]
    blocks = [(floor - game).T for game, floor in zip(games, floors, strict=True)]
    limits = sparse.block_diag(blocks, format="csc")
    solved = linprog(np.ones(limits.shape[1]), limits, -np.ones(limits.shape[0]), method="highs-ds")
    if not solved.success:
        raise ArithmeticError(f"a matrix game could not be solved: {solved.message}")
    ends = np.cumsum([game.shape for game in games], axis=0)[:-1]
    rows = np.split(solved.x.clip(min=0), ends[:, 0])
    columns = np.split((-solved.ineqlin.marginals).clip(min=0), ends[:, 1])
    return [
        Equilibrium(float(1 / row.sum() + floor), row / row.sum(), column / column.sum())
        for row, column, floor in zip(rows, columns, floors, strict=True)
    ]
