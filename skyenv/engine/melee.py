"""The melee between engaged ships: waves of bouts, morale and footholds. A house rule."""

from skyenv.engine.boarding import muster, step_forward, wins_bout
from skyenv.engine.dice import passes
from skyenv.engine.jit import jit
from skyenv.engine.ship import enemy_of, engaged, frontage, hands, lose_hand
from skyenv.engine.state import BattleState, ShipState
from skyenv.engine.table import Table, What, note
from skyenv.terms import Action, Ending


@jit
def boards(ship: ShipState) -> bool:
    return ship.party.order == Action.BOARD


@jit
def fight_next_bout(battle: BattleState, table: Table) -> bool:
    """Fight one bout, or begin a wave. True when the melee is over for this round."""
    first, second = battle.ships[0], battle.ships[1]
    if battle.bouts > 0:
        battle.bouts -= 1
        boarder = first if boards(first) else second
        _fight(battle, table, boarder, enemy_of(battle, boarder))
    elif battle.wave < battle.rules.waves and (boards(first) or boards(second)):
        battle.wave += 1
        battle.bouts = min(frontage(battle), hands(first), hands(second))
        muster(first)
        muster(second)
    else:
        return True
    return False


@jit
def _fight(battle: BattleState, table: Table, boarder: ShipState, defender: ShipState) -> None:
    marine_attacks = step_forward(boarder, boarder.party.marines > 0)
    marine_defends = step_forward(defender, defender.party.marines > 0)
    modifier = -_order_modifier(battle, defender, boarder)
    if wins_bout(battle, table, boarder, What.BOUT, marine_attacks, marine_defends, modifier):
        lose_hand(battle, table, defender, marine_defends)
        defender.party.bouts_lost += 1
    else:
        lose_hand(battle, table, boarder, marine_attacks)
        boarder.party.bouts_lost += 1


@jit
def _order_modifier(battle: BattleState, defender: ShipState, boarder: ShipState) -> int:
    if defender.party.order == Action.CUT:
        return -battle.rules.cut_penalty
    if defender.party.order == Action.HOLD and battle.wave == 1 and not boarder.foothold:
        return battle.rules.hold_bonus
    return 0


@jit
def roll_morale(battle: BattleState, table: Table) -> None:
    first, second = battle.ships[0], battle.ships[1]
    if first.party.bouts_lost == second.party.bouts_lost:
        return
    ship = first if first.party.bouts_lost > second.party.bouts_lost else second
    enemy = enemy_of(battle, ship)
    if 2 * hands(ship) > ship.starting_hands or min(hands(ship), hands(enemy)) == 0:
        return
    dice = 4 if hands(enemy) >= 2 * hands(ship) else 3
    if passes(battle, table, ship, What.MORALE, dice, ship.captain):
        return
    if boards(enemy):
        ship.fate = Ending.CAPTURE
    else:
        ship.shaken = True
        note(battle, table, ship, What.SHAKEN, 0, 0)


@jit
def settle_foothold(battle: BattleState, table: Table, ship: ShipState) -> None:
    lost, won = ship.party.bouts_lost, enemy_of(battle, ship).party.bouts_lost
    holds = engaged(battle) and boards(ship) and (lost < won or (lost == won and ship.foothold))
    if holds != ship.foothold:
        ship.foothold = holds
        note(battle, table, ship, What.FOOTHOLD if holds else What.FOOTHOLD_LOST, 0, 0)
