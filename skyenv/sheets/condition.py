"""How a ship stands when a scenario starts in mid-fight."""

from enum import IntEnum, auto
from typing import Annotated

from pydantic import Field

from skyenv.sheets import limits
from skyenv.sheets.fields import Hands, Name, Named, Sheet, Within
from skyenv.terms import Action

Damage = Annotated[int, Within(0, limits.BUILT_STRENGTH)]
Sections = Annotated[int, Within(0, 2 * limits.SIZE)]
Successes = Annotated[int, Within(0, limits.HANDLING + limits.PRESSING)]


class FirstStage(IntEnum):
    STANCE = 0
    RANGE = auto()
    MANEUVERS = auto()
    ATTACK = auto()


class Stance(IntEnum):
    CLOSE = Action.CLOSE
    TRACK = Action.TRACK
    WITHDRAW = Action.WITHDRAW


class Rigging(IntEnum):
    SAILS = 0
    RUDDERS = auto()


_SINCE_MOVEMENT = (FirstStage.STANCE, FirstStage.ATTACK)
_SINCE_STANCE = (FirstStage.RANGE, FirstStage.MANEUVERS, FirstStage.ATTACK)
MOMENT = {
    "position": _SINCE_MOVEMENT,
    **dict.fromkeys(("climbed", "dived"), (*_SINCE_MOVEMENT, FirstStage.RANGE)),
    **dict.fromkeys(("stance", "advantage"), _SINCE_STANCE),
    **dict.fromkeys(("evasions", "rolled"), (FirstStage.ATTACK,)),
    "spare": (FirstStage.MANEUVERS,),
    "foothold": tuple(FirstStage),
}
"""The keys of a condition that are not losses, and the stages at which each can hold."""


class WeaponCondition(Sheet):
    """How one weapon stands."""

    which: Name
    """Its arc and kind, as in `"port scorpion"`. Repeat it for the next such weapon."""
    reloading: Annotated[int, Within(0, limits.RATE)] = 0
    """Rounds in which it cannot yet fire, this one included."""
    damage: Damage = 0
    """Damage that it has taken."""
    wrecked: bool = False
    """Whether it is lost."""
    revealed: bool = False
    """Whether it was concealed and has fired."""


class Condition(Sheet):
    """A side's `condition` table."""

    damage: Damage = 0
    """ST that the hull has lost."""
    sails_lost: Sections = 0
    """Sail sections lost."""
    sail_damage: Damage = 0
    """Damage on the next one."""
    rudders_lost: Sections = 0
    """Rudders lost."""
    rudder_damage: Damage = 0
    """Damage on the next one."""
    burning: Annotated[tuple[Named[Rigging], ...], Field(max_length=2)] = ()
    """What caught fire in an earlier round."""
    sailors_lost: Hands = 0
    """Of the side's `sailors`. Morale counts from the full crew."""
    marines_lost: Hands = 0
    """Of its `marines`."""
    weapons: Annotated[tuple[WeaponCondition, ...], Field(max_length=limits.WEAPONS)] = ()
    """Each weapon that is not whole and loaded."""
    sinking: Annotated[int, Within(0, limits.SIZE)] = 0
    """At sea, ends of rounds until it goes down, once that count has begun."""
    foothold: bool = False
    """Whether it has a foothold on the other's deck."""
    shaken: bool = False
    """Whether its crew will not board again."""

    position: Successes = 0
    """Positions gained in the last maneuvers, for the next contest."""
    climbed: bool = False
    """Whether it climbed in the last maneuvers."""
    dived: bool = False
    """Whether it dived in them."""
    stance: Named[Stance] | None = None
    """This round's stance, for a later `first_stage`."""
    advantage: bool = False
    """Whether it won this round's contest, for a later `first_stage`."""
    spare: Annotated[int, Within(0, 2 * limits.SPEED)] = 0
    """Points of movement to ram with, when `first_stage` is `maneuvers`."""
    evasions: Successes = 0
    """This round's successful Evades, when `first_stage` is `attack`."""
    rolled: bool = False
    """Whether it has rolled this round, when `first_stage` is `attack`."""
