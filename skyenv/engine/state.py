"""The whole of a battle, as one record."""

from enum import IntEnum, auto
from typing import Annotated

import numpy as np

from skyenv.engine.records import Flag, Row, Small, Wide
from skyenv.sheets import limits
from skyenv.sheets.rules import Rules
from skyenv.terms import TALLY_COUNT, Action, Ending, Role, Stage

NOBODY = -1
NO_WEAPON = -1
NO_RANGE = -1
MANEUVER_COUNT = Action.DONE - Action.ACCELERATE

Order = Annotated[Action, np.int16]


class Step(IntEnum):
    """Where a round stands. STANCE, RANGE, MANEUVERS and ATTACK begin by taking orders."""

    SIGHTING = 0
    STANCE = auto()
    RANGE = auto()
    MANEUVERS = auto()
    RAM = auto()
    ATTACK = auto()
    GUNFIRE = auto()
    FLIGHTS = auto()
    RAIDS = auto()
    ALONGSIDE = auto()
    GRAPNELS = auto()
    MELEE = auto()
    MORALE = auto()
    CUTTING = auto()
    HAZARDS = auto()
    ROUND_END = auto()
    OVER = auto()


class Fire(IntEnum):
    OUT = 0
    KINDLED = auto()  # this round; it does no harm until the next
    BURNING = auto()


class WeaponState:
    """Kept small, since the weapons would otherwise be most of a battle's memory."""

    damage: int
    dice: Small
    aim: Order  # sealed until it fires; WAIT when it will not
    arc: Small
    min_range: Small
    max_range: Small
    rate: Small
    crew: Small
    hands: Small  # at it now; a weapon that cannot be fully manned has none
    reloading: Small  # rounds until it is ready
    incendiary: Flag
    lost: Flag
    concealed: Flag
    fired: Flag  # in this volley
    burst: Flag  # in this volley


class Sections:
    """A ship's sails, or its rudders."""

    whole: int
    left: int
    damage: int  # on the section being shot at
    fire: Fire


class Orders:
    """A captain's picks in the current stage. All of it is hidden from the enemy."""

    legal: Wide  # a bit for each action; none once the orders are sealed
    stage: Stage
    choice: Action  # the stance, the range or the boarding order
    weapon: int  # the one being asked about
    slots: int
    picks: Annotated[Row[int], MANEUVER_COUNT]
    plan: Annotated[Row[Order], limits.HANDLING + limits.PRESSING]  # what fills each slot


class Party:
    """A crew's part in this round's boarding."""

    order: Action
    marines: int  # yet to fight in this wave
    sailors: int
    bouts_lost: int
    pilots: int  # on the enemy's deck, with a machine to fly home
    stranded: int  # on the enemy's deck without one
    fresh_pilots: int  # yet to fight in this wave
    fresh_stranded: int
    launched: int
    alongside: bool
    lines: int  # made fast by its grapnels


class ShipState:
    side: int
    role: Role
    forbidden: Wide  # a bit for each action
    decisions: int  # orders asked of its captain so far

    size_category: int
    strength: int
    armor: int
    full_speed: int
    full_handling: int
    watch: int
    ram_prow: bool
    extended_rudders: bool
    captain: int
    seamanship: int
    gunnery: int
    gliding: bool
    escorts: int
    starting_hands: int
    weapon_count: int

    hull: int
    sails: Sections
    rudders: Sections
    sailors: int
    marines: int
    ornithopters: int
    speed: int
    facing: int
    sinking: int  # ends of rounds until it goes down; 0 when it is not sinking
    foothold: bool
    shaken: bool  # its crew will not board again

    stance: Action
    advantage: bool
    lead: int  # hexes that it may move the range
    spare: int  # points of movement to ram with
    evasions: int
    position: int
    climbed: bool
    dived: bool
    rolled: bool

    orders: Orders
    tally: Annotated[Row[int], TALLY_COUNT]
    ramming: int  # points behind a ram that is about to land
    scorching: int  # fire launcher damage to the hull at sea, before armour
    fate: Ending  # how it left the battle, if it has
    party: Party
    weapons: Annotated[Row[WeaponState], limits.WEAPONS]


class BattleState:
    step: Step
    cursor: int  # how far a step of many rolls has got
    round_number: int
    round_limit: int
    range: int
    lines: int  # that bind the ships; they are engaged while there are any
    at_sea: bool
    objective_range: int
    objective_engaged: bool
    stream: np.uint64
    ending: Ending
    winner: int
    wave: int
    bouts: int  # left in this wave of the melee
    lines_settling: bool  # grapnels that have yet to hold for a round
    first_step: Step  # after the sighting
    first_round: int
    seed: np.uint64
    rewards: Annotated[Row[float], len(Ending)]
    rules: Rules
    ships: Annotated[Row[ShipState], 2]
