"""Hashes by which a captain knows where it is: from its observation, or from its whole view."""

import numpy as np
from numpy.typing import NDArray

from skyagents.solver.pool import Integers, mixed
from skyagents.solver.questions import Questions
from skyagents.solver.states import States, tidy, unpack, withdraw_orders
from skyenv.captain import Masks, Observations
from skyenv.engine.features import FEATURE_COUNT, SCALES
from skyenv.engine.jit import jit, kernel
from skyenv.engine.records import Records, words
from skyenv.engine.state import BattleState
from skyenv.errors import SkyenvError
from skyenv.inputs import for_kernels
from skyenv.terms import ACTION_COUNT, Action

Marks = NDArray[np.uint64]


def marks_of_observations(observations: Observations, masks: Masks) -> Marks:
    seen, legal = for_kernels(observations, np.float32), for_kernels(masks, np.int8)
    if seen.shape[1:] != (FEATURE_COUNT,) or legal.shape != (len(seen), ACTION_COUNT):
        raise SkyenvError(
            f"expected shapes (rows, {FEATURE_COUNT}) and (rows, {ACTION_COUNT}), "
            f"not {seen.shape} and {legal.shape}"
        )
    marks = np.empty(len(seen), np.uint64)
    _mark_observations(seen, legal, marks)
    return marks


@kernel
def _mark_observations(observations: Observations, masks: Masks, marks: Marks) -> None:
    for row in range(len(marks)):
        mark = np.uint64(0)
        for feature in range(FEATURE_COUNT):  # whole quantities, which rounding cannot disturb
            mark = mixed(mark, int(np.rint(observations[row, feature] * SCALES[feature])))
        for action in range(ACTION_COUNT):
            mark = mixed(mark, masks[row, action])
        marks[row] = mark


def marks_of_views(seen: Records, sides: Integers) -> Marks:
    """It writes on `seen`."""
    marks = np.empty(len(seen), np.uint64)
    _mark_views(seen, words(seen), for_kernels(sides), marks)
    return marks


@kernel
def _mark_views(battles: Records, rows: Integers, sides: Integers, marks: Marks) -> None:
    for row in range(len(marks)):
        marks[row] = _mark(battles[row], rows[row], sides[row])


def marks_of_questions(states: States, asked: Questions) -> Marks:
    """What `marks_of_views` gives when these questions are asked in a real battle."""
    marks = np.empty(len(asked.keys), np.uint64)
    _mark_questions(states, asked.keys, asked.side, marks)
    return marks


@kernel
def _mark_questions(states: States, keys: Integers, side: int, marks: Marks) -> None:
    for row in range(len(marks)):
        marks[row] = _mark(unpack(states, keys[row]), states.words, side)


@jit
def _mark(battle: BattleState, memory: Integers, side: int) -> np.uint64:
    """Leaves out what a view does. Before the enemy's picks, that follows from the rest."""
    tidy(battle)
    enemy = battle.ships[1 - side]
    withdraw_orders(enemy)
    for k in range(enemy.weapon_count):
        enemy.weapons[k].aim, enemy.weapons[k].hands = Action.WAIT, 0
    mark = mixed(np.uint64(0), side)
    for word in range(len(memory)):
        if memory[word] != 0:
            mark = mixed(mixed(mark, word), memory[word])
    return mark
