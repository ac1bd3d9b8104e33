"""Runs one step of the engine on each tape of dice that can give another state."""

import functools
import itertools
from typing import NamedTuple

import numpy as np

from skyagents.solver.budget import MOST_DICE, Budget, TooLargeError
from skyagents.solver.pool import Integers, Reals
from skyagents.solver.states import States, pack, unpack
from skyenv.engine.damage import roll_location
from skyenv.engine.dice import judge
from skyenv.engine.jit import jit, kernel
from skyenv.engine.round import resolve_step
from skyenv.engine.table import TAPE_WINDOW, Outcome, What

_BATCH = 1 << 19  # ways found between looks at the budget
_RUNS = 1 << 21
_RECENT = 64  # ways searched for a like one; the graph merges the rest
_TOTALS = 6 * MOST_DICE + 1
# What a total leads to: a state's key, or one of these, or _CLASS less its class of outcome.
_UNTRIED, _MORE_DICE, _CLASS = -1, -2, -3
_NO_ROOM = -1
# A higher total of these does no less, so two that end alike stand for all between them.
_GRADED = sum(
    1 << what
    for what in (What.CONTEST, What.DAMAGE, What.RAM_DAMAGE, What.PROW_DAMAGE, What.COLLISION)
)


class Ways(NamedTuple):
    """What the next step of each of some states can bring, a state after another."""

    counts: Integers
    keys: Integers
    chances: Reals


class _Dice(NamedTuple):
    odds: Reals
    """[dice, total]"""
    places: Integers
    """[whether the target dived, whether it is the system roll, total] Its class of outcome."""
    leads: Integers
    """[total] For the roll in hand."""
    tapes: Integers
    """A stack of those yet to run: the length, and the last total."""
    tape_chances: Reals
    runs: Integers


class Chance:
    def __init__(self, states: States, budget: Budget) -> None:
        self.states, self._budget = states, budget
        depth = TAPE_WINDOW * _TOTALS
        self._dice = _Dice(
            _odds_of_totals(), _classes_of_places(states), np.empty(_TOTALS, np.int64),
            np.empty((depth, 2), np.int64), np.empty(depth), np.zeros(1, np.int64),
        )  # fmt: skip
        self._ways = Ways(np.empty(_BATCH, np.int64), np.empty(_BATCH, np.int64), np.empty(_BATCH))

    def ways(self, keys: Integers) -> Ways:
        (counts, reached, chances), batches = self._ways, []
        while len(keys):
            self._dice.runs[0] = 0
            done = _branch(self.states, self._dice, keys[:_BATCH], self._ways)
            if not done:
                raise TooLargeError(
                    "one step throws too many dice. Lower ram_dice, or forbid the ram"
                )
            found, keys = counts[:done].sum(), keys[done:]
            self._budget.spend(runs=self._dice.runs[0], links=found)
            batches.append((counts[:done].copy(), reached[:found].copy(), chances[:found].copy()))
        return Ways(*map(np.concatenate, zip(*batches, strict=True)))


@functools.cache
def _odds_of_totals() -> Reals:
    odds = np.zeros((MOST_DICE + 1, _TOTALS))
    odds[0, 0] = 1
    for dice in range(MOST_DICE):
        odds[dice + 1, 1:] = np.convolve(odds[dice], np.full(6, 1 / 6))[: _TOTALS - 1]
    return odds


def _classes_of_places(states: States) -> Integers:
    """Faces of the location roll, or of the system roll, are alike if they strike alike."""
    battle, table = states.battles.copy()[0], states.tables.copy()[0]
    struck = np.zeros((2, 7, 7), np.int64)
    for dived, location, system in itertools.product(range(2), range(1, 7), range(1, 7)):
        battle.ships[1].dived, table.tape[:2] = dived, (location, system)
        table.tape_length, table.tape_used, table.logged = 2, 0, 0
        struck[dived, location, system] = roll_location(battle, table, *battle.ships)
    rolls = [roll for each in struck for roll in (each, each.T)]
    classes = [np.unique(roll, axis=0, return_inverse=True)[1] for roll in rolls]
    return np.reshape(classes, (2, 2, 7))


@kernel
def _branch(states: States, dice: _Dice, keys: Integers, ways: Ways) -> int:
    """Returns how many of the states it has done."""
    found = 0
    for row in range(len(keys)):
        count = _run_tapes(states, dice, keys[row], ways.keys[found:], ways.chances[found:])
        if count == _NO_ROOM:
            return row
        ways.counts[row] = count
        found += count
        if dice.runs[0] > _RUNS:
            return row + 1
    return len(keys)


@jit
def _run_tapes(states: States, dice: _Dice, key: int, keys: Integers, chances: Reals) -> int:
    table, leads = states.tables[0], dice.leads
    dice.tapes[0, 0], dice.tapes[0, 1], dice.tape_chances[0] = 0, 0, 1.0
    waiting, count = 1, 0
    while waiting > 0:
        if count + _TOTALS > len(keys):
            return _NO_ROOM
        waiting -= 1
        length, chance = dice.tapes[waiting, 0], dice.tape_chances[waiting]
        reached = _run(states, dice, key, length, dice.tapes[waiting, 1])
        if reached != _MORE_DICE:
            count = _add_way(keys, chances, count, reached, chance)
            continue
        thrown, faces = table.wanted.dice, table.wanted.faces
        if thrown > MOST_DICE:
            return _NO_ROOM
        if _GRADED >> table.wanted.what & 1:
            _bisect_totals(states, dice, key, length + 1, thrown, thrown * faces)
        else:
            _classify_totals(states, dice)
        for total in range(thrown, thrown * faces + 1):
            share = chance * (dice.odds[thrown, total] if faces == 6 else 1 / faces)
            if leads[total] >= 0:
                count = _add_way(keys, chances, count, leads[total], share)
            elif total > thrown and leads[total] == leads[total - 1] != _MORE_DICE:
                dice.tape_chances[waiting - 1] += share
            else:
                dice.tapes[waiting, 0], dice.tapes[waiting, 1] = length + 1, total
                dice.tape_chances[waiting] = share
                waiting += 1
    return count


@kernel
def _run(states: States, dice: _Dice, key: int, length: int, last_total: int) -> int:
    """The totals before a tape's last are still in place, since the search is depth first."""
    table = states.tables[0]
    table.tape[max(0, length - 1)], table.tape_length = last_total, length
    table.tape_used = table.halted = table.logged = 0
    dice.runs[0] += 1
    resolve_step(unpack(states, key), table)
    return _MORE_DICE if table.halted else pack(states)


@jit
def _classify_totals(states: States, dice: _Dice) -> None:
    battle, table = states.battles[0], states.tables[0]
    roll = table.log[table.logged_before_halt]
    for total in range(roll.dice, roll.dice * roll.faces + 1):
        kind = total
        if roll.outcome != Outcome.NONE:
            target = roll.skill + roll.modifier
            kind = judge(battle.rules, roll.what, roll.dice, target, total).value
        elif roll.what == What.LOCATION or roll.what == What.SYSTEM:
            dived = battle.ships[1 - roll.side].dived
            kind = dice.places[dived, int(roll.what == What.SYSTEM), total]
        dice.leads[total] = _CLASS - kind


@jit
def _bisect_totals(
    states: States, dice: _Dice, key: int, length: int, least: int, most: int
) -> None:
    leads = dice.leads
    for total in range(least, most + 1):
        leads[total] = _UNTRIED
    low = least
    while low < most:
        high = low + 1
        while high < most and leads[high] == _UNTRIED:
            high += 1
        if leads[low] == _UNTRIED or leads[high] == _UNTRIED:
            total = low if leads[low] == _UNTRIED else high
        elif high > low + 1 and leads[low] != leads[high]:
            total = (low + high) // 2
        else:
            for total in range(low + 1, high):
                leads[total] = leads[low]
            low = high
            continue
        leads[total] = _run(states, dice, key, length, total)


@jit
def _add_way(keys: Integers, chances: Reals, count: int, key: int, chance: float) -> int:
    for way in range(count - 1, max(0, count - _RECENT) - 1, -1):
        if keys[way] == key:
            chances[way] += chance
            return count
    keys[count], chances[count] = key, chance
    return count + 1
