"""The rule set: every table value and switch. Kernels read these fields from a record."""

from enum import IntEnum
from typing import Annotated

from skyenv.sheets import limits
from skyenv.sheets.fields import Armor, Named, Sheet, Skill, Strength, Within
from skyenv.terms import SIGHT

Modifier = Annotated[int, Within(0, 30)]
Range = Annotated[int, Within(0, SIGHT)]
Face = Annotated[int, Within(1, 7)]  # 7 is never rolled
Multiple = Annotated[int, Within(1, 10)]


def in_proportion(full: int, left: int, whole: int) -> int:
    """What remains of MA or Handling with `left` of `whole` sections, rounded up."""
    if left == whole:  # the usual case spares a division
        return full
    return (full * left + whole - 1) // whole


class Pressing(IntEnum):
    ALL_CHECKS = 0
    EXTRA_CHECKS = 1


class WeaponCrewDamage(IntEnum):
    SHARED = 0
    EACH = 1


class CollisionSpeed(IntEnum):
    OWN = 0
    RELATIVE = 1


class Rules(Sheet):
    """The `[rules]` table of a scenario."""

    sure_success: Modifier = 5
    """A check on three dice always succeeds at or under this."""
    sure_success_per_die: Modifier = 3
    """What each further die adds to `sure_success`."""
    sure_failure: Modifier = 16
    """A check on three dice always fails from this."""
    sure_failure_on_four: Modifier = 20
    """A check on four dice always fails from this."""
    sure_failure_per_die: Modifier = 2
    """What each further die adds to `sure_failure_on_four`."""

    sighting: tuple[Range, Range, Range, Range, Range, Range] = (10, 10, 9, 9, 8, 7)
    """The starting range for each face of a die."""
    advantage_lead: Annotated[int, Within(0, 10)] = 2
    """Hexes of lead won or lost with the advantage."""
    escort_bonus: Modifier = 2
    """Added to the Captain contest for each escort."""
    guard_range: Range = 6
    """The farthest that a guard may draw off."""

    unused_slot_bonus: Modifier = 2
    """Added to maneuver checks for each idle slot."""
    max_pressing: Annotated[int, Within(0, limits.PRESSING)] = 2
    """Slots that a crew may attempt beyond Handling."""
    pressing: Named[Pressing] = Pressing.ALL_CHECKS
    """`all_checks`: each extra slot adds a die to every check. `extra_checks`: the nth extra
    slot alone takes n more dice."""
    accelerate_past_damage: bool = False
    """Whether a ship that has lost sails may accelerate to its undamaged MA."""
    climb_bonus: Modifier = 2
    """Added to a climber's attacks."""
    evade_penalty: Modifier = 1
    """Taken off enemy attacks for each Evade."""
    position_bonus: Modifier = 1
    """Added to the next Captain contest for each Position."""
    roll_armor: Armor = 5
    """AD added against each weapon hit by a Roll."""
    ram_dice: Annotated[int, Within(1, limits.DICE)] = 10
    """Dice of ram damage for each spare point of movement."""
    prow_dice: Annotated[int, Within(0, 10)] = 1
    """Dice that a Ram adds to it, for each Size of the rammer."""
    ram_from_range_zero_only: bool = False
    """Whether a ram needs the round to have begun at range 0."""
    armor_stops_rams: bool = True
    """Whether AD comes off rams and collisions."""

    criticals: bool = True
    """Whether the lowest and highest attack rolls have the four effects that follow."""
    triple_up_to: Modifier = 3
    """The highest attack roll that triples the damage."""
    double_up_to: Modifier = 4
    """The highest that doubles it."""
    jam_from: Modifier = 17
    """The lowest that jams the weapon for a round."""
    burst_from: Modifier = 18
    """The lowest that wrecks it."""
    untrained_penalty: Modifier = 4
    """Taken off attacks by gunners with neither Siege weaponry nor Engineer."""
    size_bonus_offset: Annotated[int, Within(-10, 10)] = -1
    """Attacks gain the target's Size plus this."""
    size_bonus_on_aimed_fire: bool = True
    """Whether aimed fire gains the Size bonus too."""
    range_penalty: Modifier = 1
    """Taken off attacks for each hex past the first."""
    aim_sails_penalty: Modifier = 3
    """Taken off attacks aimed at sails."""
    aim_weapon_penalty: Modifier = 6
    """Taken off attacks aimed at a weapon."""
    aim_rudders_penalty: Modifier = 6
    """Taken off attacks aimed at rudders."""

    system_hit_from: Face = 5
    """The lowest location roll that strikes a system, not the hull."""
    weapon_hit_from: Face = 5
    """The lowest system roll that strikes a weapon, not the sails."""
    rudder_hit_from: Face = 6
    """The lowest system roll that strikes the rudders."""
    sail_strength: Strength = 10
    """ST of a sail section."""
    sail_armor: Armor = 0
    """AD of a sail section."""
    weapon_strength: Strength = 12
    """ST of a weapon."""
    weapon_armor: Armor = 2
    """AD of a weapon."""
    rudder_strength: Strength = 15
    """ST of a rudder."""
    rudder_armor: Armor = 1
    """AD of a rudder."""
    hand_strength: Strength = 10
    """Damage that fells one hand of a weapon's crew."""
    weapon_crew_damage: Named[WeaponCrewDamage] = WeaponCrewDamage.SHARED
    """`shared`: a struck weapon's crew shares half the damage. `each`: each hand takes it."""
    fire_spreads: bool = True
    """Whether fire launchers can set sails and rudders alight."""
    ignites_up_to: Annotated[int, Within(0, 6)] = 3
    """The highest roll of a die that starts a fire."""

    collision_from: Modifier = 17
    """The lowest roll to come alongside that is a collision."""
    collision_dice: Annotated[int, Within(0, limits.DICE)] = 3
    """Dice of collision damage for each point of speed."""
    collision_speed: Named[CollisionSpeed] = CollisionSpeed.OWN
    """`own`: each ship's own speed counts. `relative`: the difference of the speeds."""
    marine_dexterity: Skill = 11
    """A marine's DX, for grapnels and ornithopters."""
    sailor_dexterity: Skill = 10
    """A sailor's DX, for grapnels."""
    grapnels_per_size: Multiple = 3
    """Hands who throw grapnels, for each Size of the smaller ship."""
    lines_per_size: Multiple = 2
    """Lines that engage the ships, for each Size of the smaller ship."""
    grapnels_hold_a_round: bool = False
    """Whether grapnels must hold for a round before anyone may board."""
    waves: Multiple = 2
    """Waves of bouts in a round of melee or a raid."""
    bout_target: Skill = 10
    """What an attacker must roll to win an even bout."""
    marine_bonus: Modifier = 3
    """A marine's edge over a sailor."""
    hold_bonus: Modifier = 1
    """A holding crew's edge in the first wave."""
    cut_penalty: Modifier = 1
    """A cutting crew's handicap in its bouts."""
    crash_penalty: Modifier = 2
    """A crashed pilot's handicap in the first wave."""
    cutters_per_size: Multiple = 2
    """Hands who cut at the lines, for each Size of the smaller ship."""
    cut_target: Skill = 10
    """What a hand must roll to cut a line."""
