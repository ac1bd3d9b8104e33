"""Kernels that draw actions, and check actions and indices."""

import numpy as np
from numpy.typing import NDArray

from skyenv.engine.jit import kernel
from skyenv.engine.masks import any_order
from skyenv.engine.rows import row_kernel
from skyenv.terms import ACTION_COUNT

NONE = -1
"""As an action: none could be drawn."""


@row_kernel(least=8192)
def evenly(
    row: int, masks: NDArray[np.int8], luck: NDArray[np.float64], actions: NDArray[np.int64]
) -> None:
    actions[row] = any_order(masks[row], luck[row]) if 0 <= luck[row] < 1 else NONE


@row_kernel(least=2048)
def by_weight(
    row: int, weights: NDArray[np.float32], luck: NDArray[np.float64], actions: NDArray[np.int64]
) -> None:
    total = 0.0
    for action in range(ACTION_COUNT):
        total += float(weights[row, action])
    left = luck[row] * total
    actions[row] = NONE
    for action in range(ACTION_COUNT if 0 <= luck[row] < 1 else 0):
        if weights[row, action] > 0 and (left >= 0 or actions[row] == NONE):
            actions[row] = action
            left -= float(weights[row, action])


@kernel
def first_illegal(masks: NDArray[np.int8], actions: NDArray[np.int64]) -> int:
    for row in range(len(actions)):
        if not (0 <= actions[row] < ACTION_COUNT and masks[row, actions[row]]):
            return row
    return NONE


@kernel
def ascend_below(indices: NDArray[np.int64], bound: int) -> bool:
    """Whether the indices rise strictly, from 0 at least to under `bound`."""
    last = -1
    for index in indices:
        if index <= last:
            return False
        last = index
    return last < bound
