"""Builds a side's ship from its hull and customizations, and finds what makes it impossible."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from skyenv.sheets import limits
from skyenv.sheets.classes import Hull, Mount, WeaponKind
from skyenv.sheets.side import Side
from skyenv.terms import Arc, Customization, Setting, Talent

MEGAHEX = 7
SIDE_ARCS = (Arc.STARBOARD, Arc.PORT)
REPEATABLE = (Customization.ARMOR_PLATE, Customization.STURDY_HULL)
COST_PERCENT = {
    Customization.ADDITIONAL_SAILS: 25,
    Customization.ARMOR_PLATE: 10,
    Customization.EXTENDED_RUDDERS: 10,
    Customization.RAM: 10,
    Customization.STURDY_HULL: 10,
}

Fault = tuple[str, str]
"""A key of the side, and what is wrong with it."""


@dataclass(frozen=True)
class Weapon:
    """A weapon as mounted."""

    name: str
    kind: WeaponKind
    arc: Arc
    concealed: bool

    @property
    def label(self) -> str:
        return f"{self.arc.name.lower()} {self.name.replace('_', ' ')}"

    @property
    def space(self) -> int:
        return self.kind.space + self.concealed


@dataclass(frozen=True)
class Ship:
    """A side's ship, with every default filled in and every customization applied."""

    name: str
    hull_name: str
    hull: Hull
    side: Side
    setting: Setting
    kinds: Mapping[str, tuple[str, WeaponKind]]
    """For each weapon's name as it was typed: its proper name and its kind."""

    def fitted(self, customization: Customization) -> int:
        return self.side.customizations.count(customization)

    @property
    def hexes(self) -> int:
        """Hexes of main deck and hold."""
        return MEGAHEX * self.hull.size + MEGAHEX * self.hull.size // 2

    @property
    def strength(self) -> int:
        base = self.hull.strength or 3 * self.hexes
        return base + base * self.fitted(Customization.STURDY_HULL) // 10

    @property
    def armor(self) -> int:
        base = 4 * self.hull.size if self.hull.armor is None else self.hull.armor
        return base + base * self.fitted(Customization.ARMOR_PLATE) // 4

    @property
    def top_speed(self) -> int:
        return self.hull.speed + self.fitted(Customization.ADDITIONAL_SAILS)

    @property
    def handling(self) -> int:
        return (
            self.hull.handling
            + self.fitted(Customization.EXTENDED_RUDDERS)
            - self.fitted(Customization.RAM)
            - sum(max(0, self.fitted(layer) - 1) for layer in REPEATABLE)
        )

    @property
    def sails(self) -> int:
        return self.hull.size + self._half_size * self.fitted(Customization.ADDITIONAL_SAILS)

    @property
    def rudders(self) -> int:
        return max(1, self.hull.size // 2)

    @property
    def cost(self) -> float:
        """As a multiple of the class's base cost."""
        return (100 + sum(COST_PERCENT.get(each, 0) for each in self.side.customizations)) / 100

    @property
    def sailors(self) -> int:
        return self.side.sailors or self.hull.sailors

    @property
    def marines(self) -> int:
        return self.hull.marines if self.side.marines is None else self.side.marines

    @property
    def berths(self) -> int:
        usual = self.hull.sailors + self.hull.marines
        return usual if self.hull.berths is None else self.hull.berths

    @property
    def ornithopters(self) -> int:
        usual = 0 if self.setting is Setting.SEA else self.hull.ornithopters
        return usual if self.side.ornithopters is None else self.side.ornithopters

    @cached_property
    def weapons(self) -> tuple[Weapon, ...]:
        mounts = mounts_of(self.side, self.hull)
        hide_all = bool(self.fitted(Customization.CONCEALED_WEAPONS)) and not any(
            mount.concealed for mount in mounts
        )
        return tuple(
            Weapon(
                *self.kinds[mount.kind],
                mount.arc,
                mount.concealed or (hide_all and self.can_go_below(mount.arc)),
            )
            for mount in mounts
        )

    @property
    def speed(self) -> int:
        return self.top_speed if self.side.speed is None else self.side.speed

    @property
    def facing(self) -> Arc:
        if self.side.facing is not None:
            return self.side.facing
        return max(Arc, key=lambda arc: sum(w.kind.dice for w in self.weapons if w.arc is arc))

    @property
    def spare_hexes(self) -> int:
        """Deck and hold left once the working deck and the weapons have theirs."""
        weapons = sum(weapon.space for weapon in self.weapons)
        return max(0, self.hexes - MEGAHEX * self._half_size - weapons)

    @property
    def quarters_hexes(self) -> int:
        """Hexes needed by those who have no berth: one for a hand, two for a passenger."""
        hands = self.sailors + self.marines
        unberthed = max(0, hands + self.side.passengers - self.berths)
        return unberthed + min(unberthed, self.side.passengers)

    @property
    def _half_size(self) -> int:
        return (self.hull.size + 1) // 2

    def can_go_below(self, arc: Arc) -> bool:
        return not self.hull.gun_deck_hexes or arc in SIDE_ARCS


def mounts_of(side: Side, hull: Hull) -> tuple[Mount, ...]:
    return hull.weapons if side.weapons is None else side.weapons


def faults(ship: Ship) -> Iterator[Fault]:
    """Everything that stops this ship from being built or manned."""
    yield from _design_faults(ship)
    yield from _weapon_faults(ship)
    yield from _crew_faults(ship)


def _design_faults(ship: Ship) -> Iterator[Fault]:
    for customization in Customization:
        if ship.fitted(customization) > 1 and customization not in REPEATABLE:
            yield "customizations", f"{customization.name.lower()} can be fitted only once"
    if not 1 <= ship.handling <= limits.HANDLING:
        yield (
            "customizations",
            f"these leave Handling {ship.handling}, and it must be from 1 to {limits.HANDLING}",
        )
    if ship.speed > ship.top_speed:
        yield "speed", f"{ship.speed} is past this ship's MA of {ship.top_speed}"
    skeleton = ship.hull.skeleton
    if ship.setting is Setting.SKY and skeleton is not None and skeleton < ship.hull.size:
        yield "ship", f"a skeleton of {_hexes(skeleton)} cannot lift Size {ship.hull.size}"
    if ship.setting is Setting.SEA and not ship.hull.seaworthy:
        yield "ship", f"{_a(ship)} cannot fight at sea"
    if ship.setting is Setting.SEA and ship.ornithopters:
        yield "ornithopters", "there are none at sea; leave this out"


def _weapon_faults(ship: Ship) -> Iterator[Fault]:
    weapons, hull = ship.weapons, ship.hull
    if any(weapon.kind.gunpowder for weapon in weapons) and not (
        {Talent.GUNS, Talent.MECHANICIAN} & set(ship.side.talents)
    ):
        yield "talents", "a petard crew needs guns or mechanician"
    if any(weapon.concealed and not ship.can_go_below(weapon.arc) for weapon in weapons):
        yield "weapons", f"{_a(ship)} can conceal only port and starboard weapons, below deck"
    elif not ship.side.waive_space:
        has, needed = hull.weapon_hexes + hull.gun_deck_hexes, sum(w.space for w in weapons)
        if needed > has:
            yield "weapons", f"{_a(ship)} has {_hexes(has)} for weapons and these need {needed}"
        elif hull.gun_deck_hexes and not _fit_two_decks(ship):
            yield (
                "weapons",
                f"these cannot be shared between {_hexes(hull.weapon_hexes)} above deck, where "
                f"bow and stern weapons go, and {hull.gun_deck_hexes} below, where concealed "
                "ones go",
            )


def _fit_two_decks(ship: Ship) -> bool:
    loads_below = {0}
    for weapon in ship.weapons:
        if ship.can_go_below(weapon.arc):
            lowered = {load + weapon.space for load in loads_below}
            loads_below = lowered if weapon.concealed else loads_below | lowered
    must_go_below = sum(weapon.space for weapon in ship.weapons) - ship.hull.weapon_hexes
    return any(must_go_below <= load <= ship.hull.gun_deck_hexes for load in loads_below)


def _crew_faults(ship: Ship) -> Iterator[Fault]:
    if not ship.quarters_hexes:
        return
    aboard = ship.sailors + ship.marines + ship.side.passengers
    given = [key for key in ("passengers", "marines", "sailors") if getattr(ship.side, key)]
    key = given[0] if given else "ship"
    if not ship.fitted(Customization.EXPANDED_CREW_QUARTERS):
        yield (
            key,
            f"{_a(ship)} carries {ship.berths} people and this one has {aboard}; "
            "take fewer, or fit expanded_crew_quarters",
        )
    elif ship.quarters_hexes > ship.spare_hexes:
        yield (
            key,
            f"quarters for {aboard} people need {_hexes(ship.quarters_hexes)} more, "
            f"and this ship can spare {ship.spare_hexes}",
        )


def _hexes(count: int) -> str:
    return "1 hex" if count == 1 else f"{count} hexes"


def _a(ship: Ship) -> str:
    name = ship.hull_name.replace("_", " ")
    return f"{'an' if name[0].lower() in 'aeiou' else 'a'} {name}"
