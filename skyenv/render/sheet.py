"""A ship's design as the posts print it, with what follows from it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from skyenv.sheets.shipyard import Ship
from skyenv.terms import Customization, Setting, counted

_SKILLS = ("captain", "seamanship", "mate", "gunnery")
_CHANGING = {
    "strength": "ST",
    "speed": "MA",
    "armor": "AD",
    "handling": "Handling",
    "sails": "sails",
    "weapon_hexes_used": "weapon hexes used",
    "berths": "berths",
    "spare_hexes": "spare hexes",
    "cost": "cost",
}


def headline(ship: Ship) -> str:
    return (
        f"Size{ship.hull.size} / ST{ship.strength} / MA{ship.top_speed} / AD{ship.armor} / "
        f"H{ship.handling}"
    )


def figures(ship: Ship) -> dict[str, Any]:
    """The sheet as data."""
    return {
        "name": ship.title,
        "class": ship.hull_name,
        "sheet": headline(ship),
        **_numbers(ship),
        "skills": _skills(ship),
        "weapons": [
            {"kind": w.name, "arc": w.arc.name.lower(), "concealed": w.concealed}
            | w.kind.model_dump()
            for w in ship.weapons
        ],
        "customizations": [
            {"name": customization.name.lower(), "changes": changes}
            for customization, changes in _changes(ship)
        ],
    }


def _numbers(ship: Ship) -> dict[str, Any]:
    hull, gunners = ship.hull, sum(weapon.kind.crew for weapon in ship.weapons)
    quartered = ship.fitted(Customization.EXPANDED_CREW_QUARTERS)
    aboard = ship.sailors + ship.marines + ship.side.passengers
    return {
        "size": hull.size,
        "strength": ship.strength,
        "speed": ship.top_speed,
        "armor": ship.armor,
        "handling": ship.handling,
        "sails": ship.sails,
        "rudders": ship.rudders,
        "hexes": ship.hexes,
        "working_hexes": ship.working_hexes,
        "weapon_hexes": hull.weapon_hexes + hull.gun_deck_hexes,
        "weapon_hexes_used": ship.weapon_hexes,
        "quarters_hexes": ship.quarters_hexes * quartered,
        "spare_hexes": ship.spare_hexes - ship.quarters_hexes * quartered,
        "watch": hull.watch,
        "gunners": gunners,
        "crew_needed": hull.watch + gunners,
        "sailors": ship.sailors,
        "marines": ship.marines,
        "passengers": ship.side.passengers,
        "berths": max(ship.berths, aboard * quartered),
        "ornithopters": ship.ornithopters,
        "skeleton": None if ship.setting is Setting.SEA else hull.skeleton or hull.size,
        "cost": ship.cost,
        "price": None if hull.price is None else round(hull.price * ship.cost),
    }


def _skills(ship: Ship) -> dict[str, int]:
    skills = {name: getattr(ship.side, name) for name in _SKILLS}
    return {name: skill for name, skill in skills.items() if skill}


def _changes(ship: Ship) -> Iterator[tuple[Customization, dict[str, tuple[Any, Any]]]]:
    """Each customization in turn, with the figures before and after it."""

    def with_first(count: int) -> dict[str, Any]:
        fitted, to_come = ship.side.customizations[:count], ship.side.customizations[count:]
        side, mounts = ship.side.model_copy(update={"customizations": fitted}), ship.mounts
        if Customization.CONCEALED_WEAPONS in to_come:
            mounts = tuple(replace(weapon, concealed=False) for weapon in mounts)
        return _numbers(replace(ship, side=side, mounts=mounts))

    for count, customization in enumerate(ship.side.customizations):
        old, new = with_first(count), with_first(count + 1)
        yield customization, {k: (old[k], new[k]) for k in _CHANGING if old[k] != new[k]}


def sheet(ship: Ship) -> Iterator[str]:
    """The sheet as lines."""
    numbers, kind = _numbers(ship), ship.hull_name.replace("_", " ")
    yield ship.title if ship.side.name is None else f"{ship.title} ({kind})"
    yield from (headline(ship), "")
    for heading, lines in _sections(ship, numbers).items():
        for number, line in enumerate(lines):
            yield f"{'' if number else heading:16}{line}"


def _sections(ship: Ship, numbers: dict[str, Any]) -> dict[str, list[str]]:
    short = numbers["crew_needed"] - ship.sailors - ship.marines
    space = "{hexes} hexes: {working_hexes} working deck, {weapon_hexes_used} for weapons (of "
    space += "{weapon_hexes}), " + "{quarters_hexes} added quarters, " * bool(ship.quarters_hexes)
    aboard = {"sailor": ship.sailors, "marine": ship.marines, "passenger": ship.side.passengers}
    people = ", ".join(counted(count, rank) for rank, count in aboard.items() if count)
    price = "" if numbers["price"] is None else f", ${numbers['price']:,}"
    skeleton = numbers["skeleton"]
    return {
        "Rigging": [f"{counted(ship.sails, 'sail')}, {counted(ship.rudders, 'rudder')}"],
        "Space": [(space + "{spare_hexes} spare").format_map(numbers)],
        "Crew needed": [
            "{crew_needed}: {watch} on watch and {gunners} at the weapons".format_map(numbers)
            + f" ({short} short, so not all can fire at once)" * (short > 0 and bool(ship.weapons))
        ],
        "Aboard": [f"{people}; berths for {numbers['berths']}"],
        "Skills": [", ".join(f"{name} {skill}" for name, skill in _skills(ship).items())],
        "Ornithopters": [str(ship.ornithopters)] * bool(ship.ornithopters),
        "Skeleton": [f"a dragon of {counted(skeleton, 'hex')}" if skeleton else "none, at sea"],
        "Cost": [f"{ship.cost:.2f} times the class's base cost{price}"],
        "Weapons": list(_weapons(ship)) or ["none"],
        "Customizations": [_change(*each) for each in _changes(ship)],
    }


def _weapons(ship: Ship) -> Iterator[str]:
    for weapon, count in Counter(ship.weapons).items():
        kind = weapon.kind
        yield (
            f"{f'{count} x ' * (count > 1)}{weapon.label}{' (concealed)' * weapon.concealed}: "
            f"{kind.dice}d, range {kind.min_range}-{kind.max_range}, "
            f"rate 1{f'/{kind.rate}' * (kind.rate > 1)}, crew {kind.crew}"
        )


def _change(customization: Customization, changes: dict[str, tuple[Any, Any]]) -> str:
    told = [f"{_CHANGING[key]} {old:g} to {new:g}" for key, (old, new) in changes.items()]
    name = customization.name.replace("_", " ").capitalize()
    return f"{name}: {', '.join(told) or 'changes no figure'}"
