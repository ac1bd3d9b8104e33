"""When to ram, and how hard."""

from skyagents.captains.doctrines.aims import must_win_soon, seeks_contact, seeks_melee
from skyagents.captains.doctrines.odds import RAM_DICE, chance_to_roll, pace
from skyagents.captains.doctrines.tempers import Tactic, Temper
from skyenv.engine.features import Situation
from skyenv.engine.jit import jit

LIKELY = 0.6
ACCEPTABLE_RISK = 0.15
SURE = 0.97


@jit
def ram_points(temper: Temper, seen: Situation, spare: float) -> int:
    """How many of the spare points to ram with; 0 to sheer off."""
    points = _hardest_safe_blow(seen, spare)
    if points == 0:
        return 0
    wrecks = _wrecks_enemy(seen, points) >= LIKELY
    if temper.tactic == Tactic.RAM:
        return points if wrecks or seen.own.hunter else 0
    if must_win_soon(seen) or (seen.own.hunter and seen.objective_engaged):
        return points
    # The others ram only a ship that would ram them, or that they cannot beat their own way.
    no_other_way = seeks_contact(temper, seen) and not seeks_melee(temper, seen)
    return points if wrecks and (seen.enemy.closing or no_other_way) else 0


@jit
def head_on_would_wreck(seen: Situation) -> bool:
    """Whether, if both ships close and this one wins the contest, its ram should end the battle."""
    points = _hardest_safe_blow(seen, pace(seen.own) + pace(seen.enemy) - seen.range)
    return points > 0 and _wrecks_enemy(seen, points) >= LIKELY


@jit
def _hardest_safe_blow(seen: Situation, spare: float) -> int:
    points = 0
    while points < spare and _wrecks_self(seen, points + 1) <= ACCEPTABLE_RISK:
        points += 1
        if _wrecks_enemy(seen, points) >= SURE:
            break
    return points


@jit
def _wrecks_enemy(seen: Situation, points: int) -> float:
    dice = RAM_DICE * points
    prow = seen.own.ram_prow * seen.own.size_category
    return chance_to_roll(dice + prow, seen.enemy.hull + seen.enemy.armor + 1 - _weight(seen, dice))


@jit
def _wrecks_self(seen: Situation, points: int) -> float:
    dice = RAM_DICE * points
    return chance_to_roll(dice, 2 * (seen.own.hull + seen.own.armor + 1) - _weight(seen, dice))


@jit
def _weight(seen: Situation, dice: int) -> float:
    return dice * (seen.own.size_category - seen.enemy.size_category)
