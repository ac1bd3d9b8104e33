"""The stance and the range."""

from skyagents.captains.doctrines.aims import seeks_contact
from skyagents.captains.doctrines.odds import pace, reach, sail_shot_target
from skyagents.captains.doctrines.ramming import head_on_would_wreck
from skyagents.captains.doctrines.signals import allows
from skyagents.captains.doctrines.tempers import Tactic, Temper
from skyenv.engine.features import Situation
from skyenv.engine.jit import jit
from skyenv.engine.movement import range_order
from skyenv.terms import SIGHT, Action

OUT_OF_SIGHT = SIGHT + 1
STEADY_AIM = 11
"""The least that gunners should have to roll against sails, at the range that they choose."""


@jit
def choose_stance(temper: Temper, seen: Situation, legal: int) -> int:
    stance = _hunt(temper, seen) if seen.own.hunter else _keep_away(temper, seen)
    return stance.value if allows(legal, stance) else Action.TRACK.value


@jit
def _hunt(temper: Temper, seen: Situation) -> Action:
    """Closing commits to nothing against a ship that runs, since the range is chosen after."""
    wanted = _wanted_range(temper, seen)
    if wanted == 0 or seen.range > wanted:
        return Action.CLOSE
    if seen.enemy.sails > 0 and not seen.enemy.hunter:
        return Action.CLOSE
    stays_in_sight = seen.range + pace(seen.own) + pace(seen.enemy) <= SIGHT
    return Action.WITHDRAW if stays_in_sight else Action.TRACK


@jit
def _keep_away(temper: Temper, seen: Situation) -> Action:
    if seeks_contact(temper, seen):
        return Action.CLOSE
    cornered = pace(seen.own) <= pace(seen.enemy)
    if temper.tactic == Tactic.RAM and cornered and head_on_would_wreck(seen):
        return Action.CLOSE
    return Action.WITHDRAW


@jit
def choose_range(temper: Temper, seen: Situation, legal: int) -> int:
    """The range on offer that is nearest to the one wanted."""
    wanted = _wanted_range(temper, seen)
    if not seen.own.hunter and seen.own.closing:
        wanted = 0
    for miss in range(OUT_OF_SIGHT + 1):
        for hexes in (wanted - miss, wanted + miss):
            if 0 <= hexes <= OUT_OF_SIGHT and allows(legal, range_order(hexes)):
                return range_order(hexes)
    return range_order(wanted)


@jit
def _wanted_range(temper: Temper, seen: Situation) -> int:
    if seeks_contact(temper, seen):
        return 0
    return _gun_range(seen) if seen.own.hunter else OUT_OF_SIGHT


@jit
def _gun_range(seen: Situation) -> int:
    """Just beyond the enemy's reach if own guns carry so far; else as far as they shoot well."""
    own_reach, enemy_reach = int(reach(seen.own)), int(reach(seen.enemy))
    steady = 1 + int(sail_shot_target(seen.own, seen.enemy, 1)) - STEADY_AIM
    if enemy_reach < min(own_reach, steady + 2):
        return enemy_reach + 1
    return max(1, min(own_reach, steady, 3))
