"""The two ships as they stand, in words."""

from skyenv.engine.ship import engaged, handling, top_speed
from skyenv.engine.state import BattleState, Fire, ShipState, Step
from skyenv.sheets.shipyard import Ship
from skyenv.terms import SIGHT, Arc, counted


def status(battle: BattleState, ships: tuple[Ship, Ship], viewer: int | None = None) -> list[str]:
    """Lines for the referee or, without the enemy's concealed weapons, for one side."""
    lines = [_heading(battle)]
    for side, ship in enumerate(ships):
        state = battle.ships[side]
        lines += [f"{ship.name} ({ship.side.role.name.lower()}): {_condition(state)}"]
        lines += [f"  {weapons}"] if (weapons := _weapons(state, ship, viewer)) else []
    return lines


def _heading(battle: BattleState) -> str:
    if battle.step == Step.SIGHTING:
        return "Before the sighting"
    if engaged(battle):
        where = f"engaged by {counted(battle.lines, 'line')}"
    else:
        where = "out of contact" if battle.range > SIGHT else f"range {battle.range}"
    when = "After round" if battle.step == Step.OVER else "Round"
    return f"{when} {battle.round_number} of {battle.round_limit}, {where}"


def _condition(ship: ShipState) -> str:
    notes = {
        f"ornithopters {ship.ornithopters}": ship.ornithopters,
        "on fire": ship.sails.fire != Fire.OUT or ship.rudders.fire != Fire.OUT,
        "sinking": ship.sinking,
        "has a foothold": ship.foothold,
        "shaken": ship.shaken,
    }
    return ", ".join([
        f"hull {ship.hull}/{ship.strength}",
        f"sails {ship.sails.left}/{ship.sails.whole}",
        f"rudders {ship.rudders.left}/{ship.rudders.whole}",
        f"speed {ship.speed}/{top_speed(ship)}",
        f"handling {handling(ship)}",
        f"sailors {ship.sailors}",
        f"marines {ship.marines}",
        f"{Arc(ship.facing).name.lower()} bearing",
        *(note for note, holds in notes.items() if holds),
    ])  # fmt: skip


def _weapons(state: ShipState, ship: Ship, viewer: int | None) -> str:
    told = []
    for k, weapon in enumerate(ship.weapons):
        now = state.weapons[k]
        if now.concealed and viewer not in (None, state.side):
            continue
        condition = "wrecked" if now.lost else "reloading" if now.reloading else "loaded"
        told.append(f"{weapon.label} {condition}{' (concealed)' if now.concealed else ''}")
    return "; ".join(told)
