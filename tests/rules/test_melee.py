"""Bouts, footholds, morale, cutting free and striking."""

import pytest

from skyenv import Stage, What

from .table import FAIL, HULL, PASS, Game, engaged, galley, ship, sloop

# Bouts as the boarder rolls them. Two galleys fight eight in a round.
WON, LOST = 5, FAIL
EVEN, AHEAD, BEHIND = [WON, LOST] * 4, [WON] * 5 + [LOST] * 3, [WON] * 3 + [LOST] * 5


def with_foothold():
    game = engaged().round("board", dice=AHEAD)
    assert game.both("foothold") == (True, False)
    return game.harm(0, marines=12).harm(1, marines=12)


def against_a_sloop(**crew):
    """Four bouts a round, against four sailors."""
    return engaged(galley(**crew), sloop(), frontage=2)


def test_there_is_no_melee_unless_someone_boards():
    assert not engaged().round("hold", "hold").events(What.BOUT)


def test_two_waves_have_a_bout_for_each_size_and_each_loser_is_out():
    assert engaged().round("board", dice=AHEAD).both("marines") == (12 - 3, 12 - 5)


def test_a_wave_has_no_more_bouts_than_either_side_has_hands():
    game = engaged(galley(), galley(sailors=3, marines=0))
    game.round("board", dice=[WON, LOST, LOST, LOST, LOST])
    assert (game.first.marines, game.second.sailors) == (8, 2)


def test_marines_fight_first_and_no_hand_fights_twice_in_a_wave():
    game = engaged(galley(marines=1), galley(marines=2))
    game.round("board", "board", [WON, LOST, WON, LOST, *EVEN[:4]])
    assert game.checks(What.BOUT) == ["3/10", "3/7", "3/10", "3/10"] + ["3/10"] * 4


def test_a_marine_has_three_over_a_sailor():
    game = engaged(galley(), galley(marines=0)).round("board", "board", EVEN)
    assert game.checks(What.BOUT) == ["3/13"] * 8


@pytest.mark.parametrize(("first", "second", "roller"), [("board", "board", 0), ("", "board", 1)])
def test_the_boarder_rolls_and_side_zero_if_both_board(first, second, roller):
    assert {e.side for e in engaged().round(first, second, EVEN).events(What.BOUT)} == {roller}


def test_holding_gives_one_in_the_first_wave():
    assert engaged().round("board", "hold", EVEN).checks(What.BOUT) == ["3/9"] * 4 + ["3/10"] * 4


def test_a_holding_ship_fires_before_the_melee():
    assert engaged().round("board", "hold fire", [PASS, *HULL, 20, *EVEN]).first.hull == 122


def test_boarding_and_cutting_silence_the_weapons():
    game = engaged().round("board", "cut", [*EVEN, *[FAIL] * 8])
    assert (game.loaded(0), game.loaded(1)) == (0, 0)


def test_a_foothold_takes_the_holders_bonus_and_fire():
    game = with_foothold().round("board", "hold", EVEN)
    assert (game.checks(What.BOUT), game.loaded(1)) == (["3/10"] * 8, 0)


def test_only_a_boarder_who_loses_fewer_gains_a_foothold():
    assert engaged().round("board", dice=EVEN).both("foothold") == (False, False)
    assert engaged().round("board", dice=BEHIND).both("foothold") == (False, False)
    assert engaged().round("board", "board", BEHIND).both("foothold") == (False, True)


@pytest.mark.parametrize(
    ("order", "dice", "kept"),
    [("board", EVEN, True), ("board", BEHIND, False), ("hold", [], False)],
)
def test_a_foothold_lasts_until_the_boarder_loses_more_or_stops(order, dice, kept):
    assert with_foothold().round(order, dice=dice).first.foothold == kept


def test_cutters_fight_at_minus_one_and_then_two_hands_a_size_cut():
    game = engaged().round("board", "cut", [*AHEAD, 10, *[11] * 7])
    assert game.checks(What.BOUT) == ["3/11"] * 8
    assert (game.checks(What.CUT), game.record.lines) == (["3/10"] * 8, 7)


def test_cutting_against_a_foothold_is_on_four_dice():
    assert with_foothold().round("", "cut", [FAIL] * 8).checks(What.CUT) == ["4/10"] * 8


def test_no_more_hands_cut_than_there_are():
    game = engaged(galley(), galley(sailors=3, marines=0))
    assert game.round("", "cut", [PASS] * 3).record.lines == 5


def test_ships_part_at_range_zero_under_one_line_a_size():
    game = engaged().round("", "cut", [PASS] * 4 + [FAIL] * 4)
    assert game.record.lines == 4
    game.round("", "cut", [PASS])
    assert (game.record.lines, game.record.range, game.both("speed")) == (0, 0, (0, 0))
    assert game.round().offered(0, Stage.STANCE)


def test_parting_ends_a_foothold():
    assert not with_foothold().round("board", "cut", [*AHEAD, *[PASS] * 5]).first.foothold


def test_no_morale_roll_above_half_strength():
    game = engaged().harm(1, marines=6).round("board", dice=AHEAD)
    assert (game.second.sailors + game.second.marines, game.events(What.MORALE)) == (13, [])


def test_no_morale_roll_without_losing_more():
    assert not against_a_sloop().round("board", dice=[WON, LOST] * 2).events(What.MORALE)


@pytest.mark.parametrize(("marines", "check"), [(5, "3/13"), (6, "4/13")])
def test_morale_at_half_strength_is_on_four_dice_if_outnumbered_two_to_one(marines, check):
    game = engaged(galley(marines=marines), galley(marines=2, captain=13))
    game.harm(0, sailors=11).harm(1, sailors=10).round("board", dice=[*AHEAD, 13])
    assert (game.checks(What.MORALE), game.battle.over) == ([check], False)


def test_failed_morale_yields_to_a_boarder_before_any_line_is_cut():
    game = against_a_sloop().round("board", "cut", [WON, WON, WON, LOST, 13])
    assert game.result == ("capture", 0)


def test_failed_morale_against_a_holder_bars_boarding_for_good():
    game = against_a_sloop().round("hold", "board", [LOST, LOST, LOST, WON, 13])
    assert not game.battle.over
    assert "board" not in game.round().round().offered(1, Stage.BOARDING)


def test_a_ship_with_nobody_left_is_lost_even_to_a_holder():
    assert against_a_sloop().round("hold", "board", [LOST] * 4).result == ("capture", 0)


def test_the_smaller_ship_sets_the_scale():
    game = engaged(ship("man_o_war"), ship("frigate"), frontage=7)
    assert len(game.round("board", dice=[WON, LOST] * 7).events(What.BOUT)) == 14


def test_a_ship_may_strike_to_a_foothold_before_any_dice():
    game = with_foothold().round("board", "strike")
    assert "strike" not in game.offered(0, Stage.BOARDING)
    assert game.result == ("strike", 0)


def test_a_ship_with_no_sails_may_strike_at_range_zero_engaged_or_not():
    assert Game(range=0).dismast(1).round("fire", "strike").result == ("strike", 0)
    assert engaged().dismast(1).round("", "strike").result == ("strike", 0)
    assert not Game(range=1).dismast(1).round().offered(1, Stage.BOARDING)


def test_if_both_strike_both_hold_without_firing():
    game = Game(range=0).dismast(0, 1).round("strike", "strike")
    assert (game.battle.over, game.loaded(0), game.loaded(1)) == (False, 0, 0)
