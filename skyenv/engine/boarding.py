"""The orders at range 0, and the bout that raids and the melee share."""

from skyenv.engine.dice import check, succeeded
from skyenv.engine.grapnels import can_grapple
from skyenv.engine.jit import jit
from skyenv.engine.ship import add_to_tally, bit, enemy_of, engaged, offer
from skyenv.engine.state import BattleState, ShipState
from skyenv.engine.table import Table, What, note
from skyenv.terms import Action, Ending, Tally


@jit
def legal_boarding_orders(battle: BattleState, ship: ShipState) -> int:
    beaten = ship.sails.left == 0 or enemy_of(battle, ship).foothold
    legal = bit(Action.HOLD) | offer(Action.STRIKE, beaten)
    if engaged(battle):
        can_board = not (ship.shaken or battle.lines_settling)
        return legal | bit(Action.CUT) | offer(Action.BOARD, can_board)
    legal |= offer(Action.GRAPPLE, can_grapple(battle, ship))
    return legal | offer(Action.LAUNCH, min(ship.ornithopters, ship.marines) > 0)


@jit
def silences_weapons(battle: BattleState, ship: ShipState, order: Action) -> bool:
    if order == Action.HOLD:
        return bool(enemy_of(battle, ship).foothold)
    return order != Action.GRAPPLE and order != Action.LAUNCH


@jit
def reveal_boarding_orders(battle: BattleState, table: Table) -> None:
    if battle.range > 0:
        return
    first, second = battle.ships[0], battle.ships[1]
    both_strike = first.orders.choice == Action.STRIKE and second.orders.choice == Action.STRIKE
    battle.lines_settling = False
    for ship in (first, second):
        note(battle, table, ship, What.ORDER, ship.orders.choice, 0)
        ship.party.order = ship.orders.choice
        if both_strike:
            ship.party.order = Action.HOLD
        elif ship.party.order == Action.STRIKE:
            ship.fate = Ending.STRIKE
        add_to_tally(ship, Tally.BOARDINGS, ship.party.order == Action.BOARD)


@jit
def muster(ship: ShipState) -> None:
    """Count every hand as yet to fight."""
    ship.party.marines = ship.marines
    ship.party.sailors = ship.sailors


@jit
def unfought(ship: ShipState) -> int:
    return ship.party.marines + ship.party.sailors


@jit
def step_forward(ship: ShipState, marine: bool) -> bool:
    """Take a marine or a sailor for the next bout, and say which it was."""
    ship.party.marines -= marine
    ship.party.sailors -= not marine
    return marine


@jit
def wins_bout(
    battle: BattleState,
    table: Table,
    attacker: ShipState,
    what: What,
    marine_attacks: bool,
    marine_defends: bool,
    modifier: int,
) -> bool:
    rules = battle.rules
    modifier += rules.marine_bonus * (int(marine_attacks) - int(marine_defends))
    return succeeded(check(battle, table, attacker, what, 0, 3, rules.bout_target, modifier))
