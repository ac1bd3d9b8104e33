"""Who wins, when that is checked, and what it pays."""

import pytest

from skyenv import What

from .table import FIRST_WINS, HULL, PASS, SECOND_WINS, Game, armed, engaged, galley, sloop

either_seat = pytest.mark.parametrize("seat", [0, 1])
hunted = pytest.mark.parametrize("role", ["quarry", "guard"])


def seated(seat, own, other):
    return (own, other) if seat == 0 else (other, own)


def advantage_to(seat):
    return SECOND_WINS if seat else FIRST_WINS


def assert_won(game, ending, seat, reward=1.0):
    assert game.result == (ending, seat)
    assert game.battle.rewards == seated(seat, reward, -reward)


def assert_drawn(game, ending):
    assert (game.result, game.battle.rewards) == ((ending, None), (0, 0))


def test_range_ten_is_still_in_contact_and_pays_nothing():
    assert_drawn(Game(range=2).round("withdraw", "withdraw"), "none")


@either_seat
def test_a_quarry_wins_by_escaping(seat):
    game = Game(*seated(seat, galley(role="quarry"), galley()), range=9)
    game.round(*seated(seat, "withdraw escape", "close"), advantage_to(seat))
    assert_won(game, "escape", seat)


@either_seat
@hunted
def test_the_hunted_wins_if_the_hunter_leaves(seat, role):
    game = Game(*seated(seat, galley(role=role), galley()), range=9)
    game.round(*seated(seat, "track", "withdraw escape"), advantage_to(1 - seat))
    assert_won(game, "escape", seat)


@hunted
def test_the_hunted_wins_if_both_withdraw_out_of_contact(role):
    assert_won(Game(galley(role=role), range=3).round("withdraw", "withdraw"), "escape", 0)


@either_seat
def test_the_hunter_who_alone_withdraws_out_of_contact_loses(seat):
    game = Game(range=9).round(*seated(seat, "close", "withdraw escape"), advantage_to(1 - seat))
    assert_won(game, "escape", seat)


def test_hunters_who_both_withdraw_draw():
    assert_drawn(Game(range=9).round("withdraw", "withdraw"), "escape")


@either_seat
@hunted
def test_the_hunted_wins_at_the_limit(seat, role):
    game = Game(*seated(seat, galley(role=role), galley()), rounds=2)
    assert_won(game.round().round(), "limit", seat)


def test_hunters_draw_after_thirty_rounds():
    game = Game()
    for _ in range(30):
        game.round()
    assert_drawn(game, "limit")


@either_seat
@pytest.mark.parametrize("role", ["hunter", "quarry", "guard"])
def test_a_wreck_wins_for_anyone_even_in_the_last_round(seat, role):
    game = Game(*seated(seat, galley(role=role), galley()), rounds=1).harm(1 - seat, hull=0)
    assert_won(game.round(*seated(seat, "fire", ""), [PASS, *HULL, 17]), "wreck", seat)


@either_seat
def test_a_capture_wins_for_anyone(seat):
    game = engaged(*seated(seat, galley(role="quarry"), sloop()), frontage=2)
    assert_won(game.round(*seated(seat, "board", ""), [PASS] * 4), "capture", seat)


@either_seat
def test_a_strike_pays_less(seat):
    game = Game(range=0).dismast(1 - seat).round(*seated(seat, "", "strike"))
    assert_won(game, "strike", seat, 0.8)


def test_a_scenario_sets_the_reward_for_each_ending():
    game = Game(rewards={"wreck": 0.25}).harm(1, hull=0).round("fire", dice=[PASS, *HULL, 17])
    assert_won(game, "wreck", 0, 0.25)


def test_ships_wrecked_by_one_volley_draw():
    game = Game().harm(0, hull=0).harm(1, hull=0)
    assert_drawn(game.round("fire", "fire", [PASS, *HULL, 17] * 2), "wreck")


@pytest.mark.parametrize(("hulls", "winner"), [((126, 0), 0), ((0, 126), 1), ((0, 0), None)])
def test_a_ram_ends_the_battle_before_any_gunfire(hulls, winner):
    game = Game(range=0).harm(0, hull=hulls[0]).harm(1, hull=hulls[1])
    game.round("close ram", "", [*FIRST_WINS, PASS, 40])
    assert (game.result, game.loaded(0), game.loaded(1)) == (("wreck", winner), 0, 0)


def test_gunfire_ends_the_battle_before_any_boarding():
    game = engaged().harm(0, hull=0).round("board", "fire", [PASS, *HULL, 17])
    assert (game.result, game.events(What.BOUT)) == (("wreck", 1), [])


def test_a_collision_can_wreck_a_ship():
    assert_won(Game(range=0).harm(0, hull=0).round("grapple", dice=[17, 20, 20]), "wreck", 1)


@either_seat
def test_an_objective_of_range_wins_for_the_hunter_before_any_fire(seat):
    sides = seated(seat, galley(), armed("bow catapult", role="guard"))
    game = Game(*sides, range=4, objective={"range": 2})
    assert not game.round(*seated(seat, "close range_3", ""), advantage_to(seat)).battle.over
    game.round(*seated(seat, "close range_1", ""), advantage_to(seat))
    assert_won(game, "objective", seat)
    assert not game.loaded(1 - seat)


@either_seat
def test_an_objective_of_engagement_wins_for_the_hunter_whoever_grapples(seat):
    sides = seated(seat, galley(), galley(role="quarry"))
    assert_won(engaged(*sides, objective={"engaged": True}), "objective", seat)


def test_a_ram_gains_an_objective_of_engagement():
    game = Game(galley(), galley(role="quarry"), range=0, objective={"engaged": True})
    assert_won(game.round("close ram", "", [*FIRST_WINS, PASS, 10]), "objective", 0)
