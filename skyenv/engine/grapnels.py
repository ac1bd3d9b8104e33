"""Coming alongside, collisions, making lines fast and cutting them."""

from skyenv.engine.damage import crash_into
from skyenv.engine.dice import check, passes, roll, succeeded
from skyenv.engine.jit import jit
from skyenv.engine.ship import add_to_tally, enemy_of, frontage, hands, whose_turn
from skyenv.engine.state import BattleState, ShipState
from skyenv.engine.table import Outcome, Table, What, note
from skyenv.sheets.rules import CollisionSpeed
from skyenv.terms import Action, Tally


@jit
def lines_to_engage(battle: BattleState) -> int:
    return battle.rules.lines_per_size * frontage(battle)


@jit
def can_grapple(battle: BattleState, ship: ShipState) -> bool:
    return ship.sails.left > 0 and hands(ship) >= lines_to_engage(battle)


@jit
def come_alongside(battle: BattleState, table: Table) -> None:
    """Test each captain who ordered a grapple and, after the gunfire, still can."""
    first, second = battle.ships[0], battle.ships[1]
    for ship in (first, second):
        if ship.party.order == Action.GRAPPLE and can_grapple(battle, ship):
            add_to_tally(ship, Tally.GRAPPLES, 1)
    for ship in (first, second):
        if ship.party.order == Action.GRAPPLE and can_grapple(battle, ship):
            outcome = check(battle, table, ship, What.ALONGSIDE, 0, 4, ship.captain, 0)
            if outcome == Outcome.COLLISION:
                _collide(battle, table, first, second)
                _collide(battle, table, second, first)
                return
            ship.party.alongside = succeeded(outcome)


@jit
def _collide(battle: BattleState, table: Table, ship: ShipState, other: ShipState) -> None:
    speed = ship.speed
    if battle.rules.collision_speed == CollisionSpeed.RELATIVE:
        speed = abs(ship.speed - other.speed)
    damage = roll(battle, table, ship, What.COLLISION, battle.rules.collision_dice * speed)
    crash_into(battle, table, ship, damage)
    ship.party.alongside = False


@jit
def throw_next_grapnel(battle: BattleState, table: Table) -> bool:
    """Throw one grapnel. True when all are thrown, and have held or come away."""
    first, second = battle.ships[0], battle.ships[1]
    if battle.cursor < _throwers(battle, first) + _throwers(battle, second):
        ship = whose_turn(battle, _throwers(battle, first))
        hand = battle.cursor - ship.side * _throwers(battle, first)
        rules = battle.rules
        dexterity = rules.marine_dexterity if hand < ship.marines else rules.sailor_dexterity
        ship.party.lines += passes(battle, table, ship, What.GRAPNEL, 3, dexterity)
        return False
    better = first if first.party.lines >= second.party.lines else second
    if better.party.lines >= lines_to_engage(battle):
        engage(battle, table, better, better.party.lines)
        battle.lines_settling = battle.rules.grapnels_hold_a_round
    for ship in (first, second):
        ship.party.lines = 0
        ship.party.alongside = False
    return True


@jit
def _throwers(battle: BattleState, ship: ShipState) -> int:
    return ship.party.alongside * min(
        hands(ship), battle.rules.grapnels_per_size * frontage(battle)
    )


@jit
def engage(battle: BattleState, table: Table, ship: ShipState, lines: int) -> None:
    battle.lines = lines
    battle.ships[0].speed = battle.ships[1].speed = 0
    note(battle, table, ship, What.ENGAGED, 0, lines)


@jit
def cut_next_line(battle: BattleState, table: Table) -> bool:
    """Swing one axe. True when all have swung, or the ships have parted."""
    first, second = battle.ships[0], battle.ships[1]
    if battle.cursor >= _cutters(battle, first) + _cutters(battle, second):
        return True
    ship = whose_turn(battle, _cutters(battle, first))
    dice = 4 if enemy_of(battle, ship).foothold else 3
    battle.lines -= passes(battle, table, ship, What.CUT, dice, battle.rules.cut_target)
    if battle.lines >= frontage(battle):
        return False
    battle.lines = 0
    note(battle, table, ship, What.PARTED, 0, 0)
    return True


@jit
def _cutters(battle: BattleState, ship: ShipState) -> int:
    if ship.party.order != Action.CUT:
        return 0
    return min(hands(ship), battle.rules.cutters_per_size * frontage(battle))
