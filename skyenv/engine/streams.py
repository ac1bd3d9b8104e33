"""Random streams: SplitMix64, and the independent streams that one seed gives."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from skyenv.engine.jit import jit
from skyenv.engine.state import BattleState

# Numba makes a sum of a uint64 and a plain number signed, so each constant has its type.
_GAMMA = np.uint64(0x9E3779B97F4A7C15)
_FIRST = np.uint64(0xBF58476D1CE4E5B9)
_SECOND = np.uint64(0x94D049BB133111EB)
_11, _27, _30, _31, _32 = (np.uint64(shift) for shift in (11, 27, 30, 31, 32))

# The branches of a battle's seed. Side s draws from CAPTAINS + s.
DICE, NEXT_BATTLE, SEAT, SLOTS, CAPTAINS, _, VARIANT = range(7)


class Streamed(Protocol):
    """A record with dice of its own."""

    stream: np.uint64


@jit
def mix(state: np.uint64) -> np.uint64:
    state = (state ^ (state >> _30)) * _FIRST
    state = (state ^ (state >> _27)) * _SECOND
    return state ^ (state >> _31)


@jit
def branch(seed: np.uint64, index: int) -> np.uint64:
    """A seed of its own for each index. Neighbouring seeds share no branches."""
    return mix(mix(seed) + _GAMMA * np.uint64(index + 1))


@jit
def draw(owner: Streamed) -> np.uint64:
    owner.stream += _GAMMA
    return mix(owner.stream)


@jit
def throw_die(owner: Streamed, faces: int) -> int:
    return 1 + int(np.int64(((draw(owner) >> _32) * np.uint64(faces)) >> _32))


@jit
def luck(battle: BattleState, side: int) -> float:
    """A number in [0, 1) for that captain's next decision. It takes nothing from the dice."""
    return fraction(branch(branch(battle.seed, CAPTAINS + side), battle.ships[side].decisions))


@jit
def draw_variant(seed: np.uint64, bounds: NDArray[np.float64]) -> int:
    """The variant that a seed draws. Each bound is the chance of that one or an earlier."""
    drawn, low, high = fraction(branch(seed, VARIANT)), 0, len(bounds) - 1
    while low < high:  # a GPU has no searchsorted
        middle = (low + high) // 2
        low, high = (middle + 1, high) if bounds[middle] <= drawn else (low, middle)
    return low


@jit
def fraction(bits: np.uint64) -> float:
    """Random bits as a number in [0, 1)."""
    return float(np.int64(bits >> _11)) / 2.0**53
