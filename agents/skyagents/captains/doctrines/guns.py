"""What to shoot at, and what a volley is worth."""

import math

from skyagents.captains.doctrines.odds import (
    AIM_SAILS_PENALTY,
    AIM_WEAPON_PENALTY,
    SAIL_STRENGTH,
    WEAPON_TOUGHNESS,
    chance_to_roll,
    check_chance,
    damage_past,
)
from skyagents.captains.doctrines.signals import allows
from skyagents.captains.doctrines.tempers import Temper
from skyenv.engine.features import ShipSituation, Situation
from skyenv.engine.jit import jit
from skyenv.terms import Action

# Where unaimed hits fall.
ON_HULL = 4 / 6
ON_SAILS = 2 / 6 * 4 / 6
ON_WEAPON = 2 / 6 * 1 / 6

LIGHTEST_WEAPON = 4
"""Damage dice. Any weapon can take a sail, and none more than one, so shots count, not dice."""


@jit
def choose_target(temper: Temper, seen: Situation, legal: int) -> int:
    """The best shot, unless it is too poor to be worth the reloading."""
    best, best_worth = Action.HOLD_FIRE, -1.0
    if seen.range > 1 and allows(legal, Action.HOLD_FIRE):
        best_worth = temper.patience * (seen.weapon_rate - 1) * (seen.enemy.sails > 0)
    for aim in (Action.FIRE, Action.AIM_SAILS, Action.AIM_WEAPON):
        if allows(legal, aim):
            worth = _shot_worth(temper, seen, aim)
            if worth > best_worth:
                best, best_worth = aim, worth
    return best.value


@jit
def _shot_worth(temper: Temper, seen: Situation, aim: Action) -> float:
    enemy, dice, target = seen.enemy, seen.weapon_dice, seen.weapon_to_hit
    sail = weapon = 0.0
    if enemy.sails > 0:
        sail = (1 + chance_to_roll(dice, SAIL_STRENGTH - enemy.sail_damage)) / 2
    if enemy.heaviest > 0:
        weapon = temper.silence * chance_to_roll(dice, WEAPON_TOUGHNESS)
    if aim == Action.AIM_SAILS:
        return sail * check_chance(3, target - AIM_SAILS_PENALTY)
    if aim == Action.AIM_WEAPON:
        return weapon * check_chance(3, target - AIM_WEAPON_PENALTY)
    hull = temper.wreck * min(1.0, damage_past(dice, enemy.armor) / (enemy.hull + 1))
    return (ON_HULL * hull + ON_SAILS * sail + ON_WEAPON * weapon) * check_chance(3, target)


@jit
def shots(ship: ShipSituation, dice: float) -> float:
    """About how many of a ship's weapons make up these damage dice."""
    return math.ceil(dice / max(LIGHTEST_WEAPON, ship.heaviest))
