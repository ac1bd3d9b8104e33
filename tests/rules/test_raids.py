"""Ornithopter raids."""

import pytest

from skyenv import Stage, What

from .table import FAIL, HULL, PASS, Game, engaged, galley, sloop

LANDS, CRASHES = [PASS, PASS], [PASS, FAIL]


def raid(dice, target=None, ornithopters=1, **crew):
    game = Game(galley(ornithopters=ornithopters, **crew), target, range=0)
    return game.round("launch", dice=dice)


def raiders_left(game):
    return game.first.marines, game.first.ornithopters


@pytest.mark.parametrize(("machines", "marines", "can"), [(1, 1, 1), (0, 1, 0), (1, 0, 0)])
def test_launching_needs_a_machine_and_a_marine(machines, marines, can):
    game = Game(galley(ornithopters=machines, marines=marines), range=0).round()
    assert ("launch" in game.offered(0, Stage.BOARDING)) == can


def test_engaged_ships_cannot_launch():
    assert "launch" not in engaged(galley(ornithopters=1)).round().offered(0, Stage.BOARDING)


def test_a_marine_flies_each_machine_and_one_who_fails_to_arrive_flies_back():
    game = raid([12, 12], ornithopters=3, marines=2)
    assert (game.checks(What.FLIGHT), raiders_left(game)) == (["3/11"] * 2, (2, 3))


def test_a_pilot_without_gliding_takes_one_more_check_first():
    game = raid([12, 11, 12], ornithopters=2, talents=[])
    assert (game.checks(What.GLIDE), game.checks(What.FLIGHT)) == (["3/11"] * 2, ["3/11"])
    assert raiders_left(game) == (12, 2)


def test_a_pilot_fights_a_bout_in_each_of_two_waves_and_flies_home():
    game = raid([*LANDS, 13, 13])
    assert (game.checks(What.LANDING), game.checks(What.RAID_BOUT)) == (["3/11"], ["3/13"] * 2)
    assert (raiders_left(game), game.second.sailors, game.second.marines) == ((12, 1), 10, 12)


def test_a_pilot_who_loses_a_bout_is_lost_with_the_machine():
    game = raid([*LANDS, 14])
    assert (raiders_left(game), game.second.sailors) == ((11, 0), 12)


def test_a_crashed_pilot_fights_the_first_wave_at_minus_two_and_cannot_get_home():
    game = raid([*CRASHES, PASS, PASS])
    assert (game.checks(What.RAID_BOUT), raiders_left(game)) == (["3/11", "3/13"], (11, 0))


def test_pilots_meet_sailors_before_marines():
    game = raid([*LANDS, *LANDS, *[PASS] * 4], galley(sailors=1), ornithopters=2)
    assert game.checks(What.RAID_BOUT) == ["3/13", "3/10", "3/10", "3/10"]


def test_every_pilot_fights_in_each_wave_even_if_a_defender_must_fight_again():
    game = raid(LANDS * 3 + [FAIL] * 3, sloop(sailors=1), ornithopters=3)
    assert (raiders_left(game), game.second.sailors) == ((9, 0), 1)


def test_a_crashed_pilot_cannot_wait_out_the_first_wave():
    game = raid([*LANDS, *CRASHES, FAIL, FAIL], sloop(sailors=1), ornithopters=2)
    assert game.checks(What.RAID_BOUT) == ["3/13", "3/11"]


def test_holding_gives_no_bonus_against_a_raid():
    game = Game(galley(ornithopters=1), range=0).round("launch", "hold", [*LANDS, FAIL])
    assert game.checks(What.RAID_BOUT) == ["3/13"]


def test_a_raid_forces_no_morale_roll():
    game = raid([*LANDS, PASS, PASS], sloop(sailors=3))
    assert (game.second.sailors, game.battle.over) == (1, False)


def test_a_raid_that_leaves_nobody_captures_the_ship():
    assert raid([*LANDS, PASS], sloop(sailors=1)).result == ("capture", 0)


def test_both_sides_may_raid_at_once():
    game = Game(galley(ornithopters=1), galley(ornithopters=1), range=0)
    game.round("launch", "launch", [*LANDS, *LANDS, *[PASS] * 4])
    assert (game.both("sailors"), game.both("marines")) == ((10, 10), (12, 12))


def test_raids_come_before_grapples():
    game = Game(sloop(), galley(ornithopters=1), range=0)
    game.round("grapple", "launch", [*LANDS, PASS, PASS])
    assert (game.first.sailors, game.events(What.ALONGSIDE)) == (2, [])


def test_launching_does_not_silence_the_weapons():
    game = Game(galley(ornithopters=1), range=0)
    assert game.round("launch fire", dice=[PASS, *HULL, 20, FAIL]).second.hull == 122
