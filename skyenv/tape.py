"""A battle's dice when they are given and not seeded."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from skyenv import inputs
from skyenv.engine import single
from skyenv.engine.records import Records, words
from skyenv.engine.table import TAPE_WINDOW
from skyenv.errors import SkyenvError
from skyenv.events import Event, EventLog

MAX_TOTAL = 100_000


@dataclass
class Tape:
    """A total for each roll, and how far the battle has got through them."""

    totals: tuple[int, ...]
    used: int = 0
    wanted: Event | None = None
    """The roll for which there is no fitting total."""
    so_far: list[Event] = field(default_factory=list)
    """What led up to it within its step, such as the hit before a roll for damage."""
    wanted_at: int = 0
    """The place of its total on the tape."""

    def resolve(self, battles: Records, tables: Records, log: EventLog) -> int:
        """Resolve whole steps while the totals last, and give the battle's status."""
        table, status = tables[0], single.UNRESOLVED
        self.wanted, self.so_far = None, []
        while status == single.UNRESOLVED:
            window = self.totals[self.used : self.used + TAPE_WINDOW]
            table.tape[: len(window)] = window
            table.tape_length, table.tape_used, table.halted = len(window), 0, False
            trial = battles.copy()
            status = single.play(trial, tables, *single.NO_ORDERS)
            if table.halted:
                reader = log.copy()
                rows = table.log[: table.logged_before_halt].tolist()
                self.so_far = [reader.read(row) for row in rows]
                self.wanted = reader.read(table.wanted.item())
                self.wanted_at = self.used + int(table.tape_used)
                table.logged = 0
                return single.UNRESOLVED
            words(battles)[:] = words(trial)
            self.used += int(table.tape_used)
            log.drain(table)
        return status


def checked_totals(totals: Iterable[int]) -> tuple[int, ...]:
    if not np.iterable(totals):
        raise SkyenvError(f"dice must be a list of totals, not {totals!r:.80}")
    return tuple(inputs.whole_number(total, "a total of dice", 1, MAX_TOTAL) for total in totals)
