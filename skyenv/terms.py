"""The game's words, as the enumerations that files, kernels and callers share."""

from enum import IntEnum, auto


class Action(IntEnum):
    """Every order that a captain can give, in any scenario."""

    WAIT = 0

    CLOSE = auto()
    TRACK = auto()
    WITHDRAW = auto()

    RANGE_0 = auto()
    RANGE_1 = auto()
    RANGE_2 = auto()
    RANGE_3 = auto()
    RANGE_4 = auto()
    RANGE_5 = auto()
    RANGE_6 = auto()
    RANGE_7 = auto()
    RANGE_8 = auto()
    RANGE_9 = auto()
    RANGE_10 = auto()
    ESCAPE = auto()

    ACCELERATE = auto()
    CLIMB = auto()
    TURN_PORT = auto()
    TURN_STARBOARD = auto()
    DIVE = auto()
    EVADE = auto()
    HEAVE_TO = auto()
    POSITION = auto()
    RAM = auto()
    ROLL = auto()
    DONE = auto()

    HOLD_FIRE = auto()
    FIRE = auto()
    AIM_SAILS = auto()
    AIM_WEAPON = auto()
    AIM_RUDDERS = auto()

    HOLD = auto()
    GRAPPLE = auto()
    LAUNCH = auto()
    BOARD = auto()
    CUT = auto()
    STRIKE = auto()


ACTION_COUNT = len(Action)

SIGHT = 10
"""The farthest range at which ships are in contact."""


class Stage(IntEnum):
    """The kind of question that a captain is being asked."""

    NONE = 0
    STANCE = auto()
    RANGE = auto()
    MANEUVERS = auto()
    BOARDING = auto()
    TARGETS = auto()


class Ending(IntEnum):
    """How a battle ended."""

    NONE = 0
    ESCAPE = auto()
    LIMIT = auto()
    CAPTURE = auto()
    STRIKE = auto()
    WRECK = auto()
    OBJECTIVE = auto()


class Role(IntEnum):
    """What a side must do to win."""

    HUNTER = 0
    QUARRY = auto()
    GUARD = auto()


class Arc(IntEnum):
    """In the order that turning to port brings them to bear."""

    BOW = 0
    STARBOARD = auto()
    STERN = auto()
    PORT = auto()


ARC_COUNT = len(Arc)


class Setting(IntEnum):
    SKY = 0
    SEA = auto()


class Talent(IntEnum):
    SIEGE_WEAPONRY = 0
    ENGINEER = auto()
    GUNS = auto()
    MECHANICIAN = auto()
    GLIDING = auto()
    PRACTICAL_ASTRONOMY = auto()


class Customization(IntEnum):
    ADDITIONAL_SAILS = 0
    ARMOR_PLATE = auto()
    CONCEALED_WEAPONS = auto()
    EXPANDED_CREW_QUARTERS = auto()
    EXTENDED_RUDDERS = auto()
    RAM = auto()
    STURDY_HULL = auto()


class Tally(IntEnum):
    """What is counted for each ship: its losses, then its deeds."""

    DAMAGE = 0
    SAILS_LOST = auto()
    RUDDERS_LOST = auto()
    WEAPONS_LOST = auto()
    HANDS_LOST = auto()
    SHOTS = auto()
    HITS = auto()
    RAMS = auto()
    GRAPPLES = auto()
    RAIDS = auto()
    BOARDINGS = auto()


TALLY_COUNT = len(Tally)


def counted(count: int, thing: str) -> str:
    """As in "1 hex" and "2 hexes"."""
    return f"{count} {thing}{'' if count == 1 else 'es' if thing.endswith('x') else 's'}"
