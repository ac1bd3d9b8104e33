"""The one table of observation features, declared as the record that a captain reads.

A feature is a whole quantity divided by its scale. Scales are powers of two, so the division is
exact and any program gets the same bits.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, get_args, get_origin

import numpy as np
from numpy.typing import NDArray

from skyenv.engine.records import Records, Row, dtype_of, fields_of
from skyenv.terms import ARC_COUNT

if TYPE_CHECKING:
    Quantity = int
else:
    Quantity = np.int32

LARGEST = 2**17
"""No quantity is farther from 0 than this, within the limits on scenarios."""


class Feature(NamedTuple):
    """One number of the observation: the quantity that `meaning` gives, divided by `scale`."""

    name: str
    scale: int
    meaning: str


FLAG = 1


class ArcSituation:
    loaded: Annotated[Quantity, 16, "Damage dice of the loaded weapons in {}"]
    in_range: Annotated[
        Quantity, 16, "Of those, the dice of the weapons that reach the present range"
    ]
    reach: Annotated[Quantity, 4, "The longest range of a weapon in {}, loaded or not"]


class ShipSituation:
    hunter: Annotated[Quantity, FLAG, "Its role is hunter"]
    guard: Annotated[Quantity, FLAG, "Its role is guard; a ship that is neither is a quarry"]
    size_category: Annotated[Quantity, 8, "Size"]
    strength: Annotated[Quantity, 256, "Undamaged ST"]
    hull: Annotated[Quantity, 128, "ST left, at least 0"]
    armor: Annotated[Quantity, 32, "AD"]
    speed: Annotated[Quantity, 2, "Present speed"]
    top_speed: Annotated[Quantity, 4, "MA, for the sails left"]
    handling: Annotated[Quantity, 2, "Handling, for the sails, rudders and watch left"]
    sails: Annotated[Quantity, 4, "Sail sections left"]
    sail_damage: Annotated[Quantity, 16, "Damage on the sail section being shot at"]
    rudders: Annotated[Quantity, 2, "Rudders left"]
    fires: Annotated[Quantity, 2, "How many of its sails and rudders are alight: 0, 1 or 2"]
    sinking: Annotated[Quantity, 4, "Ends of rounds until it sinks; 0 if it is not sinking"]
    ram_prow: Annotated[Quantity, FLAG, "It has a ram"]
    extended_rudders: Annotated[Quantity, FLAG, "It has extended rudders"]
    sailors: Annotated[Quantity, 8, "Sailors left, the captain among them"]
    marines: Annotated[Quantity, 8, "Marines left"]
    starting_hands: Annotated[Quantity, 32, "Sailors and marines at the start"]
    ornithopters: Annotated[Quantity, 4, "Ornithopters left"]
    captain: Annotated[Quantity, 16, "Captain skill"]
    seamanship: Annotated[Quantity, 16, "The Seamanship that its checks use"]
    gunnery: Annotated[Quantity, 16, "Gunners' IQ, less the penalty if they are untrained"]
    contest_bonus: Annotated[Quantity, 2, "What escorts and Position add to its next contest"]
    closing: Annotated[Quantity, FLAG, "Its stance this round, once revealed, is close"]
    withdrawing: Annotated[Quantity, FLAG, "Its stance this round, once revealed, is withdraw"]
    advantage: Annotated[Quantity, FLAG, "It won this round's contest"]
    evasions: Annotated[Quantity, 2, "Its successful Evades this round"]
    climbed: Annotated[Quantity, FLAG, "It has climbed since the last movement"]
    dived: Annotated[Quantity, FLAG, "It has dived since the last movement"]
    rolled: Annotated[Quantity, FLAG, "It has rolled this round"]
    foothold: Annotated[Quantity, FLAG, "It has a foothold on the other's deck"]
    shaken: Annotated[Quantity, FLAG, "Its crew will not board again"]
    heaviest: Annotated[Quantity, 8, "Damage dice of its heaviest weapon"]
    gunners: Annotated[Quantity, 16, "Hands needed to man all its weapons"]
    reloading: Annotated[Quantity, 16, "Damage dice of its weapons that are not loaded"]
    arcs: Annotated[Row[ArcSituation], ARC_COUNT]


class Situation:
    asked_stance: Annotated[Quantity, FLAG, "The question is the stance"]
    asked_range: Annotated[Quantity, FLAG, "The question is the range"]
    asked_maneuver: Annotated[Quantity, FLAG, "The question is the next maneuver"]
    asked_boarding: Annotated[Quantity, FLAG, "The question is the boarding order"]
    asked_target: Annotated[Quantity, FLAG, "The question is a weapon's target"]
    round_number: Annotated[Quantity, 32, "The round, from 1"]
    rounds_left: Annotated[Quantity, 16, "Rounds after this one until the limit"]
    range: Annotated[Quantity, 4, "The range; 11 after an escape"]
    point_blank: Annotated[Quantity, FLAG, "The range is 0"]
    engaged: Annotated[Quantity, FLAG, "The ships are engaged"]
    lines: Annotated[Quantity, 8, "Lines that bind the ships"]
    at_sea: Annotated[Quantity, FLAG, "The battle is at sea"]
    objective_ranges: Annotated[Quantity, 4, "The objective's range plus 1; 0 if there is none"]
    objective_engaged: Annotated[Quantity, FLAG, "The hunter wins on engagement"]
    lead: Annotated[Quantity, 4, "Hexes that this captain may move, when asked the range"]
    spare: Annotated[Quantity, 4, "Points of movement that this captain may ram with"]
    free_slots: Annotated[Quantity, 2, "Handling less the slots filled, when asked a maneuver"]
    picked_accelerate: Annotated[Quantity, 2, "Picks of ACCELERATE in this stage"]
    picked_climb: Annotated[Quantity, FLAG, "CLIMB is picked in this stage"]
    picked_turn_port: Annotated[Quantity, 2, "Picks of TURN_PORT in this stage"]
    picked_turn_starboard: Annotated[Quantity, 2, "Picks of TURN_STARBOARD in this stage"]
    picked_dive: Annotated[Quantity, FLAG, "DIVE is picked in this stage"]
    picked_evade: Annotated[Quantity, 2, "Picks of EVADE in this stage"]
    picked_heave_to: Annotated[Quantity, 2, "Picks of HEAVE_TO in this stage"]
    picked_position: Annotated[Quantity, 2, "Picks of POSITION in this stage"]
    picked_ram: Annotated[Quantity, 2, "Picks of RAM in this stage"]
    picked_roll: Annotated[Quantity, FLAG, "ROLL is picked in this stage"]
    picked_grapple: Annotated[Quantity, FLAG, "GRAPPLE is picked in this stage"]
    picked_launch: Annotated[Quantity, FLAG, "LAUNCH is picked in this stage"]
    picked_fire: Annotated[Quantity, 2, "Picks of FIRE in this stage"]
    picked_aim_sails: Annotated[Quantity, 2, "Picks of AIM_SAILS in this stage"]
    picked_aim_weapon: Annotated[Quantity, 2, "Picks of AIM_WEAPON in this stage"]
    picked_aim_rudders: Annotated[Quantity, 2, "Picks of AIM_RUDDERS in this stage"]
    weapon_dice: Annotated[Quantity, 8, "Damage dice of the weapon being asked about"]
    weapon_rate: Annotated[Quantity, 2, "It fires once in this many rounds"]
    weapon_incendiary: Annotated[Quantity, FLAG, "It starts fires"]
    weapon_concealed: Annotated[Quantity, FLAG, "It is concealed"]
    weapon_to_hit: Annotated[Quantity, 8, "What its crew must roll with unaimed fire"]
    weapons_to_follow: Annotated[Quantity, 2, "Weapons still to be asked about after it"]
    own: ShipSituation
    enemy: ShipSituation


# An arc is named by what would bring it to bear, since only that matters to the rules.
BEARING, AFTER_PORT_TURN, OPPOSITE, AFTER_STARBOARD_TURN = range(ARC_COUNT)
_ARCS = {
    "bearing": "the arc that bears",
    "port_turn": "the arc that bears after a turn to port",
    "opposite": "the arc that bears after two turns",
    "starboard_turn": "the arc that bears after a turn to starboard",
}


def _flatten(record: Any, prefix: str = "", arc: str = "") -> Iterator[Feature]:
    for name, hint in fields_of(record).items():
        if get_origin(hint) is not Annotated:
            yield from _flatten(hint, f"{name}_")
        elif name == "arcs":
            for arc_name, described in _ARCS.items():
                yield from _flatten(ArcSituation, f"{prefix}{arc_name}_", described)
        else:
            _, scale, meaning = get_args(hint)
            yield Feature(prefix + name, scale, meaning.format(arc))


FEATURES = tuple(_flatten(Situation))
"""Every number of an observation, in order. Those with a scale of 1 are flags."""

FEATURE_COUNT = len(FEATURES)
SCALES = np.array([feature.scale for feature in FEATURES], np.float32)
SIGNED = np.isin(
    [feature.name for feature in FEATURES],
    ["free_slots", "weapon_to_hit", "own_gunnery", "enemy_gunnery"],
)
SITUATION = dtype_of(Situation)


def situations_of(observations: NDArray[np.float32]) -> Records:
    """The record behind each observation."""
    quantities = np.rint(observations * SCALES).astype(np.int32, order="C")
    situations: Records = quantities.view(SITUATION)[..., 0]
    return situations
