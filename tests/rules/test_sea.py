"""What changes on water."""

import pytest

from skyenv import Stage, What

from .table import HULL, PASS, Game, armed, galley, names, ship, sloop


def sloop_holed(damage, setting="sea"):
    """A third of its ST is 21."""
    return Game(galley(), sloop(), setting=setting).harm(1, hull=63 - damage)


def test_there_is_no_climb_dive_or_roll_at_sea():
    sky, sea = (Game(setting=each).round().offered(0, Stage.MANEUVERS) for each in ("sky", "sea"))
    assert sea == sky - names("climb dive roll")


def test_there_are_no_ornithopters_at_sea():
    game = Game(ship("frigate"), range=0, setting="sea").round()
    assert game.offered(0, Stage.BOARDING) == names("hold grapple")


@pytest.mark.parametrize(("setting", "hulls"), [("sea", [126, 122, 112]), ("sky", [126] * 3)])
def test_armor_comes_off_the_total_of_fire_damage_once(setting, hulls):
    game = Game(armed("bow fire_launcher"), setting=setting)
    assert [game.round("fire", dice=[PASS, *HULL, 10]).round().second.hull for _ in hulls] == hulls


def test_other_weapons_meet_full_armor_on_a_scorched_hull():
    game = Game(armed("bow fire_launcher", "bow scorpion"), setting="sea")
    assert game.round("fire fire", dice=[PASS, *HULL, 16] * 2).second.hull == 126


def test_a_hull_that_has_lost_exactly_a_third_is_sound():
    assert sloop_holed(21).round().second.hull == 42


def test_past_a_third_the_hull_takes_size_dice_a_round_with_no_armor():
    game = sloop_holed(22).round(dice=[5]).round(dice=[4])
    assert (game.dice(What.FLOODING), game.second.hull) == ([2], 63 - 31)


def test_exactly_two_thirds_still_floods():
    assert sloop_holed(42).round(dice=[2]).second.hull == 19


@pytest.mark.parametrize(("damage", "flooding"), [(43, []), (40, [3])])
def test_past_two_thirds_flooding_stops_and_the_ship_sinks_size_rounds_later(damage, flooding):
    game = sloop_holed(damage).round(dice=flooding).round()
    assert (game.battle.over, game.second.hull) == (False, 20)
    assert game.round().result == ("wreck", 0)


def test_a_sinking_ship_can_still_win():
    game = sloop_holed(43).round().round().harm(0, hull=0, sinking=4)
    assert game.round("", "fire", [PASS, *HULL, 17]).result == ("wreck", 1)


def test_sinking_comes_before_the_limit():
    game = Game(galley(), sloop(role="quarry"), setting="sea", rounds=3).harm(1, hull=1)
    assert game.round().round().round().result == ("wreck", 0)


def test_ships_that_sink_together_draw():
    game = Game(sloop(), sloop(), setting="sea").harm(0, hull=1).harm(1, hull=1)
    assert game.round().round().round().result == ("wreck", None)


def test_skyships_neither_flood_nor_sink():
    game = sloop_holed(43, "sky").round().round().round()
    assert (game.battle.over, game.second.hull) == (False, 20)
