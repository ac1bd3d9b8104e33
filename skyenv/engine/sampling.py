"""Kernels that draw actions, and check actions and indices."""

import numpy as np
from numpy.typing import NDArray

from skyenv.engine.jit import kernel
from skyenv.terms import ACTION_COUNT

NONE = -1


@kernel
def evenly(
    legal: NDArray[np.int64],
    masks: NDArray[np.int8],
    luck: NDArray[np.float64],
    actions: NDArray[np.int64],
) -> None:
    """`legal` is room to list a row's actions in."""
    for row in range(len(actions)):
        count = 0
        for action in range(ACTION_COUNT):  # with no branch for the processor to guess at
            legal[count] = action
            count += masks[row, action] != 0
        actions[row] = legal[int(luck[row] * count)]


@kernel
def by_weight(
    weights: NDArray[np.float32], luck: NDArray[np.float64], actions: NDArray[np.int64]
) -> None:
    for row in range(len(actions)):
        total = 0.0
        for action in range(ACTION_COUNT):
            total += float(weights[row, action])
        left = luck[row] * total
        actions[row] = NONE
        for action in range(ACTION_COUNT):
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
