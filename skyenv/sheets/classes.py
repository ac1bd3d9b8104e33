"""Kinds of weapon and classes of hull, printed or a designer's own."""

import tomllib
from collections.abc import Mapping
from importlib.resources import files
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from skyenv.errors import nearest
from skyenv.sheets import limits
from skyenv.sheets.fields import Armor, Hands, Name, Named, Sheet, Strength, Within, find_name
from skyenv.sheets.mistakes import Mistake, Mistakes
from skyenv.sheets.rules import Range
from skyenv.terms import Arc

Hexes = Annotated[int, Within(0, 200)]
Ornithopters = Annotated[int, Within(0, limits.ORNITHOPTERS)]


def _as_printed(rate: Any) -> Any:
    return rate.removeprefix("1/") if isinstance(rate, str) else rate


class WeaponKind(Sheet):
    """A `[weapon_kinds.NAME]` table."""

    space: Hexes
    """Hexes that it takes."""
    min_range: Range = 0
    """The nearest range at which it fires."""
    max_range: Range
    """The farthest range at which it fires."""
    dice: Annotated[int, Within(1, limits.DICE)]
    """Dice of damage."""
    crew: Annotated[int, Within(1, 100)]
    """Hands who man it."""
    rate: Annotated[int, Within(1, limits.RATE), BeforeValidator(_as_printed)] = 1
    """It fires once in this many rounds; `"1/2"` is read as 2."""
    gunpowder: bool = False
    """Whether its crew needs Guns or Mechanician."""
    incendiary: bool = False
    """Whether it starts fires."""

    @model_validator(mode="after")
    def _reaches_somewhere(self) -> Self:
        if self.min_range > self.max_range:
            raise ValueError("min_range is past max_range")
        return self


class Mount(Sheet):
    """One weapon aboard a ship."""

    kind: Name
    """A printed weapon, or one from a `weapon_kinds` table."""
    arc: Named[Arc]
    """`bow`, `starboard`, `stern` or `port`."""
    concealed: bool = False
    """Whether it is hidden until it fires, for one more hex."""


Mounts = Annotated[tuple[Mount, ...], Field(max_length=limits.WEAPONS)]


class Hull(Sheet):
    """A `[hulls.NAME]` table."""

    size: Annotated[int, Within(1, limits.SIZE)]
    """Megahexes of main deck."""
    strength: Strength | None = None
    """ST; by default 3 for each hex of deck and hold."""
    speed: Annotated[int, Within(1, limits.SPEED)]
    """MA."""
    armor: Armor | None = None
    """AD; by default 4 for each Size."""
    handling: Annotated[int, Within(1, limits.HANDLING)]
    """Maneuvers a round."""
    sailors: Annotated[int, Within(1, limits.HANDS)]
    """The usual sailors, the captain among them."""
    marines: Hands = 0
    """The usual marines."""
    watch: Annotated[int, Within(1, limits.HANDS)]
    """Hands needed to sail it."""
    berths: Hands | None = None
    """The most people that it carries; by default its usual crew."""
    weapon_hexes: Hexes = 0
    """Space for weapons of any arc."""
    gun_deck_hexes: Hexes = 0
    """Further space below deck, for weapons that fire to the sides."""
    weapons: Mounts = ()
    """The usual weapons."""
    ornithopters: Ornithopters = 0
    """The usual ornithopters."""
    skeleton: Annotated[int, Within(1, limits.SIZE)] | None = None
    """Hexes of its dragon skeleton; by default just enough to lift it."""
    seaworthy: bool = True
    """Whether it can fight at sea."""
    price: Annotated[int, Within(1, 10**12)] | None = None
    """Its base cost in dollars, if that is known."""


_PRINTED = tomllib.loads((files(__package__) / "classes.toml").read_text(encoding="utf-8"))
WEAPONS = {name: WeaponKind(**table) for name, table in _PRINTED["weapon_kinds"].items()}
HULLS = {name: Hull(**table) for name, table in _PRINTED["hulls"].items()}


def _over(printed: Mapping[str, Sheet]) -> BeforeValidator:
    """An entry with a printed name needs only the keys that it changes."""

    def fill(name: str, entry: Any) -> Any:
        if not isinstance(entry, dict):
            return entry
        if known := find_name(str(name), printed):
            return dict(printed[known]) | entry
        if meant := nearest(str(name), printed):
            fields = type(printed[meant]).model_fields
            if lacks := [key for key in fields if fields[key].is_required() and key not in entry]:
                fault = f"a new one also needs {', '.join(lacks)}; did you mean {meant!r}?"
                raise Mistakes([Mistake((name,), fault)])
        return entry

    return BeforeValidator(
        lambda own: {name: fill(name, own[name]) for name in own} if isinstance(own, dict) else own
    )


_OWN: Any = Field(default_factory=dict, max_length=limits.DESIGNS)
OwnWeapons = Annotated[dict[Name, WeaponKind], _OWN, _over(WEAPONS)]
OwnHulls = Annotated[dict[Name, Hull], _OWN, _over(HULLS)]
