"""The nine maneuvers: which may be picked, their checks and their effects."""

from skyenv.engine.damage import crash_into
from skyenv.engine.dice import check, roll, succeeded
from skyenv.engine.grapnels import engage, lines_to_engage
from skyenv.engine.jit import jit
from skyenv.engine.ship import (
    add_to_tally,
    bit,
    enemy_of,
    engaged,
    handling,
    offer,
    top_speed,
    whose_turn,
)
from skyenv.engine.state import BattleState, ShipState
from skyenv.engine.table import Table, What, note
from skyenv.sheets.rules import Pressing
from skyenv.terms import ARC_COUNT, Action, Tally

_ALWAYS_OPEN = (
    bit(Action.TURN_PORT) | bit(Action.TURN_STARBOARD) | bit(Action.EVADE) | bit(Action.POSITION)
)


@jit
def picks(ship: ShipState, maneuver: int) -> int:
    """How often a maneuver has been picked this round."""
    return ship.orders.picks[maneuver - Action.ACCELERATE]


@jit
def legal_maneuvers(battle: BattleState, ship: ShipState) -> int:
    if engaged(battle) or ship.sails.left == 0:
        return bit(Action.DONE)
    free = ship.orders.slots < handling(ship) + battle.rules.max_pressing
    heaves, rams = picks(ship, Action.HEAVE_TO), picks(ship, Action.RAM)
    can_heave = heaves < ship.speed and picks(ship, Action.ACCELERATE) == 0
    legal = (
        bit(Action.DONE)
        | offer(Action.HEAVE_TO, can_heave and (free or heaves > 0))
        | offer(Action.RAM, rams < ship.spare and (free or rams > 0))
    )
    if not free:
        return legal
    legal |= _ALWAYS_OPEN
    legal |= offer(Action.ACCELERATE, heaves == 0 and ship.speed < _speed_cap(battle, ship))
    if not battle.at_sea:
        level = picks(ship, Action.CLIMB) + picks(ship, Action.DIVE) == 0
        legal |= offer(Action.CLIMB, level) | offer(Action.DIVE, level)
        legal |= offer(Action.ROLL, picks(ship, Action.ROLL) == 0)
    return legal


@jit
def _speed_cap(battle: BattleState, ship: ShipState) -> int:
    return ship.full_speed if battle.rules.accelerate_past_damage else top_speed(ship)


@jit
def plan_maneuver(ship: ShipState, maneuver: Action) -> None:
    orders = ship.orders
    shares_a_slot = maneuver == Action.HEAVE_TO or maneuver == Action.RAM
    if not (shares_a_slot and picks(ship, maneuver) > 0):
        orders.plan[orders.slots] = maneuver
        orders.slots += 1
    orders.picks[maneuver - Action.ACCELERATE] += 1


@jit
def attempt_next_maneuver(battle: BattleState, table: Table) -> bool:
    """Roll for one slot. True when every slot of both ships is rolled."""
    first_has = battle.ships[0].orders.slots
    slots = first_has + battle.ships[1].orders.slots
    if slots > 0:
        ship = whose_turn(battle, first_has)
        slot = battle.cursor - ship.side * first_has
        if _maneuver_succeeds(battle, table, ship, slot):
            _carry_out(battle, table, ship, ship.orders.plan[slot])
    return battle.cursor + 1 >= slots


@jit
def _maneuver_succeeds(battle: BattleState, table: Table, ship: ShipState, slot: int) -> bool:
    maneuver = ship.orders.plan[slot]
    if ship.extended_rudders and slot + 1 == handling(ship):
        test = check(battle, table, ship, What.RUDDER_TEST, maneuver, 3, ship.captain, 0)
        if not succeeded(test):
            return False
    dice = 3 + _pressing_dice(battle, ship, slot)
    if maneuver == Action.HEAVE_TO:
        dice += picks(ship, maneuver) - 1
    bonus = unused_slot_bonus(battle, ship, ship.orders.slots)
    return succeeded(
        check(battle, table, ship, What.MANEUVER, maneuver, dice, ship.seamanship, bonus)
    )


@jit
def unused_slot_bonus(battle: BattleState, ship: ShipState, slots: int) -> int:
    return battle.rules.unused_slot_bonus * max(0, handling(ship) - slots)


@jit
def _pressing_dice(battle: BattleState, ship: ShipState, slot: int) -> int:
    counted = ship.orders.slots if battle.rules.pressing == Pressing.ALL_CHECKS else slot + 1
    return max(0, counted - handling(ship))


@jit
def _carry_out(battle: BattleState, table: Table, ship: ShipState, maneuver: Action) -> None:
    if maneuver == Action.ACCELERATE:
        _set_speed(battle, table, ship, min(ship.speed + 1, _speed_cap(battle, ship)))
    elif maneuver == Action.HEAVE_TO:
        _set_speed(battle, table, ship, ship.speed - picks(ship, maneuver))
    elif maneuver == Action.TURN_PORT:
        _come_about(battle, table, ship, 1)
    elif maneuver == Action.TURN_STARBOARD:
        _come_about(battle, table, ship, ARC_COUNT - 1)
    elif maneuver == Action.RAM:
        ship.ramming = picks(ship, maneuver)
    else:
        ship.evasions += maneuver == Action.EVADE
        ship.position += maneuver == Action.POSITION
        ship.climbed |= maneuver == Action.CLIMB
        ship.dived |= maneuver == Action.DIVE
        ship.rolled |= maneuver == Action.ROLL


@jit
def _set_speed(battle: BattleState, table: Table, ship: ShipState, speed: int) -> None:
    ship.speed = speed
    note(battle, table, ship, What.SPEED, 0, speed)


@jit
def _come_about(battle: BattleState, table: Table, ship: ShipState, turns_to_port: int) -> None:
    ship.facing = (ship.facing + turns_to_port) % ARC_COUNT
    note(battle, table, ship, What.FACING, ship.facing, 0)


@jit
def land_ram(battle: BattleState, table: Table) -> None:
    """Only the captain with the advantage can have rammed."""
    rammer = battle.ships[0] if battle.ships[0].advantage else battle.ships[1]
    rammer.spare = 0
    if rammer.ramming == 0:
        return
    target = enemy_of(battle, rammer)
    dice = battle.rules.ram_dice * rammer.ramming
    weight = dice * (rammer.size_category - target.size_category)
    damage = max(0, roll(battle, table, rammer, What.RAM_DAMAGE, dice) + weight)
    prow_dice = battle.rules.prow_dice * rammer.size_category * rammer.ram_prow
    prow = roll(battle, table, rammer, What.PROW_DAMAGE, prow_dice)
    crash_into(battle, table, target, damage + prow)
    crash_into(battle, table, rammer, damage // 2 - rammer.ram_prow)
    rammer.ramming = 0
    add_to_tally(rammer, Tally.RAMS, 1)
    engage(battle, table, rammer, lines_to_engage(battle))
