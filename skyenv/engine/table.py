"""What lies beside a battle: a tape of dice to use instead of its stream, and its event log."""

from enum import IntEnum, auto
from typing import Annotated

from skyenv.engine.jit import jit
from skyenv.engine.records import Row, Wide
from skyenv.engine.state import BattleState, ShipState

TAPE_WINDOW = 8  # more than any one step rolls
STEP_EVENTS = 40  # more than any one step logs
LOG_LENGTH = 160


class What(IntEnum):
    """The kinds of event."""

    # Rolls. `subject` is the weapon or the maneuver, where there is one.
    SIGHTING = 0
    CONTEST = auto()
    RUDDER_TEST = auto()
    MANEUVER = auto()
    RAM_DAMAGE = auto()
    PROW_DAMAGE = auto()
    SHOT = auto()
    LOCATION = auto()
    SYSTEM = auto()
    WEAPON_PICK = auto()
    DAMAGE = auto()
    IGNITION = auto()
    GLIDE = auto()
    FLIGHT = auto()
    LANDING = auto()
    RAID_BOUT = auto()
    ALONGSIDE = auto()
    COLLISION = auto()
    GRAPNEL = auto()
    BOUT = auto()
    MORALE = auto()
    CUT = auto()
    FIREFIGHTING = auto()
    FLOODING = auto()

    # Results. `total` is the amount, where there is one.
    ORDER = auto()
    ADVANTAGE = auto()
    RANGE = auto()
    SPEED = auto()
    FACING = auto()
    HULL_HIT = auto()
    SAIL_HIT = auto()
    RUDDER_HIT = auto()
    WEAPON_HIT = auto()
    SAIL_LOST = auto()
    RUDDER_LOST = auto()
    WEAPON_LOST = auto()
    ABLAZE = auto()
    SINKING = auto()
    SAILOR_LOST = auto()
    MARINE_LOST = auto()
    ENGAGED = auto()
    PARTED = auto()
    FOOTHOLD = auto()
    FOOTHOLD_LOST = auto()
    SHAKEN = auto()
    ENDING = auto()


class Outcome(IntEnum):
    """The classes into which a check's totals fall. Totals of one class have the same effect."""

    NONE = 0  # not a check
    TRIPLE = auto()
    DOUBLE = auto()
    SUCCESS = auto()
    FAILURE = auto()
    JAM = auto()
    BURST = auto()
    COLLISION = auto()


class EventRecord:
    """A word for each field, so that the log reads as rows of numbers."""

    round_number: Wide
    side: Wide
    what: What
    subject: Wide
    dice: Wide
    faces: Wide
    skill: Wide
    modifier: Wide
    total: Wide
    outcome: Outcome


class Table:
    taped: bool
    logging: bool
    tape_length: Wide
    tape_used: Wide
    halted: bool  # the tape has no fitting total for the roll in `wanted`
    logged: Wide
    logged_before_halt: Wide
    tape: Annotated[Row[Wide], TAPE_WINDOW]
    wanted: EventRecord
    log: Annotated[Row[EventRecord], LOG_LENGTH]


@jit
def note(
    battle: BattleState, table: Table, ship: ShipState, what: What, subject: int, total: int
) -> None:
    """Log a result that befell `ship`."""
    if table.logging:
        write_event(next_event(table), battle, ship, what, subject, 0, 0, 0, 0, total)


@jit
def next_event(table: Table) -> EventRecord:
    table.logged += 1
    return table.log[table.logged - 1]


@jit
def write_event(
    event: EventRecord,
    battle: BattleState,
    ship: ShipState,
    what: What,
    subject: int,
    dice: int,
    faces: int,
    skill: int,
    modifier: int,
    total: int,
) -> None:
    event.round_number = battle.round_number
    event.side = ship.side
    event.what = what
    event.subject = subject
    event.dice = dice
    event.faces = faces
    event.skill = skill
    event.modifier = modifier
    event.total = total
    event.outcome = Outcome.NONE
