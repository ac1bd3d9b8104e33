"""A set of legal orders, as the bits of a number and as a mask.

Every decision passes through here, so flags are moved eight at a time and nothing branches.
"""

import numpy as np
from numpy.typing import NDArray

from skyenv.engine.jit import jit
from skyenv.engine.orders import legal_orders
from skyenv.engine.state import ShipState
from skyenv.terms import ACTION_COUNT

_OCTETS = (*range(0, ACTION_COUNT - 8, 8), ACTION_COUNT - 8)  # the last two may overlap
_FLAGS_OF_BYTE = (np.arange(256)[:, None] >> np.arange(8) & 1).astype(np.int8)
_COUNT_OF_BYTE = _FLAGS_OF_BYTE.sum(axis=1, dtype=np.uint8)
_PLACE_IN_BYTE = (_FLAGS_OF_BYTE.cumsum(axis=1)[..., None] <= np.arange(-1, 9)).sum(1, np.uint8)
"""[byte, n + 1] How many places come before the flag that has n flags before it."""
_LOW_BITS = 0x0101010101010101
# Moves the low bit of each byte into the top byte. Unsigned, since the product overflows.
_GATHER, _TOP_BYTE = np.uint64(0x0102040810204080), np.uint64(56)


@jit
def write_mask(ship: ShipState, mask: NDArray[np.int8]) -> None:
    legal = legal_orders(ship)
    for start in _OCTETS:
        for n in range(8):
            mask[start + n] = _FLAGS_OF_BYTE[legal >> start & 255, n]


@jit
def legal_in(mask: NDArray[np.int8]) -> int:
    """Any flag that is not 0 counts."""
    legal = 0
    for start in range(0, ACTION_COUNT, 8):
        flags = 0
        for n in range(min(8, ACTION_COUNT - start)):
            flags |= np.int64(np.uint8(mask[start + n])) << 8 * n
        for shift in (4, 2, 1):
            flags |= flags >> shift
        legal |= int(np.int64(np.uint64(flags & _LOW_BITS) * _GATHER >> _TOP_BYTE)) << start
    return legal


@jit
def any_order(legal: int, luck: float) -> int:
    """One of the orders, each as likely as the others, by a number in [0, 1)."""
    count = 0
    for start in range(0, ACTION_COUNT, 8):
        count += int(_COUNT_OF_BYTE[legal >> start & 255])
    return nth_order(legal, int(luck * count))


@jit
def nth_order(legal: int, n: int) -> int:
    """The order that has `n` before it; `WAIT` if there is none."""
    order = 0
    for start in range(0, ACTION_COUNT, 8):
        byte = legal >> start & 255
        order += int(_PLACE_IN_BYTE[byte, max(-1, min(n, 8)) + 1])
        n -= int(_COUNT_OF_BYTE[byte])
    return order if legal else 0
