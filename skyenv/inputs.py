"""Checks on what callers pass, made before anything reaches a kernel."""

import operator
import secrets
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from skyenv.engine import sampling
from skyenv.errors import IllegalOrderError, SkyenvError
from skyenv.terms import ACTION_COUNT, Action

SEED_LIMIT = 2**64


def whole_number(value: Any, name: str, least: int, most: int) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        number = None
    if number is None or isinstance(value, bool) or not least <= number <= most:
        raise SkyenvError(
            f"{name} must be a whole number from {least} to {most}, not {value!r:.80}"
        )
    return number


def check_side(side: Any) -> int:
    return side if type(side) is int and 0 <= side <= 1 else whole_number(side, "a side", 0, 1)


def check_sides(sides: ArrayLike, rows: int) -> NDArray[np.int64]:
    """A side for each row, from one for all or one for each."""
    array = np.asarray(sides)
    if array.ndim == 0:
        return np.full(rows, check_side(array.item()))
    if array.shape != (rows,) or (rows and (array.dtype.kind not in "iu" or (array >> 1).any())):
        raise SkyenvError(f"sides must be 0 or 1, or a list of {rows} of them")
    return for_kernels(array)


def check_seed(seed: Any) -> int:
    """The seed, or a fresh one for None."""
    if seed is None:
        return secrets.randbelow(SEED_LIMIT)
    return whole_number(seed, "a seed", 0, SEED_LIMIT - 1)


def check_action(action: Any) -> int:
    """A plain `int`, which kernels take many times faster than an `Action`."""
    if type(action) is int and 0 <= action < ACTION_COUNT:
        return action
    try:
        number = operator.index(action)
    except TypeError:
        raise outside_the_space(action) from None
    if not 0 <= number < ACTION_COUNT or isinstance(action, bool):
        raise outside_the_space(action)
    return number


def outside_the_space(action: object, where: str = "") -> IllegalOrderError:
    return IllegalOrderError(
        f"{where}action {action!r:.80} is outside the action space, "
        f"the whole numbers from 0 to {ACTION_COUNT - 1}"
    )


def masked(action: int, side: int, mask: NDArray[np.int8], where: str = "") -> IllegalOrderError:
    legal = ", ".join(Action(each).name for each in np.flatnonzero(mask).tolist())
    return IllegalOrderError(
        f"{where}{Action(action).name} is not open to side {side} now; the legal orders are {legal}"
    )


def refusal(action: int, side: int, mask: NDArray[np.int8], where: str = "") -> IllegalOrderError:
    """The error for an action that is masked, or outside the space."""
    if 0 <= action < ACTION_COUNT:
        return masked(action, side, mask, where)
    return outside_the_space(int(action), where)


def check_actions(
    actions: ArrayLike, shape: tuple[int, ...], who: str = "", arrays: ModuleType = np
) -> NDArray[np.int64]:
    """Whole numbers in the right shape. Their range is the caller's to check."""
    try:
        array = arrays.asarray(actions)
    except ValueError:
        raise IllegalOrderError(f"{who}actions must have shape {shape}, not be ragged") from None
    if array.shape != shape:
        raise IllegalOrderError(f"{who}actions must have shape {shape}, not {array.shape}")
    if array.dtype.kind not in "iu":
        raise IllegalOrderError(f"{who}actions must be whole numbers, not {array.dtype}")
    return for_kernels(array, arrays=arrays)


def check_slots(slots: ArrayLike, size: int) -> NDArray[np.int64]:
    """Slots as indices, each once, from indices or from a flag for each slot."""
    array = np.asarray(slots)
    if array.dtype.kind == "b" and array.shape == (size,):
        return np.flatnonzero(array)
    if array.ndim != 1 or (array.size and array.dtype.kind not in "iu"):
        raise SkyenvError(f"slots must be a list of indices, or {size} flags")
    indices = for_kernels(array)
    if sampling.ascend_below(indices, size):  # the usual case, at a tenth of the cost
        return indices
    ordered = np.sort(indices)
    if ordered[0] < 0 or ordered[-1] >= size:
        raise SkyenvError(f"slots must be from 0 to {size - 1}")
    if (ordered[1:] == ordered[:-1]).any():
        raise SkyenvError("slots must not repeat")
    return indices


def for_kernels(
    values: ArrayLike, dtype: type[np.generic] = np.int64, arrays: ModuleType = np
) -> NDArray[Any]:
    """One layout, since each other would compile the kernel again."""
    array: NDArray[Any] = arrays.asarray(values, dtype, order="C")
    return array if arrays is not np or array.flags.carray else array.copy()
