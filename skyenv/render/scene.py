"""The two ships as they stand, in plain values, less what is hidden from whoever looks."""

from dataclasses import dataclass
from typing import Literal

from skyenv.engine.ship import engaged, handling, top_speed
from skyenv.engine.state import BattleState, Fire, ShipState, Step, WeaponState
from skyenv.sheets.shipyard import Ship, Weapon
from skyenv.terms import SIGHT, Action, Arc, Ending, counted


@dataclass(frozen=True)
class Gauge:
    left: int
    whole: int

    def __str__(self) -> str:
        return f"{self.left}/{self.whole}"


@dataclass(frozen=True)
class WeaponScene:
    kind: str
    arc: str
    dice: int
    min_range: int
    max_range: int
    condition: Literal["loaded", "reloading", "wrecked"]
    concealed: bool


@dataclass(frozen=True)
class ShipScene:
    name: str
    ship_class: str
    role: str
    size: int
    armor: int
    hull: Gauge
    sails: Gauge
    rudders: Gauge
    speed: Gauge
    handling: int
    sailors: int
    marines: int
    starting_hands: int
    ornithopters: int
    facing: str
    weapons: tuple[WeaponScene, ...]
    stance: str | None
    advantage: bool
    evasions: int
    climbed: bool
    dived: bool
    rolled: bool
    on_fire: bool
    sinking: bool
    foothold: bool
    shaken: bool
    fate: str | None

    @property
    def conditions(self) -> list[str]:
        """What holds of it beyond this round."""
        notes = {
            "on fire": self.on_fire,
            "sinking": self.sinking,
            "has a foothold": self.foothold,
            "shaken": self.shaken,
        }
        return [note for note, holds in notes.items() if holds]


@dataclass(frozen=True)
class Scene:
    heading: str
    round: int
    round_limit: int
    range: int
    lines: int
    at_sea: bool
    ships: tuple[ShipScene, ShipScene]


def scene_of(battle: BattleState, ships: tuple[Ship, Ship], viewer: int | None) -> Scene:
    """For the referee or, without the enemy's concealed weapons, for one side."""
    first, second = (_ship(battle.ships[n], ships[n], viewer in (None, n)) for n in range(2))
    return Scene(
        heading=_heading(battle),
        round=int(battle.round_number),
        round_limit=int(battle.round_limit),
        range=int(battle.range),
        lines=int(battle.lines),
        at_sea=bool(battle.at_sea),
        ships=(first, second),
    )


def _heading(battle: BattleState) -> str:
    if battle.step == Step.SIGHTING:
        return "Before the sighting"
    if engaged(battle):
        where = f"engaged by {counted(battle.lines, 'line')}"
    else:
        where = "out of contact" if battle.range > SIGHT else f"range {battle.range}"
    when = "After round" if battle.step == Step.OVER else "Round"
    return f"{when} {battle.round_number} of {battle.round_limit}, {where}"


def _ship(state: ShipState, ship: Ship, shows_all: bool) -> ShipScene:
    weapons = (_weapon(state.weapons[k], weapon) for k, weapon in enumerate(ship.weapons))
    return ShipScene(
        name=ship.name,
        ship_class=ship.hull_name.replace("_", " "),
        role=ship.side.role.name.lower(),
        size=int(state.size_category),
        armor=int(state.armor),
        hull=Gauge(int(state.hull), int(state.strength)),
        sails=Gauge(int(state.sails.left), int(state.sails.whole)),
        rudders=Gauge(int(state.rudders.left), int(state.rudders.whole)),
        speed=Gauge(int(state.speed), int(top_speed(state))),
        handling=int(handling(state)),
        sailors=int(state.sailors),
        marines=int(state.marines),
        starting_hands=int(state.starting_hands),
        ornithopters=int(state.ornithopters),
        facing=Arc(state.facing).name.lower(),
        weapons=tuple(weapon for weapon in weapons if shows_all or not weapon.concealed),
        stance=Action(state.stance).name.lower() if state.stance else None,
        advantage=bool(state.advantage),
        evasions=int(state.evasions),
        climbed=bool(state.climbed),
        dived=bool(state.dived),
        rolled=bool(state.rolled),
        on_fire=bool(state.sails.fire != Fire.OUT or state.rudders.fire != Fire.OUT),
        sinking=bool(state.sinking),
        foothold=bool(state.foothold),
        shaken=bool(state.shaken),
        fate=Ending(state.fate).name.lower() if state.fate else None,
    )


def _weapon(state: WeaponState, weapon: Weapon) -> WeaponScene:
    return WeaponScene(
        kind=weapon.name.replace("_", " "),
        arc=weapon.arc.name.lower(),
        dice=weapon.kind.dice,
        min_range=weapon.kind.min_range,
        max_range=weapon.kind.max_range,
        condition="wrecked" if state.lost else "reloading" if state.reloading else "loaded",
        concealed=bool(state.concealed),
    )
