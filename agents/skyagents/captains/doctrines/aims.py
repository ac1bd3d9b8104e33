"""What a captain means to do about the enemy: stand off, board her or ram her."""

from skyagents.captains.doctrines.odds import damage_past, melee_odds, reach
from skyagents.captains.doctrines.tempers import Tactic, Temper
from skyenv.engine.features import Situation
from skyenv.engine.jit import jit

CLOSING_ROUNDS = 16
"""With this many left, a hunter stops standing off: grapnels hold about one round in six."""
LAST_ROUNDS = 8
"""With this many left, a hunter takes any chance."""
HULL_HITS_A_ROUND = 0.6


@jit
def must_win_soon(seen: Situation) -> bool:
    return seen.own.hunter > 0 and seen.rounds_left <= LAST_ROUNDS


@jit
def guns_can_wreck(seen: Situation) -> bool:
    """Whether gunfire alone would break the enemy up, with time to spare."""
    a_round = HULL_HITS_A_ROUND * damage_past(seen.own.heaviest, seen.enemy.armor)
    return seen.own.heaviest > 0 and a_round * (seen.rounds_left - LAST_ROUNDS) > seen.enemy.hull


@jit
def seeks_contact(temper: Temper, seen: Situation) -> bool:
    """Whether to lay the ship alongside the enemy."""
    if not seen.own.hunter:
        # Time is on this side, so only a boarder with the stronger crew turns to fight.
        return temper.tactic == Tactic.BOARD and seen.enemy.sails > 0 and melee_odds(seen) > 1.2
    if temper.tactic == Tactic.BOARD or temper.tactic == Tactic.RAM:
        return True
    if seen.objective_ranges or seen.objective_engaged or reach(seen.own) == 0:
        return True
    if guns_can_wreck(seen):
        return False
    return seen.enemy.sails == 0 or seen.rounds_left <= CLOSING_ROUNDS


@jit
def seeks_melee(temper: Temper, seen: Situation) -> bool:
    """Whether to bind the ships together."""
    if seen.own.hunter and seen.objective_engaged:
        return True
    if seen.own.shaken or not seeks_contact(temper, seen):
        return False
    return melee_odds(seen) >= temper.boarding_odds or must_win_soon(seen)
