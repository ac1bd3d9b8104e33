"""Builds a side's ship from its hull and customizations."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from skyenv.sheets.classes import Hull, WeaponKind
from skyenv.sheets.condition import WeaponCondition
from skyenv.sheets.fields import find_name
from skyenv.sheets.side import Side
from skyenv.sheets.yard import Yard
from skyenv.terms import Arc, Customization, Setting

MEGAHEX = 7
SIDE_ARCS = (Arc.STARBOARD, Arc.PORT)
REPEATABLE = (Customization.ARMOR_PLATE, Customization.STURDY_HULL)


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


@dataclass(frozen=True)
class Ship:
    """A side's ship, with every default filled in and every customization applied."""

    name: str
    hull_name: str
    hull: Hull
    side: Side
    setting: Setting
    yard: Yard
    mounts: tuple[Weapon, ...]
    """The weapons as they were listed, before Concealed Weapons hides any."""

    @property
    def title(self) -> str:
        """Its own name or its class's, without the number that tells two sides apart."""
        return self.side.name or self.hull_name.replace("_", " ").title()

    def fitted(self, customization: Customization) -> int:
        return self.side.customizations.count(customization)

    @property
    def hexes(self) -> int:
        """Hexes of main deck and hold."""
        return MEGAHEX * self.hull.size + MEGAHEX * self.hull.size // 2

    @property
    def strength(self) -> int:
        base = self.hull.strength or self.yard.strength_per_hex * self.hexes
        percent = self.yard.sturdy_hull_percent * self.fitted(Customization.STURDY_HULL)
        return base + base * percent // 100

    @property
    def armor(self) -> int:
        usual = self.yard.armor_per_size * self.hull.size
        base = usual if self.hull.armor is None else self.hull.armor
        percent = self.yard.armor_plate_percent * self.fitted(Customization.ARMOR_PLATE)
        return base + base * percent // 100

    @property
    def top_speed(self) -> int:
        more = self.yard.additional_sails_speed * self.fitted(Customization.ADDITIONAL_SAILS)
        return self.hull.speed + more

    @property
    def handling(self) -> int:
        return (
            self.hull.handling
            + self.fitted(Customization.EXTENDED_RUDDERS)
            - self.yard.ram_handling * self.fitted(Customization.RAM)
            - self.yard.layer_handling * sum(max(0, self.fitted(layer) - 1) for layer in REPEATABLE)
        )

    @property
    def sails(self) -> int:
        percent = self.yard.additional_sails_percent * self.fitted(Customization.ADDITIONAL_SAILS)
        return self.hull.size + (self.hull.size * percent + 99) // 100

    @property
    def rudders(self) -> int:
        return max(1, self.hull.size // 2)

    @property
    def cost(self) -> float:
        """As a multiple of the class's base cost."""
        keys = (f"{each.name.lower()}_cost" for each in self.side.customizations)
        percent: int = sum(getattr(self.yard, key) for key in keys)
        return (100 + percent) / 100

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
        listed = self.mounts
        if not self.fitted(Customization.CONCEALED_WEAPONS) or any(w.concealed for w in listed):
            return listed
        return tuple(replace(w, concealed=self.can_go_below(w.arc)) for w in listed)

    def space_of(self, weapon: Weapon) -> int:
        return weapon.kind.space + self.yard.concealment_hexes * weapon.concealed

    @property
    def weapon_hexes(self) -> int:
        """Hexes that the weapons take."""
        return sum(map(self.space_of, self.weapons))

    def weapon_conditions(self) -> Iterator[tuple[int | None, WeaponCondition]]:
        """Each entry of the side's condition, with the number of its weapon if there is one."""
        free = dict(enumerate(self.weapons))
        for entry in self.side.condition.weapons:
            k = next((k for k in free if find_name(entry.which, [free[k].label])), None)
            if k is not None:
                del free[k]
            yield k, entry

    @property
    def speed(self) -> int:
        return self.top_speed if self.side.speed is None else self.side.speed

    @property
    def facing(self) -> Arc:
        if self.side.facing is not None:
            return self.side.facing
        return max(Arc, key=lambda arc: sum(w.kind.dice for w in self.weapons if w.arc is arc))

    @property
    def working_hexes(self) -> int:
        """The deck that must be kept clear to sail it."""
        return MEGAHEX * ((self.hull.size + 1) // 2)

    @property
    def spare_hexes(self) -> int:
        """Deck and hold left once the working deck and the weapons have theirs."""
        return max(0, self.hexes - self.working_hexes - self.weapon_hexes)

    @property
    def quarters_hexes(self) -> int:
        """Hexes needed by those who have no berth. Hands have the berths first."""
        hands = self.sailors + self.marines
        unberthed = max(0, hands + self.side.passengers - self.berths)
        passengers = min(unberthed, self.side.passengers)
        return (
            self.yard.hand_hexes * (unberthed - passengers) + self.yard.passenger_hexes * passengers
        )

    def can_go_below(self, arc: Arc) -> bool:
        return not self.hull.gun_deck_hexes or arc in SIDE_ARCS
