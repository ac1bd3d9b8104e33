"""Filling the maneuver slots: the best maneuver left, for as long as one more pays."""

from skyagents.captains.doctrines.aims import seeks_contact, seeks_melee
from skyagents.captains.doctrines.guns import shots
from skyagents.captains.doctrines.odds import (
    CLIMB_BONUS,
    UNUSED_SLOT_BONUS,
    check_chance,
    sail_shot_target,
)
from skyagents.captains.doctrines.ramming import ram_points
from skyagents.captains.doctrines.signals import allows
from skyagents.captains.doctrines.tempers import Tactic, Temper
from skyenv.engine.features import (
    AFTER_PORT_TURN,
    AFTER_STARBOARD_TURN,
    BEARING,
    OPPOSITE,
    Situation,
)
from skyenv.engine.jit import jit
from skyenv.terms import Action

_WEIGHED = (
    Action.ACCELERATE,
    Action.TURN_PORT,
    Action.TURN_STARBOARD,
    Action.DIVE,
    Action.CLIMB,
    Action.ROLL,
    Action.EVADE,
    Action.POSITION,
)

BOARDING_SPEED = 2
"""Slow enough that a collision does little, and fast enough to stay alongside a hulk."""
NEXT_ROUND = 0.3
"""A volley that is ready for a later round, against one fired now."""
AFTER_TURNING = 0.7
"""The chance that the enemy brings to bear an arc that is one turn away."""
STOPPED_BY_ROLL = 0.3


@jit
def next_maneuver(temper: Temper, seen: Situation, legal: int) -> int:
    if seen.picked_ram < ram_points(temper, seen, seen.spare) and allows(legal, Action.RAM):
        return Action.RAM.value
    if seen.picked_ram:
        return Action.DONE.value  # idle slots make the ram surer
    if _too_fast_to_grapple(temper, seen) and allows(legal, Action.HEAVE_TO):
        return Action.HEAVE_TO.value

    best, best_worth, planned = Action.DONE, 0.0, 0.0
    for maneuver in _WEIGHED:
        picked = _picks(seen, maneuver)
        for earlier in range(picked):
            planned += _worth(temper, seen, maneuver, earlier)
        if allows(legal, maneuver):
            worth = _worth(temper, seen, maneuver, picked)
            if worth > best_worth:
                best, best_worth = maneuver, worth
    # Each slot filled makes every check harder.
    with_it = (planned + best_worth) * _seamanship_chance(seen, seen.free_slots - 1)
    without = planned * _seamanship_chance(seen, seen.free_slots)
    return best.value if with_it > without else Action.DONE.value


@jit
def _seamanship_chance(seen: Situation, idle: float) -> float:
    return check_chance(3 - min(0, idle), seen.own.seamanship + UNUSED_SLOT_BONUS * max(0, idle))


@jit
def _picks(seen: Situation, maneuver: Action) -> int:
    return int(
        seen.picked_accelerate * (maneuver == Action.ACCELERATE)
        + seen.picked_turn_port * (maneuver == Action.TURN_PORT)
        + seen.picked_turn_starboard * (maneuver == Action.TURN_STARBOARD)
        + seen.picked_dive * (maneuver == Action.DIVE)
        + seen.picked_climb * (maneuver == Action.CLIMB)
        + seen.picked_roll * (maneuver == Action.ROLL)
        + seen.picked_evade * (maneuver == Action.EVADE)
        + seen.picked_position * (maneuver == Action.POSITION)
    )


@jit
def _worth(temper: Temper, seen: Situation, maneuver: Action, earlier: int) -> float:
    """What a maneuver adds, if it succeeds, after `earlier` picks of the same."""
    if maneuver == Action.ACCELERATE:
        return temper.speed * (seen.own.speed + earlier < _wanted_speed(temper, seen))
    if maneuver == Action.DIVE:
        return temper.dive * _in_a_chase(temper, seen)
    if maneuver == Action.POSITION:
        return temper.position * _in_a_chase(temper, seen)
    if maneuver == Action.EVADE:
        return temper.safety * (_enemy_hits(seen, earlier) - _enemy_hits(seen, earlier + 1))
    if maneuver == Action.ROLL:
        stopped = STOPPED_BY_ROLL * (seen.enemy.heaviest <= 4) * _enemy_hits(seen, 0)
        return temper.safety * stopped - _own_hits(seen, _planned_arc(seen), 0)
    if maneuver == Action.CLIMB:
        arc = _planned_arc(seen)
        gain = _own_hits(seen, arc, CLIMB_BONUS) - _own_hits(seen, arc, 0)
        return gain - temper.dive * _in_a_chase(temper, seen)
    return _turn_worth(seen, maneuver, earlier)


@jit
def _in_a_chase(temper: Temper, seen: Situation) -> bool:
    """Whether the next move matters."""
    if seen.enemy.sails > 0 or not seen.own.hunter:
        return True
    return seeks_contact(temper, seen) and (seen.range > 0 or not _grapples_a_hulk(temper, seen))


@jit
def _grapples_a_hulk(temper: Temper, seen: Situation) -> bool:
    lies_helpless = seen.point_blank > 0 and seen.enemy.sails == 0
    return lies_helpless and temper.tactic != Tactic.RAM and seeks_melee(temper, seen)


@jit
def _wanted_speed(temper: Temper, seen: Situation) -> float:
    if _grapples_a_hulk(temper, seen):
        return min(seen.own.top_speed, BOARDING_SPEED)
    return seen.own.top_speed


@jit
def _too_fast_to_grapple(temper: Temper, seen: Situation) -> bool:
    return not seen.picked_heave_to and seen.own.speed > _wanted_speed(temper, seen)


@jit
def _turn_worth(seen: Situation, turn: Action, earlier: int) -> float:
    """A share of what is gained by bringing the best arc on that side to bear."""
    to_port = turn == Action.TURN_PORT
    the_other_way = seen.picked_turn_starboard if to_port else seen.picked_turn_port
    if the_other_way or seen.picked_roll or earlier >= 2:
        return 0.0
    now = _arc_worth(seen, BEARING)
    one_turn = _arc_worth(seen, AFTER_PORT_TURN if to_port else AFTER_STARBOARD_TURN)
    two_turns = _arc_worth(seen, OPPOSITE)
    if earlier == 1:
        return two_turns - max(one_turn, (two_turns + now) / 2)
    return max(one_turn - now, (two_turns - now) / 2 * (seen.own.handling >= 2))


@jit
def _planned_arc(seen: Situation) -> int:
    return int(seen.picked_turn_port - seen.picked_turn_starboard) % len(seen.own.arcs)


@jit
def _arc_worth(seen: Situation, arc: int) -> float:
    if seen.own.arcs[arc].in_range > 0:
        return _own_hits(seen, arc, 0)
    return NEXT_ROUND * 0.5 * shots(seen.own, seen.own.arcs[arc].loaded)


@jit
def _own_hits(seen: Situation, arc: int, bonus: int) -> float:
    target = sail_shot_target(seen.own, seen.enemy, seen.range) + bonus
    return shots(seen.own, seen.own.arcs[arc].in_range) * check_chance(3, target)


@jit
def _enemy_hits(seen: Situation, evasions: int) -> float:
    enemy = seen.enemy
    volley = shots(enemy, enemy.arcs[BEARING].in_range)
    for arc in (AFTER_PORT_TURN, AFTER_STARBOARD_TURN, OPPOSITE):
        turns = 2 if arc == OPPOSITE else 1
        if turns <= enemy.handling:
            volley = max(volley, shots(enemy, enemy.arcs[arc].in_range) * AFTER_TURNING**turns)
    return volley * check_chance(3, sail_shot_target(enemy, seen.own, seen.range) - evasions)
