"""Masks of legal orders. Every decision passes through here, so flags move eight at a time."""

import numpy as np
from numpy.typing import NDArray

from skyenv.engine.jit import jit
from skyenv.engine.orders import legal_orders
from skyenv.engine.state import ShipState
from skyenv.terms import ACTION_COUNT

_OCTETS = (*range(0, ACTION_COUNT - 8, 8), ACTION_COUNT - 8)  # the last two may overlap
_FLAGS_OF_BYTE = (np.arange(256)[:, None] >> np.arange(8) & 1).astype(np.int8)
# Unsigned, since products overflow. A word times `_ONES` has in each byte the sum up to that one.
_ONES, _LOWS, _HIGHS = (np.uint64(byte * 0x0101010101010101) for byte in (1, 127, 128))
_0, _7, _56 = map(np.uint64, (0, 7, 56))


@jit
def write_mask(ship: ShipState, mask: NDArray[np.int8]) -> None:
    legal = legal_orders(ship)
    for start in _OCTETS:
        for n in range(8):
            mask[start + n] = _FLAGS_OF_BYTE[legal >> start & 255, n]


@jit
def any_order(mask: NDArray[np.int8], luck: float) -> int:
    """A legal order, each as likely as the others, by a number in [0, 1). `WAIT` if none is."""
    flags = _0
    for start in range(0, ACTION_COUNT, 8):
        flags += _octet(mask, start)
    count = _sum_of_bytes(flags)
    # The order is the number of places up to which no more than `passed_over` are legal.
    passed_over, so_far, places = np.uint64(luck * count) * _ONES, _0, _0
    for start in range(0, ACTION_COUNT, 8):
        so_far = (_octet(mask, start) + (so_far >> _56)) * _ONES
        places += ((passed_over | _HIGHS) - so_far) >> _7 & _ONES
    return _sum_of_bytes(places) if count else 0


@jit
def _octet(mask: NDArray[np.int8], start: int) -> np.uint64:
    """Eight flags as the bytes of a word: 1 for any that is not 0."""
    word = _0
    for n in range(min(8, ACTION_COUNT - start)):
        word |= np.uint64(np.uint8(mask[start + n])) << np.uint64(8 * n)
    return ((word & _LOWS) + _LOWS | word) >> _7 & _ONES


@jit
def _sum_of_bytes(word: np.uint64) -> int:
    return int(np.int64(word * _ONES >> _56))
