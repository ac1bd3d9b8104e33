"""The odds of each order that is open to a side, from what that side can see."""

from contextlib import suppress
from functools import partial
from typing import cast

import numpy as np

from skyenv.battle import Battle
from skyenv.engine.boarding import legal_boarding_orders
from skyenv.engine.maneuvers import picks, plan_maneuver
from skyenv.engine.movement import legal_ranges, legal_stances, range_order
from skyenv.engine.ship import bit, engaged
from skyenv.engine.state import BattleState, Step
from skyenv.engine.table import Outcome, What
from skyenv.odds.enumeration import Enumeration, States, TooManyWays
from skyenv.odds.gunnery import summed
from skyenv.odds.staging import chance_of, chance_of_wreck, chance_to_pass, share
from skyenv.render.orders import ORDERS_OF
from skyenv.terms import Action, Stage

Chances = dict[str, float]
"""What may come of an order, in words, with its chance."""

MOST_RUNS = 50_000
"""Of the engine, for one order: about a second. Only far larger dice than the posts' need more."""

_MOVES = {Action.CLOSE: "close", Action.WITHDRAW: "draw away"}


def order_odds(battle: Battle, side: int) -> dict[Action, Chances]:
    """For each legal order; empty for one that needs no dice, or has too many to list."""
    odds: dict[Action, Chances] = {order: {} for order in battle.legal_orders(side)}
    if reckon := _RECKONERS.get(battle.stage(side)):
        for order in odds:
            with suppress(TooManyWays):
                odds[order] = reckon(
                    Enumeration(battle, MOST_RUNS), _as_side_0(battle, side), order
                )
    return odds


def _as_side_0(battle: Battle, side: int) -> BattleState:
    """The side's view, turned so that it is side 0, with nobody left to ask."""
    view = battle.view(side)
    ships = np.asarray(view.ships)
    ships[:] = ships[[side, 1 - side]]
    for number, ship in enumerate(view.ships):
        ship.side, ship.orders.legal = number, 0
    return view


def _at(view: BattleState, step: Step, cursor: int = 0) -> States:
    view.step, view.cursor = step, cursor
    return {cast(np.void, view).tobytes(): 1.0}


def _stance(future: Enumeration, view: BattleState, order: Action) -> Chances:
    own, enemy = view.ships
    chances: Chances = {}
    for reply in ORDERS_OF[Stage.STANCE]:
        if reply is not order and legal_stances(view, enemy) & ~enemy.forbidden & bit(reply):
            own.orders.choice, enemy.orders.choice = order, reply
            after = future.until(_at(view, Step.STANCE), lambda state: state.step != Step.STANCE)
            if order in _MOVES:
                chances[f"you may {_MOVES[order]}, if opposed"] = share(after, partial(_moves, 0))
            if reply in _MOVES:
                chances[f"it may {_MOVES[reply]}, if it tries"] = share(after, partial(_moves, 1))
    return chances


def _moves(side: int, state: BattleState) -> bool:
    return legal_ranges(state, state.ships[side]) != bit(range_order(state.range))


def _maneuver(future: Enumeration, view: BattleState, order: Action) -> Chances:
    """Each further pick can make every check harder, so these hold if the plan ends here."""
    own = view.ships[0]
    if order is not Action.DONE:
        plan_maneuver(own, order)
    plan = list(own.orders.plan[: own.orders.slots])
    slots = [
        chance_to_pass(future.stories(_at(view, Step.MANEUVERS, n)), What.MANEUVER)
        for n in range(len(plan))
    ]
    chances = {"succeeds": slots[-1 - plan[::-1].index(order)]} if order in plan else {}
    if len(plan) > len(chances):
        chances["whole plan succeeds"] = float(np.prod(slots))
    if order is Action.RAM:
        own.ramming = picks(own, order)
        with suppress(TooManyWays):
            blows = future.stories(_at(view, Step.RAM))
            for side, whom in ((1, "it"), (0, "you")):
                chances[f"wrecks {whom}"] = chances["succeeds"] * chance_of_wreck(blows, side)
    return chances


def _shot(future: Enumeration, view: BattleState, order: Action) -> Chances:
    if order is Action.HOLD_FIRE:
        return {}
    own = view.ships[0]
    # Earlier shots may take its target first, in too many ways to list.
    proviso = " by itself" * any(weapon.aim for weapon in own.weapons)
    for k in range(own.weapon_count):
        own.weapons[k].aim = order if k == own.orders.weapon else Action.WAIT
    shot = summed(future.stories(_at(view, Step.GUNFIRE)))
    effects = {
        "damages the hull": shot.hull_damage.at_least(1),
        "takes a sail": shot.sail,
        "wrecks a weapon": shot.weapon,
        "takes a rudder": shot.rudder,
        "starts a fire": shot.fire,
        "wrecks the ship": shot.wreck,
    }
    return {"hits": shot.hit} | {effect + proviso: p for effect, p in effects.items() if p}


def _boarding(future: Enumeration, view: BattleState, order: Action) -> Chances:
    """Before any gunfire, against an enemy who holds; for one who holds, against a boarder."""
    own, enemy = view.ships
    own.party.order, enemy.party.order = order, Action.HOLD
    if order is Action.GRAPPLE:
        return _grapple(future, view)
    if order is Action.LAUNCH:
        own.ornithopters = 1
        after = future.until(_at(view, Step.FLIGHTS), lambda state: state.cursor > 0)
        return {"each flies across": share(after, lambda state: not state.ships[0].ornithopters)}
    if order is Action.CUT:
        after = future.until(_at(view, Step.CUTTING), lambda state: state.step != Step.CUTTING)
        return {"cuts free, if left alone": share(after, lambda state: not state.lines)}
    if order is Action.STRIKE or not engaged(view):
        return {}
    if order is Action.HOLD:
        if not legal_boarding_orders(view, enemy) & ~enemy.forbidden & bit(Action.BOARD):
            return {}
        enemy.party.order = Action.BOARD
    bout = future.stories(future.until(_at(view, Step.MELEE), lambda state: state.cursor > 0))
    if order is Action.HOLD:
        return {"wins the first bout, if boarded": chance_of(bout, What.BOUT, 1, Outcome.FAILURE)}
    return {"wins the first bout, if held": chance_of(bout, What.BOUT, 0, Outcome.SUCCESS)}


def _grapple(future: Enumeration, view: BattleState) -> Chances:
    view.ships[0].speed = view.ships[1].speed = 0  # which saves listing a collision's damage
    start = _at(view, Step.ALONGSIDE)
    after = future.until(start, lambda state: state.step > Step.GRAPNELS)
    return {
        "engages": share(after, engaged),
        "collides": chance_of(future.stories(start), What.ALONGSIDE, 0, Outcome.COLLISION),
    }


_RECKONERS = {
    Stage.STANCE: _stance,
    Stage.MANEUVERS: _maneuver,
    Stage.TARGETS: _shot,
    Stage.BOARDING: _boarding,
}
