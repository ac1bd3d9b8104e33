"""Coming alongside, collisions, and the lines that engage two ships."""

import pytest

from skyenv import Stage, What

from .table import FAIL, FIRST_WINS, HULL, PASS, Game, engaged, galley, names, sloop

SHORT = [PASS] * 3 + [FAIL] * 3
"""Six grapnels, of which three hold: one too few for a sloop."""


def test_boarding_orders_are_asked_only_at_range_zero():
    assert not Game(range=1).round().offered(0, Stage.BOARDING)
    assert Game(range=0).round().offered(0, Stage.BOARDING) == names("hold grapple")


@pytest.mark.parametrize(("sailors", "can"), [(3, False), (4, True)])
def test_grappling_needs_two_hands_for_each_size_of_the_smaller_ship(sailors, can):
    game = Game(galley(sailors=sailors, marines=0), sloop(), range=0).round()
    assert ("grapple" in game.offered(0, Stage.BOARDING)) == can


def test_grappling_needs_a_sail():
    assert "grapple" not in Game(range=0).dismast(0).offered(0, Stage.BOARDING)


def test_coming_alongside_is_four_dice_against_captain():
    game = Game(galley(captain=13), range=0).round("grapple", dice=[14])
    assert (game.checks(What.ALONGSIDE), game.record.lines) == (["4/13"], 0)


def test_three_hands_throw_for_each_size_marines_first():
    game = Game(galley(marines=2), sloop(), range=0).round("grapple", dice=[12, *SHORT])
    assert game.checks(What.GRAPNEL) == ["3/11"] * 2 + ["3/10"] * 4


def test_no_more_hands_throw_than_there_are():
    assert len(engaged(sloop(), galley(), frontage=2).events(What.GRAPNEL)) == 4


def test_too_few_lines_come_away():
    game = Game(galley(), sloop(), range=0).round("grapple", dice=[8, *SHORT])
    assert game.round("grapple", dice=[8, *SHORT]).record.lines == 0


def test_every_line_made_fast_counts_and_the_ships_stop():
    game = Game(galley(), sloop(), range=0).round("grapple", dice=[8, *[PASS] * 6])
    assert (game.record.lines, game.both("speed")) == (6, (0, 0))


def test_engaged_ships_skip_stance_and_maneuvers():
    game = engaged().round()
    assert not game.offered(0, Stage.STANCE) | game.offered(1, Stage.MANEUVERS)
    assert game.offered(1, Stage.BOARDING) == names("hold board cut")


def test_lines_are_not_pooled():
    game = Game(galley(), sloop(), range=0).round("grapple", "grapple", [8, 8, *SHORT, *SHORT[:4]])
    assert game.record.lines == 0


def test_either_ships_lines_can_engage():
    game = Game(galley(), sloop(), range=0)
    assert game.round("grapple", "grapple", [8, 8, *SHORT, *[PASS] * 4]).record.lines == 4


def test_seventeen_is_a_collision_whatever_the_skill():
    game = Game(galley(captain=30), sloop(), range=0).round("grapple", dice=[17, 40, 30])
    assert (game.both("hull"), game.record.lines) == ((126 - 24, 63 - 22), 0)


def test_sixteen_is_no_collision():
    assert Game(range=0).round("grapple", dice=[16]).both("hull") == (126, 126)


@pytest.mark.parametrize(
    ("switch", "speed", "dice"),
    [("own", 1, [12, 3]), ("own", 0, [12]), ("relative", 1, [9, 9]), ("relative", 4, [])],
)
def test_collision_speed(switch, speed, dice):
    game = Game(galley(), galley(speed=speed), range=0, rules={"collision_speed": switch})
    assert game.round("grapple", dice=[17, *[15] * len(dice)]).dice(What.COLLISION) == dice


@pytest.mark.parametrize(("switch", "hull"), [(True, 112), (False, 96)])
def test_armor_stops_collisions_as_it_does_rams_and_roll_does_not(switch, hull):
    game = Game(range=0, rules={"armor_stops_rams": switch})
    assert game.round("grapple", "roll", [PASS, 17, 30, 30]).both("hull") == (hull, hull)


@pytest.mark.parametrize("tests", [[17], [8, 17]])
def test_one_collision_voids_both_grapples(tests):
    assert Game(range=0).round("grapple", "grapple", [*tests, 20, 20]).record.lines == 0


def test_grappling_does_not_silence_the_weapons_and_follows_their_fire():
    assert Game(range=0).round("grapple fire", dice=[PASS, *HULL, 20, 13]).second.hull == 122


def test_a_grapple_is_void_if_gunfire_takes_the_last_sail():
    game = Game(range=0).harm(0, sails=1).round("grapple", "aim_sails", [PASS, 10])
    assert not game.events(What.ALONGSIDE)


def test_a_grapple_is_void_if_gunfire_leaves_too_few_hands():
    game = Game(sloop(), range=0).round("grapple", "aim_weapon", [PASS, 20])
    assert (game.first.sailors, game.events(What.ALONGSIDE)) == (3, [])


@pytest.mark.parametrize("switch", [False, True])
def test_grapnels_hold_a_round(switch):
    game = engaged(rules={"grapnels_hold_a_round": switch}).round()
    assert ["board" in game.offered(side, Stage.BOARDING) for side in (0, 1)] == [not switch] * 2
    assert "board" in game.round().offered(0, Stage.BOARDING)


def test_grapnels_hold_a_round_does_not_apply_to_rams():
    game = Game(range=0, rules={"grapnels_hold_a_round": True})
    assert "board" in game.round("close ram", "", [*FIRST_WINS, PASS, 10]).offered(
        0, Stage.BOARDING
    )
