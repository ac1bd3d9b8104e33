"""The odds of each order that is open to a side, from what that side can see."""

from collections.abc import Callable
from typing import cast

import numpy as np

from skyenv.battle import Battle
from skyenv.engine.maneuvers import plan_maneuver
from skyenv.engine.movement import legal_stances
from skyenv.engine.ship import bit, engaged
from skyenv.engine.state import BattleState, Step
from skyenv.engine.table import Outcome, What
from skyenv.odds.enumeration import Enumeration, States, record_of
from skyenv.odds.gunnery import summed
from skyenv.odds.staging import chance_of, passed
from skyenv.terms import Action, Stage

Chances = dict[str, float]
"""What may come of an order, in words, with its chance."""

_RESISTANCE = {
    Action.CLOSE: (Action.WITHDRAW, Action.TRACK),
    Action.TRACK: (Action.CLOSE, Action.WITHDRAW),
    Action.WITHDRAW: (Action.CLOSE, Action.TRACK),
}


def order_odds(battle: Battle, side: int) -> dict[Action, Chances]:
    """For each legal order; empty for one that needs no dice."""
    reckon, future = _RECKONERS.get(battle.stage(side)), Enumeration(battle)
    return {
        order: reckon(future, _as_side_0(battle, side), order) if reckon else {}
        for order in battle.legal_orders(side)
    }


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


def _share(states: States, holds: Callable[[BattleState], object]) -> float:
    return sum(chance for state, chance in states.items() if holds(record_of(state)))


def _stance(future: Enumeration, view: BattleState, order: Action) -> Chances:
    own, enemy = view.ships
    open_to_it = [each for each in _RESISTANCE[order] if legal_stances(view, enemy) & bit(each)]
    if not open_to_it:
        return {}
    own.orders.choice, enemy.orders.choice = order, open_to_it[0]
    after = future.until(_at(view, Step.STANCE), lambda state: state.step != Step.STANCE)
    chances = {"wins a contest": _share(after, lambda state: state.ships[0].advantage)}
    if order is not Action.TRACK:
        chances["moves, if opposed"] = _share(after, lambda state: state.ships[0].lead)
    if open_to_it[0] is not Action.TRACK:
        chances["loses ground, if opposed"] = _share(after, lambda state: state.ships[1].lead)
    return chances


def _maneuver(future: Enumeration, view: BattleState, order: Action) -> Chances:
    """Each further pick can make every check harder, so these hold if the plan ends here."""
    own = view.ships[0]
    if order is not Action.DONE:
        plan_maneuver(own, order)
    plan = list(own.orders.plan[: own.orders.slots])
    slots = [
        sum(
            p
            for story, p in future.stories(_at(view, Step.MANEUVERS, n))
            if passed(story, What.MANEUVER)
        )
        for n in range(len(plan))
    ]
    chances = {"succeeds": slots[-1 - plan[::-1].index(order)]} if order in plan else {}
    if len(plan) > len(chances):
        chances["whole plan succeeds"] = float(np.prod(slots))
    return chances


def _shot(future: Enumeration, view: BattleState, order: Action) -> Chances:
    if order is Action.HOLD_FIRE:
        return {}
    own = view.ships[0]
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
    return {"hits": shot.hit} | {effect: chance for effect, chance in effects.items() if chance}


def _boarding(future: Enumeration, view: BattleState, order: Action) -> Chances:
    """Before any gunfire, against an enemy who holds; for one who holds, against a boarder."""
    own, enemy = view.ships
    own.party.order, enemy.party.order = order, Action.HOLD
    if order is Action.GRAPPLE:
        return _grapple(future, view)
    if order is Action.LAUNCH:
        own.ornithopters = 1
        after = future.until(_at(view, Step.FLIGHTS), lambda state: state.cursor > 0)
        return {"each flies across": _share(after, lambda state: not state.ships[0].ornithopters)}
    if order is Action.CUT:
        after = future.until(_at(view, Step.CUTTING), lambda state: state.step != Step.CUTTING)
        return {"cuts free, if left alone": _share(after, lambda state: not state.lines)}
    if order is Action.STRIKE or not engaged(view):
        return {}
    if order is Action.HOLD:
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
        "engages": _share(after, engaged),
        "collides": chance_of(future.stories(start), What.ALONGSIDE, 0, Outcome.COLLISION),
    }


_RECKONERS = {
    Stage.STANCE: _stance,
    Stage.MANEUVERS: _maneuver,
    Stage.TARGETS: _shot,
    Stage.BOARDING: _boarding,
}
