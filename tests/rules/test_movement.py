"""Sighting, stances, the contest and the range; and that orders are sealed."""

import pytest

from skyenv import Action, Battle, Stage, What
from skyenv.terms import Arc

from .table import FIRST_WINS, PASS, SECOND_WINS, TIE, Game, armed, galley, names, scenario


def ranges(nearest, farthest):
    return {f"range_{hexes}" for hexes in range(nearest, farthest + 1)}


@pytest.mark.parametrize(("roll", "hexes"), [(1, 10), (2, 10), (3, 9), (4, 9), (5, 8), (6, 7)])
def test_ships_are_sighted_at_the_range_that_a_die_gives(roll, hexes):
    battle = Battle(scenario(), dice=[roll])
    assert (battle.record.range, battle.dice_left) == (hexes, [])


def test_an_ambush_sets_range_speed_and_facing_with_no_roll():
    game = Game(galley(speed=1, facing="stern"), range=2)
    assert (game.record.range, game.first.speed, game.first.facing) == (2, 1, Arc.STERN)


def test_ships_start_at_full_speed_with_the_heaviest_arc_bearing_and_loaded():
    game = Game(armed("bow petard_launcher", "port scorpion", "port scorpion")).round()
    assert (game.first.speed, game.first.facing, game.loaded(0)) == (4, Arc.PORT, 2)


def test_a_captain_may_close_track_or_withdraw():
    assert Game().round().offered(0, Stage.STANCE) == names("close track withdraw")


@pytest.mark.parametrize(("contest", "nearest"), [(FIRST_WINS, 3), (TIE, 5), (SECOND_WINS, 7)])
@pytest.mark.parametrize("stance", ["track", "withdraw"])
def test_lead_is_the_difference_of_speeds_two_more_or_less_by_advantage(contest, nearest, stance):
    game = Game(galley(), galley(speed=1), range=8)
    game.round(f"close range_{nearest}", stance, contest)
    assert game.offered(0, Stage.RANGE) == ranges(nearest, 8)
    assert not game.offered(1, Stage.RANGE)
    assert game.record.range == nearest


def test_a_slower_ship_with_the_advantage_moves_the_range():
    game = Game(galley(), galley(speed=3), range=5).round("close", "withdraw range_6", SECOND_WINS)
    assert game.offered(1, Stage.RANGE) == ranges(5, 6)
    assert game.record.range == 6


def test_the_mover_may_use_less_than_its_lead():
    assert Game(range=5).round("close range_4", "", FIRST_WINS).record.range == 4


def test_tracking_only_holds_the_range():
    game = Game(galley(), galley(speed=1), range=5).round("track", "close", FIRST_WINS)
    assert (game.record.range, game.offered(0, Stage.RANGE)) == (5, set())


def test_a_ship_at_speed_zero_cannot_move_the_range():
    game = Game(galley(speed=0), galley(speed=0), range=5).round("close", "withdraw", FIRST_WINS)
    assert (game.record.range, game.offered(0, Stage.RANGE)) == (5, set())


def test_closing_stops_at_range_zero():
    assert Game().round("close", "", FIRST_WINS).offered(0, Stage.RANGE) == ranges(0, 1)


def test_a_lead_that_passes_range_ten_offers_escape():
    game = Game(range=9).round("withdraw", "", FIRST_WINS)
    assert game.offered(0, Stage.RANGE) == names("range_9 range_10 escape")


@pytest.mark.parametrize(("stance", "hexes"), [("close", 2), ("track", 5), ("withdraw", 8)])
def test_equal_stances_move_by_the_sum_of_speeds_without_a_contest(stance, hexes):
    game = Game(galley(speed=1), galley(speed=2), range=5).round(stance, stance)
    assert game.record.range == hexes


def test_both_closing_contest_only_for_movement_left_over():
    assert Game(range=8).round("close", "close").record.range == 0
    game = Game(range=7).round("close", "close", SECOND_WINS)
    assert "ram" in game.offered(1, Stage.MANEUVERS) - game.offered(0, Stage.MANEUVERS)


def test_each_escort_adds_two_to_the_contest():
    game = Game(galley(captain=11, escorts=2)).round("close", "", TIE)
    assert game.checks(What.CONTEST) == ["3/15", "3/12"]


def test_a_ship_with_no_sails_can_only_track():
    game = Game().dismast(0).round()
    assert not game.offered(0, Stage.STANCE)
    assert game.events(What.ORDER)[0].subject is Action.TRACK


def test_no_stance_changes_the_facing():
    game = Game(range=2).round("close range_0", "withdraw", FIRST_WINS)
    game.round("close", "withdraw range_2", SECOND_WINS)
    assert game.both("facing") == (Arc.STARBOARD, Arc.STARBOARD)


def test_a_guard_cannot_withdraw_from_range_six():
    game = Game(galley(role="guard"), range=6).round()
    assert game.offered(0, Stage.STANCE) == names("close track")


def test_a_guard_cannot_choose_a_range_past_six():
    game = Game(galley(role="guard"), galley(speed=0), range=5).round("withdraw", "", FIRST_WINS)
    assert game.offered(0, Stage.RANGE) == ranges(5, 6)


def test_forbidden_orders_are_not_offered():
    game = Game(galley(forbid=["withdraw"])).round()
    assert game.offered(0, Stage.STANCE) == names("close track")


def test_passive_orders_stay_legal_when_everything_is_forbidden():
    game = Game(galley(forbid=[order.name for order in Action]), range=0).round()
    assert not any(game.offers(0, stage) for stage in Stage)
    assert [e.subject for e in game.events(What.ORDER) if e.side == 0] == [
        Action.TRACK,
        Action.HOLD,
    ]


@pytest.mark.parametrize(
    ("earlier", "sealed"),
    [
        ("", ["CLOSE", "WITHDRAW"]),
        ("TRACK", ["EVADE ROLL DONE", "DONE", "CLIMB"]),
        ("TRACK DONE", ["GRAPPLE FIRE AIM_SAILS", "HOLD HOLD_FIRE HOLD_FIRE", "HOLD FIRE"]),
    ],
)
def test_orders_are_sealed_until_the_stage_resolves(earlier, sealed):
    seen = set()
    for orders in sealed:
        battle = Battle(scenario(range=0), dice=[PASS])
        for order in earlier.split():
            battle.order(0, Action[order])
            battle.order(1, Action[order])
        for order in orders.split():
            battle.order(0, Action[order])
        seen.add(b"".join(part.tobytes() for part in battle.observe(1)))
    assert len(seen) == 1
