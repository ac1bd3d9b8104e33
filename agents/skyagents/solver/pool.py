"""Keeps rows of integers, each once, and knows them by number."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from skyenv.engine.jit import jit

Integers = NDArray[np.int64]
Reals = NDArray[np.float64]

EMPTY_ROW = 0
_MIXER, _HALF = np.uint64(0x9E3779B97F4A7C15), np.uint64(32)


class Pool(NamedTuple):
    """Kernels cannot allocate, so a pool has all its room from the start."""

    words: Integers
    starts: Integers
    """Where each row begins in `words`."""
    slots: NDArray[np.int32]
    """A hash table of the rows' numbers."""
    filled: Integers
    """How many rows it holds."""
    full: NDArray[np.bool_]
    """Set once a row has not fitted, after which the numbers given out are wrong."""


def new_pool(rows: int, words: int) -> Pool:
    slots = np.zeros(2 << rows.bit_length(), np.int32)
    starts = np.zeros(rows + 1, np.int64)
    return Pool(np.empty(words, np.int64), starts, slots, np.ones(1, np.int64), np.zeros(1, bool))


def contents(pool: Pool) -> tuple[Integers, Integers]:
    """The words and the starts that are in use."""
    starts = pool.starts[: pool.filled[0] + 1]
    return pool.words[: starts[-1]], starts


@jit
def mixed(digest: np.uint64, word: int) -> np.uint64:
    """A hash that has taken in one more word."""
    digest = (digest + np.uint64(np.int64(word)) + _HALF) * _MIXER
    return digest ^ (digest >> _HALF)


@jit
def enter(pool: Pool, row: Integers, length: int) -> int:
    """The number of `row[:length]`, which is added if it is new."""
    if length == 0:
        return EMPTY_ROW
    digest = np.uint64(0)
    for k in range(length):
        digest = mixed(digest, row[k])
    slot = int(digest >> _HALF) & (len(pool.slots) - 1)
    while pool.slots[slot] != EMPTY_ROW:
        if _holds(pool, pool.slots[slot], row, length):
            return int(pool.slots[slot])
        slot = (slot + 1) & (len(pool.slots) - 1)
    number: int = pool.filled[0]
    start = pool.starts[number]
    if number + 1 == len(pool.starts) or start + length > len(pool.words):
        pool.full[0] = True
        return EMPTY_ROW
    for k in range(length):
        pool.words[start + k] = row[k]
    pool.starts[number + 1] = start + length
    pool.slots[slot] = number
    pool.filled[0] += 1
    return number


@jit
def _holds(pool: Pool, number: int, row: Integers, length: int) -> bool:
    start = pool.starts[number]
    if pool.starts[number + 1] - start != length:
        return False
    held, unlike = pool.words[start : start + length], 0
    for k in range(length):
        unlike |= held[k] ^ row[k]
    return unlike == 0
