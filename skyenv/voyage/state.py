"""A voyage under way, as records."""

from enum import IntEnum, auto

import numpy as np

from skyenv.engine.records import Flag, Small
from skyenv.sheets.rules import Rules

OURS = 1
"""The voyaging ship's side in a meeting."""
NO_SHARD = 2**30


class End(IntEnum):
    """How a voyage ended. From `LOST` on, the ship does not come home."""

    NONE = 0
    ARRIVED = auto()
    DIVERTED = auto()  # it made a shard, and not the one it was bound for
    GROUNDED = auto()  # it never cleared a shard
    LOST = auto()
    ADRIFT = auto()  # no hand is fit
    TAKEN = auto()
    WRECKED = auto()


class Passage(IntEnum):
    """The kinds of step that a voyage takes."""

    LANDFALL = 0  # or the start
    DEPARTURE = auto()
    DAY = auto()


class Chart:
    """What is the same for every sailing of a voyage."""

    seamanship: int  # what a lone maneuver must roll
    navigator: int
    navigation_dice: int
    lost_at_dice: int
    try_nearest_shard: bool
    healing: int
    rules: Rules


class LegState:
    days: int
    nearest_shard: int
    rest_hours: int
    pirate_chance: float


class Hand:
    strength: Small
    fatigue: Small
    marine: Flag
    native: Flag
    fallen: Flag


class VoyageState:
    stream: np.uint64
    end: End
    last: Passage
    leg: int
    day: int
    days_to_go: int
    added_dice: int
    new_course: bool  # it has been lost on this leg
    diverted: bool  # the new course is not for the leg's end
    meeting: bool  # pirates are in sight
    meeting_seed: np.uint64
    sailors: int  # fit
    marines: int
    meetings: int
    collapses: int
    fallen: int
    # For the log, of the last step:
    rounds: int  # to clear the shard
    dice: int  # of the navigation check
    total: int
    on_course: bool
