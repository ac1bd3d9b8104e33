"""The one table of observation features, declared as the record that a captain reads.

A feature is a quantity divided by its scale. Scales are powers of two, so the division is exact
and any program gets the same bits.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, get_args, get_origin

import numpy as np

from skyenv.engine.records import Row, dtype_of, fields_of
from skyenv.terms import ARC_COUNT

if TYPE_CHECKING:
    Real = float
else:
    Real = np.float32

LARGEST = 2**17
"""No quantity is farther from 0 than this, within the limits on scenarios."""


class Feature(NamedTuple):
    """One number of the observation: the quantity that `meaning` gives, divided by `scale`."""

    name: str
    scale: int
    meaning: str


FLAG = 1


class ArcSituation:
    loaded: Annotated[Real, 16, "Damage dice of the loaded weapons in {}"]
    in_range: Annotated[Real, 16, "Of those, the dice of the weapons that reach the present range"]
    reach: Annotated[Real, 4, "The longest range of a weapon in {}, loaded or not"]


class ShipSituation:
    hunter: Annotated[Real, FLAG, "Its role is hunter"]
    guard: Annotated[Real, FLAG, "Its role is guard; a ship that is neither is a quarry"]
    size_category: Annotated[Real, 8, "Size"]
    strength: Annotated[Real, 256, "Undamaged ST"]
    hull: Annotated[Real, 128, "ST left, at least 0"]
    armor: Annotated[Real, 32, "AD"]
    speed: Annotated[Real, 2, "Present speed"]
    top_speed: Annotated[Real, 4, "MA, for the sails left"]
    handling: Annotated[Real, 2, "Handling, for the sails, rudders and watch left"]
    sails: Annotated[Real, 4, "Sail sections left"]
    sail_damage: Annotated[Real, 16, "Damage on the sail section being shot at"]
    rudders: Annotated[Real, 2, "Rudders left"]
    fires: Annotated[Real, 2, "How many of its sails and rudders are alight: 0, 1 or 2"]
    sinking: Annotated[Real, 4, "Ends of rounds until it sinks; 0 if it is not sinking"]
    ram_prow: Annotated[Real, FLAG, "It has a ram"]
    extended_rudders: Annotated[Real, FLAG, "It has extended rudders"]
    sailors: Annotated[Real, 8, "Sailors left, the captain among them"]
    marines: Annotated[Real, 8, "Marines left"]
    starting_hands: Annotated[Real, 32, "Sailors and marines at the start"]
    ornithopters: Annotated[Real, 4, "Ornithopters left"]
    captain: Annotated[Real, 16, "Captain skill"]
    seamanship: Annotated[Real, 16, "The Seamanship that its checks use"]
    gunnery: Annotated[Real, 16, "Gunners' IQ, less the penalty if they are untrained"]
    contest_bonus: Annotated[Real, 2, "What escorts and Position add to its next contest"]
    closing: Annotated[Real, FLAG, "Its stance this round, once revealed, is close"]
    withdrawing: Annotated[Real, FLAG, "Its stance this round, once revealed, is withdraw"]
    advantage: Annotated[Real, FLAG, "It won this round's contest"]
    evasions: Annotated[Real, 2, "Its successful Evades this round"]
    climbed: Annotated[Real, FLAG, "It has climbed since the last movement"]
    dived: Annotated[Real, FLAG, "It has dived since the last movement"]
    rolled: Annotated[Real, FLAG, "It has rolled this round"]
    foothold: Annotated[Real, FLAG, "It has a foothold on the other's deck"]
    shaken: Annotated[Real, FLAG, "Its crew will not board again"]
    heaviest: Annotated[Real, 8, "Damage dice of its heaviest weapon"]
    gunners: Annotated[Real, 16, "Hands needed to man all its weapons"]
    reloading: Annotated[Real, 16, "Damage dice of its weapons that are not loaded"]
    arcs: Annotated[Row[ArcSituation], ARC_COUNT]


class Situation:
    asked_stance: Annotated[Real, FLAG, "The question is the stance"]
    asked_range: Annotated[Real, FLAG, "The question is the range"]
    asked_maneuver: Annotated[Real, FLAG, "The question is the next maneuver"]
    asked_boarding: Annotated[Real, FLAG, "The question is the boarding order"]
    asked_target: Annotated[Real, FLAG, "The question is a weapon's target"]
    round_number: Annotated[Real, 32, "The round, from 1"]
    rounds_left: Annotated[Real, 16, "Rounds after this one until the limit"]
    range: Annotated[Real, 4, "The range; 11 after an escape"]
    point_blank: Annotated[Real, FLAG, "The range is 0"]
    engaged: Annotated[Real, FLAG, "The ships are engaged"]
    lines: Annotated[Real, 8, "Lines that bind the ships"]
    at_sea: Annotated[Real, FLAG, "The battle is at sea"]
    objective_ranges: Annotated[Real, 4, "The objective's range plus 1; 0 if there is none"]
    objective_engaged: Annotated[Real, FLAG, "The hunter wins on engagement"]
    lead: Annotated[Real, 4, "Hexes that this captain may move, when asked the range"]
    spare: Annotated[Real, 4, "Points of movement that this captain may ram with"]
    free_slots: Annotated[Real, 2, "Handling less the slots filled, when asked a maneuver"]
    picked_accelerate: Annotated[Real, 2, "Picks of ACCELERATE in this stage"]
    picked_climb: Annotated[Real, FLAG, "CLIMB is picked in this stage"]
    picked_turn_port: Annotated[Real, 2, "Picks of TURN_PORT in this stage"]
    picked_turn_starboard: Annotated[Real, 2, "Picks of TURN_STARBOARD in this stage"]
    picked_dive: Annotated[Real, FLAG, "DIVE is picked in this stage"]
    picked_evade: Annotated[Real, 2, "Picks of EVADE in this stage"]
    picked_heave_to: Annotated[Real, 2, "Picks of HEAVE_TO in this stage"]
    picked_position: Annotated[Real, 2, "Picks of POSITION in this stage"]
    picked_ram: Annotated[Real, 2, "Picks of RAM in this stage"]
    picked_roll: Annotated[Real, FLAG, "ROLL is picked in this stage"]
    picked_grapple: Annotated[Real, FLAG, "GRAPPLE is picked in this stage"]
    picked_launch: Annotated[Real, FLAG, "LAUNCH is picked in this stage"]
    picked_fire: Annotated[Real, 2, "Picks of FIRE in this stage"]
    picked_aim_sails: Annotated[Real, 2, "Picks of AIM_SAILS in this stage"]
    picked_aim_weapon: Annotated[Real, 2, "Picks of AIM_WEAPON in this stage"]
    picked_aim_rudders: Annotated[Real, 2, "Picks of AIM_RUDDERS in this stage"]
    weapon_dice: Annotated[Real, 8, "Damage dice of the weapon being asked about"]
    weapon_rate: Annotated[Real, 2, "It fires once in this many rounds"]
    weapon_incendiary: Annotated[Real, FLAG, "It starts fires"]
    weapon_concealed: Annotated[Real, FLAG, "It is concealed"]
    weapon_to_hit: Annotated[Real, 8, "What its crew must roll with unaimed fire"]
    weapons_to_follow: Annotated[Real, 2, "Weapons still to be asked about after it"]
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
