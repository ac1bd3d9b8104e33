"""Sighting, stances, the Captain contest and the change of range."""

from skyenv.engine.dice import margin, roll
from skyenv.engine.jit import jit
from skyenv.engine.ship import bit, engaged, offer, pace
from skyenv.engine.state import NO_RANGE, BattleState, ShipState
from skyenv.engine.table import Table, What, note
from skyenv.terms import SIGHT, Action, Role


@jit
def sight_enemy(battle: BattleState, table: Table) -> None:
    ship = battle.ships[0]
    if battle.range == NO_RANGE:
        battle.range = battle.rules.sighting[roll(battle, table, ship, What.SIGHTING, 1) - 1]
    note(battle, table, ship, What.RANGE, 0, battle.range)


@jit
def legal_stances(battle: BattleState, ship: ShipState) -> int:
    if engaged(battle) or ship.sails.left == 0:
        return bit(Action.TRACK)
    on_station = ship.role != Role.GUARD or battle.range < battle.rules.guard_range
    return bit(Action.CLOSE) | bit(Action.TRACK) | offer(Action.WITHDRAW, on_station)


@jit
def reveal_stances(battle: BattleState, table: Table) -> None:
    """Show both stances and, where they oppose, find who may move and how far."""
    if engaged(battle):
        return
    first, second = battle.ships[0], battle.ships[1]
    for ship in (first, second):
        ship.stance = ship.orders.choice
        note(battle, table, ship, What.ORDER, ship.stance, 0)
    if first.stance != second.stance:
        _contest(battle, table)
    settle_leads(battle)


@jit
def settle_leads(battle: BattleState) -> None:
    first, second = battle.ships[0], battle.ships[1]
    if first.stance != second.stance:
        first.lead = _lead(battle, first, second)
        second.lead = _lead(battle, second, first)


@jit
def _contest(battle: BattleState, table: Table) -> None:
    first, second = battle.ships[0], battle.ships[1]
    gap = margin(battle, table, first, first.captain, contest_bonus(battle, first))
    gap -= margin(battle, table, second, second.captain, contest_bonus(battle, second))
    if gap != 0:
        winner = first if gap > 0 else second
        winner.advantage = True
        note(battle, table, winner, What.ADVANTAGE, 0, 0)


@jit
def contest_bonus(battle: BattleState, ship: ShipState) -> int:
    return ship.position * battle.rules.position_bonus + ship.escorts * battle.rules.escort_bonus


@jit
def _lead(battle: BattleState, ship: ShipState, enemy: ShipState) -> int:
    if ship.stance == Action.TRACK or pace(ship) == 0:
        return 0
    edge = battle.rules.advantage_lead * (ship.advantage - enemy.advantage)
    return max(0, pace(ship) - pace(enemy) + edge)


@jit
def range_order(hexes: int) -> int:
    """The order that asks for this range. ESCAPE follows RANGE_10."""
    return Action.RANGE_0 + hexes


@jit
def legal_ranges(battle: BattleState, ship: ShipState) -> int:
    nearest = farthest = battle.range
    if ship.stance == Action.CLOSE:
        nearest = max(0, battle.range - ship.lead)
    elif ship.stance == Action.WITHDRAW:
        bound = battle.rules.guard_range if ship.role == Role.GUARD else SIGHT + 1
        farthest = min(bound, battle.range + ship.lead)
    return bit(range_order(farthest) + 1) - bit(range_order(nearest))


@jit
def move(battle: BattleState, table: Table) -> None:
    first, second = battle.ships[0], battle.ships[1]
    before = battle.range
    if first.stance == second.stance:
        _move_in_accord(battle, table)
    else:
        _move_opposed(battle, first if first.lead > 0 else second)
    if not engaged(battle):
        note(battle, table, first, What.RANGE, 0, battle.range)
    for ship in (first, second):
        if before > 0 and battle.rules.ram_from_range_zero_only:
            ship.spare = 0
        # Last round's maneuvers have now had their effect.
        ship.lead = ship.position = 0
        ship.climbed = ship.dived = False


@jit
def _move_in_accord(battle: BattleState, table: Table) -> None:
    first, second = battle.ships[0], battle.ships[1]
    both = pace(first) + pace(second)
    if first.stance == Action.WITHDRAW:
        battle.range = min(SIGHT + 1, battle.range + both)
    elif first.stance == Action.CLOSE:
        left_over = both - battle.range
        battle.range = max(0, -left_over)
        if left_over > 0:
            _contest(battle, table)
            first.spare = left_over * first.advantage
            second.spare = left_over * second.advantage


@jit
def _move_opposed(battle: BattleState, mover: ShipState) -> None:
    """Opposed stances: only the ship with the lead moves the range."""
    chosen = mover.orders.choice - Action.RANGE_0
    if chosen == 0 and mover.stance == Action.CLOSE and mover.advantage:
        mover.spare = mover.lead - battle.range
    battle.range = chosen
