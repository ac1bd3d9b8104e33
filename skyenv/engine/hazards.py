"""Damage at the end of a round: fire in the rigging and, at sea, water in the hull."""

from skyenv.engine.damage import damage_hull, lose_rudder, lose_sail
from skyenv.engine.dice import check, roll, succeeded
from skyenv.engine.jit import jit
from skyenv.engine.state import BattleState, Fire, Sections, ShipState
from skyenv.engine.table import Table, What, note
from skyenv.terms import Action, Ending


@jit
def suffer_hazards(battle: BattleState, table: Table) -> bool:
    """Roll for one ship. True when both have rolled."""
    ship = battle.ships[battle.cursor]
    if _fire_spreads(battle, table, ship, ship.sails, Action.AIM_SAILS):
        lose_sail(battle, table, ship)
    if _fire_spreads(battle, table, ship, ship.rudders, Action.AIM_RUDDERS):
        lose_rudder(battle, table, ship)
    if battle.at_sea:
        _take_on_water(battle, table, ship)
    return ship.side == 1


@jit
def _fire_spreads(
    battle: BattleState, table: Table, ship: ShipState, sections: Sections, place: Action
) -> bool:
    if sections.fire == Fire.KINDLED:
        sections.fire = Fire.BURNING
    elif sections.fire == Fire.BURNING:
        if not succeeded(
            check(battle, table, ship, What.FIREFIGHTING, place, 3, ship.seamanship, 0)
        ):
            return True
        sections.fire = Fire.OUT
    return False


@jit
def _take_on_water(battle: BattleState, table: Table, ship: ShipState) -> None:
    if ship.sinking > 0:
        ship.sinking -= 1
        if ship.sinking == 0:
            ship.fate = Ending.WRECK
    else:
        if _has_lost_thirds(ship, 1) and not _has_lost_thirds(ship, 2):
            damage_hull(
                battle, table, ship, roll(battle, table, ship, What.FLOODING, ship.size_category)
            )
        if not _has_lost_thirds(ship, 2):
            return
        ship.sinking = ship.size_category
    note(battle, table, ship, What.SINKING, 0, ship.sinking)


@jit
def _has_lost_thirds(ship: ShipState, thirds: int) -> bool:
    return 3 * (ship.strength - ship.hull) > thirds * ship.strength
