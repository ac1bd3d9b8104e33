"""Events: who did what, with which dice, and what came of it."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any, Self

from skyenv.engine.records import words
from skyenv.engine.table import Outcome, What
from skyenv.sheets.scenario import Scenario
from skyenv.sheets.shipyard import Ship
from skyenv.terms import Action, Arc, Ending

_NAMES_AN_ORDER = (What.ORDER, What.MANEUVER, What.RUDDER_TEST, What.FIREFIGHTING, What.ABLAZE)
_SUBJECTS: dict[What, type[IntEnum]] = {
    What.FACING: Arc,
    What.ENDING: Ending,
    **dict.fromkeys(_NAMES_AN_ORDER, Action),
}
_NAMES_A_WEAPON = {What.SHOT, What.WEAPON_HIT, What.WEAPON_LOST}


@dataclass(frozen=True, slots=True)
class Event:
    """A roll, or a result. A check succeeds at or under `skill + modifier`."""

    round: int
    side: int
    """Who rolled, or whom the result befell."""
    what: What
    subject: Action | Arc | Ending | str | int
    """The order, arc, ending or weapon concerned; the ST left after a hit on the hull; or 0."""
    dice: int
    """How many were thrown; 0 for a result."""
    faces: int
    skill: int
    modifier: int
    total: int
    """The roll, or the result's amount; for the ending, the winner or -1."""
    outcome: Outcome
    secret: bool = False
    """Whether it would betray a concealed weapon."""


class EventLog:
    """Gathers the records that the engine logs, and decodes them when they are asked for."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self._unread: list[Any] = []
        self._events: list[Event] = []

    @cached_property
    def ships(self) -> tuple[Ship, Ship]:
        return self._scenario.ship(0), self._scenario.ship(1)

    @cached_property
    def _shown(self) -> set[tuple[int, int | None]]:
        """Each side and weapon that has fired."""
        return {
            (side, k)
            for side, ship in enumerate(self.ships)
            for k, entry in ship.weapon_conditions()
            if entry.revealed
        }

    def drain(self, table: Any) -> None:
        """Take the records off the table, to make room for more."""
        if table.logged:
            self._unread.append(words(table.log[: table.logged]).copy())
            table.logged = 0

    def seen_by(self, side: int | None, under_way: list[Event]) -> list[Event]:
        """For a side, without what would show or count the enemy's concealed weapons."""
        self._events += [self.read(row) for rows in self._unread for row in rows.tolist()]
        self._unread.clear()
        if side is None:
            return self._events + under_way
        return [
            event
            for event in self._events + under_way
            if not (event.what is What.WEAPON_PICK if event.side == side else event.secret)
        ]

    def read(self, record: Sequence[Any]) -> Event:
        round_number, side, what, subject, dice, faces, skill, modifier, total, outcome = record
        what, secret = What(what), False
        if what in _NAMES_A_WEAPON:
            if what is What.SHOT:
                self._shown.add((side, subject))
            weapon = self.ships[side].weapons[subject]
            secret = weapon.concealed and (side, subject) not in self._shown
            subject = weapon.label
        elif what in _SUBJECTS:
            subject = _SUBJECTS[what](subject)
        roll = (dice, faces, skill, modifier, total, Outcome(outcome))
        return Event(round_number, side, what, subject, *roll, secret)

    def copy(self) -> Self:
        twin = copy(self)
        twin._unread, twin._events = self._unread.copy(), self._events.copy()
        twin._shown = self._shown.copy()
        return twin
