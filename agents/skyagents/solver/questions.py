"""The questions that a side can be asked in some stages, and what it sees with each."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from skyagents.solver.graph import pick_counts
from skyagents.solver.pool import Integers
from skyagents.solver.stages import Stages, is_whole, starts_of
from skyagents.solver.states import States, unpack, with_part
from skyenv.captain import Masks, Observations
from skyenv.engine.features import FEATURE_COUNT
from skyenv.engine.jit import kernel
from skyenv.engine.masks import write_mask
from skyenv.engine.observation import observe
from skyenv.terms import ACTION_COUNT

_PICKS = 1 << 14  # in a batch, so that a network's layers stay in the processor's cache


class Questions(NamedTuple):
    """Those of a run of stages, by stage and then in the order of the menu."""

    side: int
    first: int
    end: int
    keys: Integers
    """The state in which each is asked, before the enemy's picks."""


def questions_of(stages: Stages, side: int) -> Iterator[Questions]:
    starts, first = starts_of(pick_counts(stages, side)), 0
    while first < len(stages.keys):
        end = int(np.searchsorted(starts, starts[first] + _PICKS, "right")) - 1
        keys = np.empty(_PICKS, np.int64)
        yield Questions(side, first, end, keys[: _list(stages, side, first, end, keys)])
        first = end


@kernel
def _list(stages: Stages, side: int, first: int, end: int, keys: Integers) -> int:
    count = 0
    for stage in range(first, end):
        menu = stages.menus[stage, side]
        for pick in range(stages.pick_starts[menu], stages.pick_starts[menu + 1]):
            if not is_whole(stages, pick):
                keys[count] = with_part(stages.keys[stage], side, stages.ships[pick])
                count += 1
    return count


def look(states: States, asked: Questions) -> tuple[Observations, Masks]:
    observations = np.empty((len(asked.keys), FEATURE_COUNT), np.float32)
    masks = np.empty((len(asked.keys), ACTION_COUNT), np.int8)
    _look(states, asked.keys, asked.side, observations, masks)
    return observations, masks


@kernel
def _look(
    states: States, keys: Integers, side: int, observations: Observations, masks: Masks
) -> None:
    for row in range(len(keys)):
        battle = unpack(states, keys[row])
        observe(battle, side, observations[row])
        write_mask(battle.ships[side], masks[row])
