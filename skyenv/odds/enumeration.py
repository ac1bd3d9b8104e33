"""Runs the engine's steps on every tape of dice that they can take."""

import functools
import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple, cast

import numpy as np

from skyenv.battle import Battle
from skyenv.engine import single
from skyenv.engine.dice import judge
from skyenv.engine.records import Records, blank, dtype_of, words
from skyenv.engine.state import BattleState
from skyenv.engine.table import Outcome, Table, What
from skyenv.odds.spread import totals_of
from skyenv.sheets.rules import Rules

States = dict[bytes, float]
"""The records of battles, each with its chance."""


class Logged(NamedTuple):
    """An event as the engine logs it."""

    round_number: int
    side: int
    what: int
    subject: int
    dice: int
    faces: int
    skill: int
    modifier: int
    total: int
    outcome: int


Story = tuple[Logged, ...]
"""A step's checks and results. Its other rolls are left out, so that more stories are alike."""


@functools.lru_cache(maxsize=1024)
def classes_of(rules: Rules, what: int, dice: int, target: int) -> dict[Outcome, tuple[int, float]]:
    """For each class of outcome of a check: one of its totals, and the chance of them all."""
    classes: dict[Outcome, tuple[int, float]] = {}
    for total, chance in totals_of(dice, 6):
        outcome = judge(rules, What(what), dice, target, total)
        classes[outcome] = total, chance + classes.get(outcome, (0, 0))[1]
    return classes


def record_of(state: bytes) -> BattleState:
    return cast(BattleState, np.frombuffer(state, dtype_of(BattleState))[0])


class TooManyWays(Exception):  # noqa: N818
    """An enumeration has used up its runs."""


class Enumeration:
    """Every future of a battle that is waiting for dice, as far as no order is needed."""

    def __init__(self, battle: Battle, most_runs: float = math.inf) -> None:
        self._rules, self._runs_left = battle.scenario.rules, most_runs
        self._after: Records = blank(BattleState)
        self._tables = blank(Table)
        self._tables["taped"] = self._tables["logging"] = True
        self._log = words(self._tables["log"][0])
        self.start: States = {cast(np.void, battle.record).tobytes(): 1.0}

    def until(self, states: States, reached: Callable[[BattleState], bool]) -> States:
        """Resolve each state until it has `reached`, merging those that become alike."""
        arrived: States = defaultdict(float)
        while states:
            going: States = defaultdict(float)
            for state, chance in states.items():
                if reached(record_of(state)):
                    arrived[state] += chance
                else:
                    for further in self._ways(state):
                        going[self._after.tobytes()] += chance * further
            states = going
        return arrived

    def stories(self, states: States, first_roll: int | None = None) -> list[tuple[Story, float]]:
        """What the next step of each state can bring, with its chance given any `first_roll`."""
        told: dict[tuple[tuple[int, ...], ...], float] = defaultdict(float)
        logged, dice, outcome = self._tables["logged"], _DICE, _OUTCOME
        for state, chance in states.items():
            for further in self._ways(state, first_roll):
                rows = self._log[: logged[0]].tolist()
                story = tuple([tuple(row) for row in rows if row[outcome] or not row[dice]])
                told[story] += chance * further
        return [(tuple(map(Logged._make, story)), chance) for story, chance in told.items()]

    def _ways(self, state: bytes, first_roll: int | None = None) -> Iterator[float]:
        """The chance of each way that the next step can go, with `_after` and the log set to it."""
        before, after = np.frombuffer(state, np.int64), words(self._after)[0]
        tables, tape = self._tables, self._tables["tape"][0]
        length, used, halted, logged, logged_before_halt = (
            tables[name]
            for name in ("tape_length", "tape_used", "halted", "logged", "logged_before_halt")
        )
        # The totals before a tape's last are still in place, since the search is depth first.
        tapes = [(0, 0, 1.0) if first_roll is None else (1, first_roll, 1.0)]
        while tapes:
            self._runs_left -= 1
            if self._runs_left < len(tapes):
                raise TooManyWays
            count, last_total, chance = tapes.pop()
            tape[count - 1], length[0] = last_total, count
            used[0] = halted[0] = logged[0] = 0
            after[:] = before
            single.play(self._after, tables, *single.NO_ORDERS)
            if halted[0]:
                wanted = Logged._make(self._log[logged_before_halt[0]].tolist())
                tapes += [(count + 1, total, chance * p) for total, p in self._branches(wanted)]
            else:
                yield chance

    def _branches(self, roll: Logged) -> tuple[tuple[int, float], ...]:
        if roll.outcome == Outcome.NONE:
            return totals_of(roll.dice, roll.faces)
        target = roll.skill + roll.modifier
        return tuple(classes_of(self._rules, roll.what, roll.dice, target).values())


_DICE, _OUTCOME = map(Logged._fields.index, ("dice", "outcome"))
