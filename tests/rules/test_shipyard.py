"""The printed classes, new hulls, customizations, and ships that cannot be built."""

import pytest
from pydantic import ValidationError

from .table import Game, armed, galley, scenario, ship, sloop

CUTTER = {"size": 3, "speed": 4, "handling": 3, "sailors": 6, "watch": 2}


def built(side, **settings):
    return scenario(side, **settings).ship(0)


def fitted(kind, *customizations, **changes):
    return ship(kind, customizations=customizations, **changes)


def figures(vessel):
    return vessel.hull.size, vessel.strength, vessel.top_speed, vessel.armor, vessel.handling


def on_both_sides(*weapons):
    return [f"{arc} {weapon}" for arc in ("port", "starboard") for weapon in weapons]


def frigate(*weapons):
    return armed(*weapons) | {"ship": "frigate"}


@pytest.mark.parametrize(
    ("kind", "printed", "sections", "crew"),
    [
        # Size, ST, MA, AD, Handling; sails, rudders; sailors, marines, watch, ornithopters
        ("ornithopter", (1, 21, 1, 1, 1), (1, 1), (1, 0, 1, 0)),
        ("sloop", (2, 63, 3, 8, 2), (2, 1), (4, 0, 1, 0)),
        ("galley", (4, 126, 4, 16, 3), (4, 2), (12, 12, 4, 0)),
        ("frigate", (7, 219, 4, 28, 2), (7, 3), (24, 16, 8, 2)),
        ("man_o_war", (14, 441, 3, 56, 2), (14, 7), (40, 48, 16, 4)),
    ],
)
def test_the_five_classes_go_into_battle_as_printed(kind, printed, sections, crew):
    s = Game(ship(kind)).first
    assert (s.size_category, s.hull, s.speed, s.armor, s.full_handling) == printed
    assert (s.sails.left, s.rudders.left) == sections
    assert (s.sailors, s.marines, s.watch, s.ornithopters) == crew
    assert (s.captain, s.seamanship, s.gunnery, s.gliding) == (12, 12, 12, True)


@pytest.mark.parametrize(
    ("kind", "weapons", "hexes"),
    [
        ("ornithopter", [], 0),
        ("sloop", ["bow petard launcher"], 1),
        ("galley", on_both_sides("scorpion", "scorpion"), 4),
        (
            "frigate",
            [*on_both_sides("petard launcher", "scorpion"), "bow catapult", "stern fire launcher"],
            8,
        ),
        (
            "man_o_war",
            [
                *on_both_sides("catapult", "petard launcher", "petard launcher"),
                "bow fire launcher",
                "stern fire launcher",
            ],
            12,
        ),
    ],
)
def test_the_usual_weapons_fill_each_classs_space(kind, weapons, hexes):
    vessel = built(ship(kind))
    assert sorted(weapon.label for weapon in vessel.weapons) == sorted(weapons)
    assert vessel.weapon_hexes == hexes
    assert vessel.hull.weapon_hexes + vessel.hull.gun_deck_hexes == hexes


def test_a_man_o_war_has_twenty_four_gunners():
    assert sum(weapon.kind.crew for weapon in built(ship("man_o_war")).weapons) == 24


@pytest.mark.parametrize(("size", "strength"), [(1, 30), (3, 93), (10, 315)])
def test_a_new_hull_takes_strength_and_armor_from_its_size(size, strength):
    vessel = built(ship("cutter"), hulls={"cutter": CUTTER | {"size": size}})
    assert figures(vessel) == (size, strength, 4, 4 * size, 3)


def test_a_skeleton_lifts_one_size_a_hex_and_sets_no_limit_at_sea():
    assert built(ship("cutter"), hulls={"cutter": CUTTER | {"skeleton": 3}}).hull.size == 3
    small = {"cutter": CUTTER | {"skeleton": 2}}
    assert built(ship("cutter"), hulls=small, setting="sea").hull.size == 3
    with pytest.raises(ValidationError, match="cannot lift Size 3"):
        built(ship("cutter"), hulls=small)


@pytest.mark.parametrize(
    ("customizations", "expected", "cost"),
    [
        # Size, ST, MA, AD, Handling
        (["additional_sails"], (4, 126, 5, 16, 3), 1.25),
        (["armor_plate"], (4, 126, 4, 20, 3), 1.1),
        (["armor_plate"] * 3, (4, 126, 4, 28, 1), 1.3),
        (["extended_rudders"], (4, 126, 4, 16, 4), 1.1),
        (["ram"], (4, 126, 4, 16, 2), 1.1),
        (["sturdy_hull"], (4, 138, 4, 16, 3), 1.1),
        (["sturdy_hull"] * 2, (4, 151, 4, 16, 2), 1.2),
        (["sturdy_hull", "armor_plate"], (4, 138, 4, 20, 3), 1.2),
        (["expanded_crew_quarters"], (4, 126, 4, 16, 3), 1.0),
    ],
)
def test_customizations_add_on_the_base_figures(customizations, expected, cost):
    vessel = built(fitted("galley", *customizations))
    assert (figures(vessel), vessel.cost) == (expected, cost)


def test_armor_plate_rounds_down():
    assert built(fitted("ornithopter", "armor_plate")).armor == 1


@pytest.mark.parametrize(("kind", "sails"), [("sloop", 3), ("galley", 6), ("frigate", 11)])
def test_additional_sails_add_half_as_many_sections_rounded_up(kind, sails):
    assert built(fitted(kind, "additional_sails")).sails == sails


def test_a_concealed_weapon_takes_one_more_hex():
    assert built(armed("bow catapult concealed", "bow scorpion")).weapon_hexes == 2 + 1 + 1


@pytest.mark.parametrize(
    ("side", "concealed"),
    [
        (armed("bow scorpion", "port scorpion"), [True, True]),
        (armed("bow scorpion concealed", "port scorpion"), [True, False]),
        (frigate("bow scorpion", "port scorpion"), [False, True]),
    ],
)
def test_concealed_weapons_hides_those_marked_or_else_all_that_can_go_below(side, concealed):
    vessel = built(side | {"customizations": ["concealed_weapons"]})
    assert [weapon.concealed for weapon in vessel.weapons] == concealed


@pytest.mark.parametrize(("key", "most"), [("marines", 12 + 24), ("passengers", 12)])
def test_quarters_take_a_spare_hex_for_a_hand_and_two_for_a_passenger(key, most):
    # A galley's 42 hexes, less two megahexes of working deck and four hexes of weapons, leave 24.
    assert built(fitted("galley", "expanded_crew_quarters", **{key: most})).quarters_hexes == 24
    with pytest.raises(ValidationError, match="can spare 24"):
        built(fitted("galley", "expanded_crew_quarters", **{key: most + 1}))


@pytest.mark.parametrize(("size", "spare"), [(1, 10 - 7), (3, 31 - 14), (7, 73 - 28)])
def test_the_working_deck_is_half_the_size_rounded_up(size, spare):
    assert built(ship("cutter"), hulls={"cutter": CUTTER | {"size": size}}).spare_hexes == spare


@pytest.mark.parametrize("talent", ["guns", "mechanician"])
def test_either_talent_serves_a_petard_crew(talent):
    assert built(sloop(talents=[talent])).weapons[0].name == "petard_launcher"


def test_a_scenario_may_waive_weapon_space():
    assert len(built(armed(*["bow catapult"] * 3, waive_space=True)).weapons) == 3


@pytest.mark.parametrize(
    ("side", "fault"),
    [
        (fitted("galley", *["additional_sails"] * 2), "only once"),
        (fitted("galley", *["extended_rudders"] * 2), "only once"),
        (fitted("galley", *["ram"] * 2), "only once"),
        (fitted("galley", *["expanded_crew_quarters"] * 2), "only once"),
        (fitted("sloop", "ram", "armor_plate", "armor_plate"), "Handling 0"),
        (fitted("sloop", "concealed_weapons"), "1 hex for weapons and these need 2"),
        (sloop(weapons=[{"kind": "fire_launcher", "arc": "bow"}]), "these need 2"),
        (armed(*["bow scorpion"] * 5), "4 hexes for weapons and these need 5"),
        (frigate(*["bow scorpion"] * 5), "above deck"),
        (frigate(*["port scorpion concealed"] * 3), "below"),
        (frigate("bow scorpion concealed"), "only port and starboard"),
        (sloop(talents=["siege_weaponry", "engineer"]), "needs guns or mechanician"),
        (sloop(marines=1), "carries 4 people"),
        (galley(marines=13), "carries 24 people"),
        (ship("frigate", marines=17), "carries 40 people"),
        (ship("man_o_war", passengers=13), "carries 100 people"),
        (galley(speed=5), "past this ship's MA of 4"),
    ],
)
def test_impossible_ships_are_refused(side, fault):
    with pytest.raises(ValidationError, match=fault):
        built(side)


@pytest.mark.parametrize(
    ("side", "fault"),
    [(ship("ornithopter"), "cannot fight at sea"), (galley(ornithopters=1), "none at sea")],
)
def test_ornithopters_are_refused_at_sea(side, fault):
    with pytest.raises(ValidationError, match=fault):
        built(side, setting="sea")


def test_every_scenario_has_a_hunter():
    with pytest.raises(ValidationError, match="hunter"):
        scenario(galley(role="quarry"), galley(role="guard"))
