"""Where hits land, and what becomes of hull, sails, rudders, weapons and crew."""

import pytest

from skyenv import What

from .table import FAIL, HULL, PASS, RUDDERS, SAILS, WEAPON, Game, armed, galley, ship, sloop

PLACES = (What.HULL_HIT, What.SAIL_HIT, What.WEAPON_HIT, What.RUDDER_HIT)


def struck(game):
    return [place for place in PLACES if game.events(place)]


def shoot(game, place, damage):
    return game.round("fire", dice=[PASS, *place, damage])


def petard_against(target=None, **settings):
    """Side 0 can fire 6d every round."""
    return Game(armed("bow petard_launcher"), target, **settings)


@pytest.mark.parametrize(
    ("rolls", "place"),
    [
        ([1], What.HULL_HIT),
        ([4], What.HULL_HIT),
        ([5, 1], What.SAIL_HIT),
        ([6, 4], What.SAIL_HIT),
        ([5, 5], What.WEAPON_HIT),
        ([6, 6], What.RUDDER_HIT),
    ],
)
def test_unaimed_hits_follow_the_location_tables(rolls, place):
    assert struck(shoot(Game(galley(), sloop()), rolls, 9)) == [place]


def test_system_hit_from_six_sends_a_five_to_the_hull():
    game = petard_against(rules={"system_hit_from": 6})
    assert struck(shoot(game, [5], 9)) == [What.HULL_HIT]
    assert struck(shoot(game, SAILS, 9)) == [What.SAIL_HIT]


@pytest.mark.parametrize(
    ("aim", "place"), list(zip(["sails", "weapon", "rudders"], PLACES[1:], strict=True))
)
def test_an_aimed_hit_rolls_no_location_and_an_aimed_miss_hits_nothing(aim, place):
    assert struck(Game().round(f"aim_{aim}", dice=[PASS, 9])) == [place]
    assert struck(Game().round(f"aim_{aim}", dice=[13])) == []


@pytest.mark.parametrize(("damage", "hull"), [(10, 126), (16, 126), (17, 125)])
def test_armor_comes_off_each_hit(damage, hull):
    game = Game().round("fire fire", dice=[PASS, *HULL, damage, PASS, *HULL, 16])
    assert game.second.hull == hull


@pytest.mark.parametrize(("damage", "over"), [(22, False), (23, True)])
def test_the_hull_breaks_up_only_when_damage_exceeds_its_strength(damage, over):
    assert shoot(Game(galley(), ship("ornithopter")), HULL, damage).battle.over == over


@pytest.mark.parametrize(
    ("system", "place", "short", "whole"), [("sails", SAILS, 9, 4), ("rudders", RUDDERS, 15, 2)]
)
def test_a_section_is_lost_when_damage_reaches_its_strength(system, place, short, whole):
    assert shoot(Game(), place, short).second[system].left == whole
    assert shoot(Game(), place, short + 1).second[system].left == whole - 1


def test_damage_stays_on_one_section_and_does_not_spill_over():
    game = shoot(shoot(petard_against(), SAILS, 6), SAILS, 6)
    assert (game.second.sails.left, game.second.sails.damage) == (3, 0)
    shoot(game, SAILS, 36)
    assert (game.second.sails.left, game.second.sails.damage, game.second.hull) == (2, 0, 126)


@pytest.mark.parametrize(("second_hit", "lost"), [(7, False), (8, True)])
def test_a_weapon_has_strength_twelve_and_armor_two(second_hit, lost):
    game = shoot(shoot(petard_against(sloop()), WEAPON, 8), WEAPON, second_hit)
    assert game.second.weapons[0].lost == lost


@pytest.mark.parametrize("place", [SAILS, WEAPON, RUDDERS])
def test_a_hit_on_a_system_with_nothing_left_goes_to_the_hull(place):
    game = Game(galley(), armed()).harm(1, rudders=0).dismast(1)
    assert shoot(game, place, 20).second.hull == 122


def test_an_unaimed_hit_strikes_a_random_surviving_weapon():
    game = shoot(petard_against(), [*WEAPON, 2], 14)
    shoot(game, [*WEAPON, 2], 14)
    assert game.events(What.WEAPON_PICK)[0].faces == 3
    assert list(game.second.weapons["lost"][:4]) == [0, 1, 1, 0]


def test_an_unaimed_hit_can_strike_a_concealed_weapon():
    assert shoot(Game(galley(), armed("bow scorpion concealed")), WEAPON, 14).second.weapons[0].lost


def test_an_aimed_hit_strikes_a_bearing_weapon_and_then_the_most_dice_a_round():
    target = armed("port catapult", "stern petard_launcher", "bow scorpion", facing="bow")
    game = petard_against(target)
    lost = [game.round("aim_weapon", dice=[PASS, 14]).events(What.WEAPON_LOST) for _ in range(3)]
    assert [e.subject for (e,) in lost] == [
        "bow scorpion",
        "stern petard launcher",
        "port catapult",
    ]


@pytest.mark.parametrize(
    ("switch", "damage", "fallen"),
    [("shared", 19, 0), ("shared", 20, 1), ("shared", 40, 2), ("each", 19, 0), ("each", 20, 4)],
)
def test_weapon_crew_damage_is_half_the_roll(switch, damage, fallen):
    game = Game(armed("bow catapult"), rules={"weapon_crew_damage": switch})
    assert game.round("aim_weapon", dice=[PASS, damage]).second.sailors == 12 - fallen


def test_a_weapons_crew_loses_at_most_its_own_number():
    assert Game(armed("bow catapult")).round("aim_weapon", dice=[3, 48]).second.sailors == 8


def test_an_unmanned_weapon_has_no_crew_to_lose():
    game = Game(armed("bow catapult"), galley(sailors=7, marines=0))
    assert game.round("aim_weapon", dice=[PASS, 48]).second.sailors == 7


def test_sailors_fall_before_marines_and_the_captain_last():
    game = Game(armed("bow catapult"), galley(sailors=2)).round("aim_weapon", dice=[4, 30])
    assert (game.second.sailors, game.second.marines) == (1, 10)


@pytest.mark.parametrize(
    ("kind", "speeds"),
    [("galley", [3, 2, 1, 0]), ("sloop", [2, 0]), ("frigate", [4, 3, 3, 2, 2, 1, 0])],
)
def test_speed_falls_at_once_in_proportion_to_sails_rounded_up(kind, speeds):
    game = petard_against(ship(kind))
    assert [shoot(game, SAILS, 10).second.speed for _ in speeds] == speeds
    assert game.seen(1, "own_handling") == 0


def test_handling_falls_in_proportion_to_rudders_but_not_under_one():
    game = petard_against()
    assert [shoot(game, RUDDERS, 16).seen(1, "own_handling") for _ in range(2)] == [2, 1]


@pytest.mark.parametrize(("sailors", "rudders", "handling"), [(4, 2, 3), (3, 2, 2), (3, 0, 1)])
def test_a_short_watch_costs_one_handling(sailors, rudders, handling):
    game = Game(galley(sailors=sailors, marines=0)).harm(0, rudders=rudders)
    assert game.seen(0, "own_handling") == handling


# Fire


def set_alight(place, ignition, **settings):
    game = Game(armed("bow fire_launcher"), **settings)
    return game.round("fire", dice=[PASS, *place, 8, *ignition])


@pytest.mark.parametrize("place", [SAILS, RUDDERS])
@pytest.mark.parametrize(("roll", "fires"), [(3, 1), (4, 0)])
def test_a_fire_launcher_ignites_sails_and_rudders_on_one_to_three(place, roll, fires):
    assert set_alight(place, [roll]).seen(1, "own_fires") == fires


def test_a_fire_launcher_does_not_ignite_the_hull():
    assert set_alight(HULL, []).seen(1, "own_fires") == 0


def test_without_fire_spreads_nothing_ignites():
    assert set_alight(SAILS, [], rules={"fire_spreads": False}).seen(1, "own_fires") == 0


def test_fire_takes_a_section_each_later_round_until_seamanship_puts_it_out():
    game = set_alight(SAILS, [1])
    assert game.second.sails.left == 4
    game.round(dice=[13])
    assert game.checks(What.FIREFIGHTING) == ["3/12"]
    assert (game.second.sails.left, game.second.speed) == (3, 3)
    assert game.round(dice=[12]).round().second.sails.left == 3


def test_fire_goes_out_with_the_last_section():
    game = set_alight(RUDDERS, [1]).round(dice=[FAIL]).round(dice=[FAIL]).round()
    assert (game.second.rudders.left, game.seen(1, "own_fires")) == (0, 0)
