"""The odds as a captain reckons them. The rule set is not observed, so these use its defaults."""

import math

import numpy as np
from numpy.typing import NDArray

from skyenv.engine.features import ShipSituation, Situation
from skyenv.engine.jit import jit
from skyenv.sheets.rules import Rules

_RULES = Rules()
ADVANTAGE_LEAD = _RULES.advantage_lead
AIM_SAILS_PENALTY = _RULES.aim_sails_penalty
AIM_WEAPON_PENALTY = _RULES.aim_weapon_penalty
CLIMB_BONUS = _RULES.climb_bonus
RAM_DICE = _RULES.ram_dice
SAIL_STRENGTH = _RULES.sail_strength
UNUSED_SLOT_BONUS = _RULES.unused_slot_bonus
WEAPON_TOUGHNESS = _RULES.weapon_strength + _RULES.weapon_armor

DIE_MEAN = 3.5
DIE_VARIANCE = 35 / 12
MARINE_IN_SAILORS = 2.5

_MOST_DICE = 5
_HIGHEST_TARGET = 6 * _MOST_DICE


def _chances() -> NDArray[np.float64]:
    """[dice, target], with the rolls that always succeed and always fail."""
    table = np.zeros((_MOST_DICE + 1, _HIGHEST_TARGET + 1))
    totals = np.ones(1)
    for dice in range(1, _MOST_DICE + 1):
        totals = np.convolve(totals, [0, *[1 / 6] * 6])
        if dice >= 3:
            sure_success = _RULES.sure_success + _RULES.sure_success_per_die * (dice - 3)
            on_more = _RULES.sure_failure_on_four + _RULES.sure_failure_per_die * (dice - 4)
            sure_failure = _RULES.sure_failure if dice == 3 else on_more
            targets = np.arange(_HIGHEST_TARGET + 1).clip(sure_success, sure_failure - 1)
            table[dice] = totals.cumsum()[targets]
    return table


_CHANCES = _chances()


@jit
def check_chance(dice: float, target: float) -> float:
    """The chance of passing a check on three dice or more."""
    row, column = max(3, min(int(dice), _MOST_DICE)), max(0, min(int(target), _HIGHEST_TARGET))
    chance: float = _CHANCES[row, column]
    return chance


@jit
def chance_to_roll(dice: float, total: float) -> float:
    """Roughly, the chance of at least this total: a logistic curve stands in for the normal."""
    deviations = (DIE_MEAN * dice - total + 0.5) / math.sqrt(DIE_VARIANCE * dice)
    return 0.5 + 0.5 * math.tanh(0.85 * deviations)


@jit
def damage_past(dice: float, armor: float) -> float:
    """Roughly, the mean damage that gets through this armor."""
    margin = DIE_MEAN * dice - armor
    return (margin + math.sqrt(margin * margin + 0.64 * DIE_VARIANCE * dice)) / 2


@jit
def sail_shot_target(attacker: ShipSituation, defender: ShipSituation, hexes: float) -> float:
    """What gunners must roll to hit the sails, before any Climb or Evade."""
    return attacker.gunnery + defender.size_category - 1 - max(0, hexes - 1) - AIM_SAILS_PENALTY


@jit
def melee_odds(seen: Situation) -> float:
    """Own fighting strength over the enemy's."""
    return _fighting_strength(seen.own) / max(1.0, _fighting_strength(seen.enemy))


@jit
def _fighting_strength(ship: ShipSituation) -> float:
    return ship.sailors + MARINE_IN_SAILORS * ship.marines


@jit
def pace(ship: ShipSituation) -> float:
    """Speed for the next movement."""
    return max(0.0, ship.speed + ship.dived - ship.climbed)


@jit
def reach(ship: ShipSituation) -> float:
    """The longest range of any weapon in sight."""
    longest = 0.0
    for arc in range(len(ship.arcs)):
        longest = max(longest, ship.arcs[arc].reach)
    return longest
