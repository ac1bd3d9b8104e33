"""Finds everything that stops a ship from being built or manned."""

from collections.abc import Iterator

from skyenv.sheets import limits
from skyenv.sheets.mistakes import Mistake
from skyenv.sheets.shipyard import REPEATABLE, Ship
from skyenv.terms import Customization, Setting, Talent, counted

Fault = tuple[str, str]
"""A key of the side, and what is wrong with it."""


def faults(ship: Ship) -> Iterator[Mistake]:
    for key, fault in [*_design_faults(ship), *_weapon_faults(ship), *_crew_faults(ship)]:
        yield Mistake((key,), fault)


def _design_faults(ship: Ship) -> Iterator[Fault]:
    for customization in Customization:
        if ship.fitted(customization) > 1 and customization not in REPEATABLE:
            yield "customizations", f"{customization.name.lower()} can be fitted only once"
    if not 1 <= ship.handling <= limits.HANDLING:
        yield (
            "customizations",
            f"these leave Handling {ship.handling}, and it must be from 1 to {limits.HANDLING}",
        )
    if max(ship.strength, ship.armor) > limits.BUILT_STRENGTH:
        yield "customizations", f"these take ST or AD past the limit of {limits.BUILT_STRENGTH:,}"
    if ship.speed > ship.top_speed:
        yield "speed", f"{ship.speed} is past this ship's MA of {ship.top_speed}"
    skeleton = ship.hull.skeleton
    if ship.setting is Setting.SKY and skeleton is not None and skeleton < ship.hull.size:
        yield "ship", f"a skeleton of {counted(skeleton, 'hex')} cannot lift Size {ship.hull.size}"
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
        has, needed = hull.weapon_hexes + hull.gun_deck_hexes, ship.weapon_hexes
        if needed > has:
            yield (
                "weapons",
                f"{_a(ship)} has {counted(has, 'hex')} for weapons and these need {needed}; "
                "mount fewer or smaller ones",
            )
        elif needed > (room := ship.hexes - ship.working_hexes):
            yield "weapons", f"these need {needed} hexes, and the working deck leaves {room}"
        elif hull.gun_deck_hexes and not _fit_two_decks(ship):
            yield (
                "weapons",
                f"these cannot be shared between {counted(hull.weapon_hexes, 'hex')} above deck, "
                f"where bow and stern weapons go, and {hull.gun_deck_hexes} below, where "
                "concealed ones go",
            )


def _fit_two_decks(ship: Ship) -> bool:
    loads_below = {0}
    for weapon in ship.weapons:
        if ship.can_go_below(weapon.arc):
            lowered = {load + ship.space_of(weapon) for load in loads_below}
            loads_below = lowered if weapon.concealed else loads_below | lowered
    must_go_below = ship.weapon_hexes - ship.hull.weapon_hexes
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
            f"quarters for {aboard} people need {counted(ship.quarters_hexes, 'hex')} more, "
            f"and this ship can spare {ship.spare_hexes}",
        )


def _a(ship: Ship) -> str:
    name = ship.hull_name.replace("_", " ")
    return f"{'an' if name[0].lower() in 'aeiou' else 'a'} {name}"
