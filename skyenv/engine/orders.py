"""Taking sealed orders, one pick at a time."""

from typing import Any

from skyenv.engine.boarding import legal_boarding_orders, silences_weapons
from skyenv.engine.gunnery import legal_targets, man_weapons, next_weapon_to_aim
from skyenv.engine.jit import jit
from skyenv.engine.maneuvers import legal_maneuvers, plan_maneuver
from skyenv.engine.movement import legal_ranges, legal_stances, range_order
from skyenv.engine.ship import bit, enemy_of
from skyenv.engine.state import MANEUVER_COUNT, NO_WEAPON, BattleState, ShipState, Step
from skyenv.terms import Action, Stage


@jit
def legal_orders(ship: ShipState) -> int:
    """A bit for each order open to this captain now. WAIT is open only when nothing else is."""
    return ship.orders.legal if ship.orders.legal != 0 else bit(Action.WAIT)


@jit
def is_legal(ship: ShipState, action: int) -> bool:
    return legal_orders(ship) & bit(action) != 0


@jit
def passive_order(battle: BattleState, ship: ShipState) -> int:
    """The order that changes least, for the question that this captain is being asked."""
    stage = ship.orders.stage
    if stage == Stage.STANCE:
        return Action.TRACK.value
    if stage == Stage.RANGE:
        return range_order(battle.range)
    if stage == Stage.MANEUVERS:
        return Action.DONE.value
    if stage == Stage.BOARDING:
        return Action.HOLD.value
    return Action.HOLD_FIRE.value if stage == Stage.TARGETS else Action.WAIT.value


@jit
def open_stage(battle: BattleState, ship: ShipState) -> None:
    """Put the first question of the step that the battle has reached."""
    orders = ship.orders
    if battle.step == Step.STANCE:
        orders.stage = Stage.STANCE
    elif battle.step == Step.RANGE:
        orders.stage = Stage.RANGE
    elif battle.step == Step.MANEUVERS:
        orders.stage = Stage.MANEUVERS
    else:
        man_weapons(ship)
        if battle.range == 0:
            orders.stage = Stage.BOARDING
        else:
            _turn_to_weapon(battle, ship, 0)
    _ask(battle, ship)


@jit
def give_order(battle: BattleState, ship: ShipState, action: int) -> None:
    """Take one pick, which must be legal or passive."""
    if ship.orders.legal != 0:
        ship.decisions += 1
        _take(battle, ship, action)
        _ask(battle, ship)


@jit
def forget_orders(ship: ShipState) -> None:
    """Clear picks that have been carried out, so that like battles have like records."""
    orders = ship.orders
    orders.choice = Action.WAIT
    for slot in range(orders.slots):
        orders.plan[slot] = Action.WAIT
    for maneuver in range(MANEUVER_COUNT):
        orders.picks[maneuver] = 0
    orders.slots = 0


@jit
def _ask(battle: BattleState, ship: ShipState) -> None:
    """Find the next real choice, making each choice that has one answer."""
    while ship.orders.stage != Stage.NONE:
        legal = _open_orders(battle, ship) & ~ship.forbidden
        if legal & (legal - 1) != 0:
            ship.orders.legal = legal
            return
        only = passive_order(battle, ship)
        if legal != 0 and legal != bit(only):
            only = 0
            while legal != bit(only):
                only += 1
        _take(battle, ship, only)
    ship.orders.legal = 0


@jit
def _open_orders(battle: BattleState, ship: ShipState) -> int:
    stage = ship.orders.stage
    if stage == Stage.STANCE:
        return legal_stances(battle, ship)
    if stage == Stage.RANGE:
        return legal_ranges(battle, ship)
    if stage == Stage.MANEUVERS:
        return legal_maneuvers(battle, ship)
    if stage == Stage.BOARDING:
        return legal_boarding_orders(battle, ship)
    return legal_targets(enemy_of(battle, ship))


@jit
def _take(battle: BattleState, ship: ShipState, action: Any) -> None:
    """`action` is an `Action`'s number, since a kernel cannot make one from it."""
    orders = ship.orders
    if orders.stage == Stage.MANEUVERS and action != Action.DONE:
        plan_maneuver(ship, action)
    elif orders.stage == Stage.TARGETS:
        if action != Action.HOLD_FIRE:
            ship.weapons[orders.weapon].aim = action
        _turn_to_weapon(battle, ship, orders.weapon + 1)
    else:
        orders.choice = action
        if orders.stage == Stage.BOARDING and not silences_weapons(battle, ship, action):
            _turn_to_weapon(battle, ship, 0)
        else:
            orders.stage = Stage.NONE


@jit
def _turn_to_weapon(battle: BattleState, ship: ShipState, start: int) -> None:
    k = next_weapon_to_aim(battle, ship, start)
    ship.orders.stage = Stage.NONE if k == NO_WEAPON else Stage.TARGETS
    ship.orders.weapon = max(0, k)
