"""The orders at range 0: grapnels, ornithopters and the melee."""

from skyagents.captains.doctrines.aims import must_win_soon, seeks_melee
from skyagents.captains.doctrines.odds import melee_odds
from skyagents.captains.doctrines.signals import allows
from skyagents.captains.doctrines.tempers import Tactic, Temper
from skyenv.engine.features import BEARING, Situation
from skyenv.engine.jit import jit
from skyenv.terms import Action

HOPELESS_ODDS = 0.3


@jit
def boarding_order(temper: Temper, seen: Situation, legal: int) -> int:
    order = _in_melee(temper, seen, legal) if seen.engaged else _alongside(temper, seen, legal)
    return order.value if allows(legal, order) else Action.HOLD.value


@jit
def _alongside(temper: Temper, seen: Situation, legal: int) -> Action:
    if seeks_melee(temper, seen) and allows(legal, Action.GRAPPLE):
        return Action.GRAPPLE
    return Action.LAUNCH if seen.own.hunter else Action.HOLD


@jit
def _in_melee(temper: Temper, seen: Situation, legal: int) -> Action:
    odds = melee_odds(seen)
    if seen.enemy.foothold:
        if odds < HOPELESS_ODDS and seen.rounds_left > 1 and allows(legal, Action.STRIKE):
            return Action.STRIKE
        return Action.BOARD  # holding gains nothing now, and few lines can be cut
    presses_on = odds >= temper.boarding_odds or seen.own.foothold or must_win_soon(seen)
    if seen.own.hunter and (presses_on or seen.own.sails == 0) and allows(legal, Action.BOARD):
        return Action.BOARD
    if temper.tactic == Tactic.BOARD and presses_on and allows(legal, Action.BOARD):
        return Action.BOARD
    has_a_volley = seen.own.arcs[BEARING].in_range > 0 and seen.enemy.sails > 0
    return Action.HOLD if has_a_volley or seen.own.sails == 0 else Action.CUT
