"""What follows from a ship's state, and what several rules do to its crew."""

from skyenv.engine.jit import jit
from skyenv.engine.state import BattleState, ShipState
from skyenv.engine.table import Table, What, note
from skyenv.sheets.rules import in_proportion
from skyenv.terms import Action, Tally

_in_proportion = jit(in_proportion)


@jit
def enemy_of(battle: BattleState, ship: ShipState) -> ShipState:
    return battle.ships[1 - ship.side]


@jit
def whose_turn(battle: BattleState, first_has: int) -> ShipState:
    """Who rolls now, in a step that runs through side 0's rolls and then side 1's."""
    return battle.ships[0] if battle.cursor < first_has else battle.ships[1]


@jit
def hands(ship: ShipState) -> int:
    return ship.sailors + ship.marines


@jit
def top_speed(ship: ShipState) -> int:
    """MA, for the sails that are left."""
    return _in_proportion(ship.full_speed, ship.sails.left, ship.sails.whole)


@jit
def handling(ship: ShipState) -> int:
    """Handling, for the rudders and the watch that are left."""
    if ship.sails.left == 0:
        return 0
    short_watch = hands(ship) < ship.watch
    steered = _in_proportion(ship.full_handling, ship.rudders.left, ship.rudders.whole)
    return max(1, steered - short_watch)


@jit
def pace(ship: ShipState) -> int:
    """Speed for the next movement."""
    return max(0, ship.speed + ship.dived - ship.climbed)


@jit
def engaged(battle: BattleState) -> bool:
    return battle.lines > 0


@jit
def frontage(battle: BattleState) -> int:
    """The smaller ship's Size, which sets the scale of all boarding."""
    return min(battle.ships[0].size_category, battle.ships[1].size_category)


@jit
def lose_hand(battle: BattleState, table: Table, ship: ShipState, marine: bool) -> None:
    if marine:
        ship.marines -= 1
    else:
        ship.sailors -= 1
    count_fallen(battle, table, ship, marine, 1)


@jit
def count_fallen(
    battle: BattleState, table: Table, ship: ShipState, marines: bool, fallen: int
) -> None:
    if fallen > 0:
        add_to_tally(ship, Tally.HANDS_LOST, fallen)
        note(battle, table, ship, What.MARINE_LOST if marines else What.SAILOR_LOST, 0, fallen)


@jit
def add_to_tally(ship: ShipState, tally: Tally, amount: int) -> None:
    ship.tally[tally.value] += amount


@jit
def bit(action: int) -> int:
    """An action's place in a set of legal or forbidden orders."""
    return 1 << int(action + 0)


@jit
def offer(action: Action, is_open: bool) -> int:
    return bit(action) if is_open else 0
