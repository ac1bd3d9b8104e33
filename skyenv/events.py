"""Events: who did what, with which dice, and what came of it."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from itertools import islice
from typing import Any, Self

from skyenv.engine.records import fields_of, words
from skyenv.engine.seeds import dice_of
from skyenv.engine.table import EventRecord, Outcome, What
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
_DICE, _FACES = map(list(fields_of(EventRecord)).index, ("dice", "faces"))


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
    thrown: tuple[int, ...] = field(default=(), compare=False)
    """Each die as it fell; none on a tape, which holds only totals."""

    def shows_to(self, side: int) -> bool:
        """False for what would show or count the enemy's concealed weapons."""
        return not (self.what is What.WEAPON_PICK if self.side == side else self.secret)


class EventLog:
    """Gathers the records that the engine logs, and decodes them when they are asked for."""

    def __init__(self, scenario: Scenario, seed: int | None) -> None:
        """`seed` is that of the dice; None on a tape."""
        self._scenario, self._seed, self._dice_read = scenario, seed, 0
        self._unread: list[Any] = []
        self._seen: dict[int | None, list[Event]] = {None: [], 0: [], 1: []}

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
        if self._unread:
            fresh = self._read_all([row for rows in self._unread for row in rows.tolist()])
            self._unread = []
            for viewer, seen in self._seen.items():
                seen += _shown_to(viewer, fresh)
        return self._seen[side] + _shown_to(side, under_way)

    def _read_all(self, records: list[list[int]]) -> list[Event]:
        """The engine logs only totals, to stay fast, so the dice are thrown again from the seed."""
        if self._seed is None:
            return [self.read(record) for record in records]
        faces = [record[_FACES] for record in records for _ in range(record[_DICE])]
        dice = iter(dice_of(self._seed, self._dice_read, faces))
        self._dice_read += len(faces)
        return [self.read(record, tuple(islice(dice, record[_DICE]))) for record in records]

    def read(self, record: Sequence[Any], thrown: tuple[int, ...] = ()) -> Event:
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
        return Event(round_number, side, what, subject, *roll, secret, thrown)

    def copy(self) -> Self:
        twin = copy(self)
        twin._unread, twin._shown = self._unread.copy(), self._shown.copy()
        twin._seen = {viewer: seen.copy() for viewer, seen in self._seen.items()}
        return twin


def _shown_to(side: int | None, events: list[Event]) -> list[Event]:
    return events if side is None else [event for event in events if event.shows_to(side)]
