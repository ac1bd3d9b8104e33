"""Who wins, how, and what it pays."""

from skyenv.engine.jit import jit
from skyenv.engine.ship import engaged, hands
from skyenv.engine.state import NOBODY, BattleState, ShipState
from skyenv.engine.table import Table, What, note
from skyenv.terms import SIGHT, Action, Ending, Role


@jit
def check_range(battle: BattleState, table: Table) -> None:
    """The endings that movement can bring."""
    first, second = battle.ships[0], battle.ships[1]
    if battle.range > SIGHT:
        winner = _the_hunted(battle)
        if winner == NOBODY and first.stance != second.stance:
            winner = 1 if first.stance == Action.WITHDRAW else 0
        for ship in (first, second):
            if ship.stance == Action.WITHDRAW:
                ship.fate = Ending.ESCAPE
        _end(battle, table, Ending.ESCAPE, winner)
    elif battle.range <= battle.objective_range:
        _end(battle, table, Ending.OBJECTIVE, 1 - _the_hunted(battle))


@jit
def check_losses(battle: BattleState, table: Table) -> None:
    """The endings that rams, gunfire, boarding and hazards can bring. Two losses draw."""
    first, second = _loss(battle.ships[0]), _loss(battle.ships[1])
    battle.ships[0].fate, battle.ships[1].fate = first, second
    if first != Ending.NONE and second != Ending.NONE:
        _end(battle, table, Ending.WRECK if first == Ending.WRECK else second, NOBODY)
    elif first != Ending.NONE:
        _end(battle, table, first, 1)
    elif second != Ending.NONE:
        _end(battle, table, second, 0)
    elif battle.objective_engaged and engaged(battle):
        _end(battle, table, Ending.OBJECTIVE, 1 - _the_hunted(battle))


@jit
def check_limit(battle: BattleState, table: Table) -> None:
    if battle.round_number >= battle.round_limit:
        _end(battle, table, Ending.LIMIT, _the_hunted(battle))


@jit
def reward(battle: BattleState, side: int) -> float:
    if battle.winner == NOBODY:
        return 0.0
    stake = battle.rewards[battle.ending]
    return stake if battle.winner == side else -stake


@jit
def _loss(ship: ShipState) -> Ending:
    if ship.hull < 0:
        return Ending.WRECK
    if ship.fate == Ending.NONE and hands(ship) == 0:
        return Ending.CAPTURE
    return ship.fate


@jit
def _the_hunted(battle: BattleState) -> int:
    """The quarry or the guard; nobody between two hunters."""
    for side in range(2):
        if battle.ships[side].role != Role.HUNTER:
            return side
    return NOBODY


@jit
def _end(battle: BattleState, table: Table, ending: Ending, winner: int) -> None:
    battle.ending = ending
    battle.winner = winner
    note(battle, table, battle.ships[0], What.ENDING, ending, winner)
