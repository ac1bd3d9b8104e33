"""What follows from a seed, for Python callers."""

import numpy as np
from numpy.typing import NDArray

from skyenv.engine.jit import kernel
from skyenv.engine.records import Records, blank
from skyenv.engine.state import BattleState
from skyenv.engine.streams import (
    DICE,
    NEXT_BATTLE,
    SEAT,
    SLOTS,
    branch,
    draw,
    draw_variant,
    throw_die,
)

Seeds = NDArray[np.uint64]


def spread_seed(seed: int, count: int, start: int = 0) -> Seeds:
    """A seed for each of `count` battles numbered from `start`. Seeds 0 and 1 share none."""
    root = _branches(np.array([seed], np.uint64), np.full(1, SLOTS))
    return _branches(root.repeat(count), np.arange(start, start + count))


def next_seed(seed: int) -> int:
    """The seed of the battle that follows this one in an environment."""
    return int(_branch(np.uint64(seed), NEXT_BATTLE))


def draw_seats(seeds: Seeds) -> NDArray[np.int64]:
    """A fair draw of side 0 or 1 for each battle."""
    return (_branches(seeds, np.full(len(seeds), SEAT)) % 2).astype(np.int64)


def draw_variants(seeds: Seeds, bounds: NDArray[np.float64]) -> NDArray[np.int64]:
    """The variant of a deck that each battle draws."""
    variants = np.empty(len(seeds), np.int64)
    _draw_variants(seeds, bounds, variants)
    return variants


def dice_of(seed: int, earlier: int, faces: list[int]) -> list[int]:
    """What a battle's dice with these faces showed, after so many earlier ones."""
    dice = np.array(faces, np.int64)
    _throw_again(blank(BattleState), np.uint64(seed), earlier, dice)
    return list(dice.tolist())


@kernel
def _throw_again(scratch: Records, seed: np.uint64, earlier: int, dice: NDArray[np.int64]) -> None:
    battle = scratch[0]
    battle.stream = branch(seed, DICE)
    for _ in range(earlier):
        draw(battle)
    for die in range(len(dice)):
        dice[die] = throw_die(battle, dice[die])


@kernel
def _draw_variants(seeds: Seeds, bounds: NDArray[np.float64], variants: NDArray[np.int64]) -> None:
    for row in range(len(seeds)):
        variants[row] = draw_variant(seeds[row], bounds)


@kernel
def _branch(seed: np.uint64, index: int) -> np.uint64:
    return branch(seed, index)


def _branches(seeds: Seeds, indices: NDArray[np.int64]) -> Seeds:
    branches = np.array(seeds, np.uint64)
    _branch_in_place(branches, indices)
    return branches


@kernel
def _branch_in_place(seeds: Seeds, indices: NDArray[np.int64]) -> None:
    for row in range(len(seeds)):
        seeds[row] = branch(seeds[row], indices[row])
