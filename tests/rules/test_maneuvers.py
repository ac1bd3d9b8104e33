"""Slots, Seamanship checks and the nine maneuvers."""

import pytest

from skyenv import Stage, What
from skyenv.terms import Arc

from .table import (
    FAIL,
    FIRST_WINS,
    HULL,
    PASS,
    RUDDERS,
    SAILS,
    SECOND_WINS,
    TIE,
    WEAPON,
    Game,
    galley,
    names,
    sloop,
)


def next_picks(game, orders, dice):
    """What side 0 could have picked after these maneuvers."""
    offers = game.round(orders, dice=dice).offers(0, Stage.MANEUVERS)
    return offers[-1] if len(offers) > len(orders.split()) else {"done"}


@pytest.mark.parametrize(("count", "check"), [(1, "3/16"), (2, "3/14"), (3, "3/12")])
def test_each_unused_slot_adds_two_to_the_checks(count, check):
    game = Game().round("evade " * count, dice=[PASS] * count)
    assert game.checks(What.MANEUVER) == [check] * count


def test_a_mate_makes_the_seamanship_checks():
    game = Game(galley(seamanship=13, mate=9), galley(seamanship=13))
    assert game.round("evade", "evade", [PASS] * 2).checks(What.MANEUVER) == ["3/13", "3/17"]


def test_a_failed_maneuver_loses_only_its_slot():
    assert Game(galley(speed=0)).round("accelerate " * 3, dice=[12, 13, 12]).first.speed == 2


@pytest.mark.parametrize(
    ("pressing", "dice"),
    [("all_checks", [4] * 4), ("all_checks", [5] * 5), ("extra_checks", [3, 3, 3, 4, 5])],
)
def test_pressing_adds_dice(pressing, dice):
    game = Game(rules={"pressing": pressing}).round("evade " * len(dice), dice=[PASS] * len(dice))
    assert game.checks(What.MANEUVER) == [f"{count}/12" for count in dice]


@pytest.mark.parametrize(("rules", "slots"), [({}, 5), ({"max_pressing": 0}, 3)])
def test_max_pressing_limits_the_extra_slots(rules, slots):
    assert "evade" in next_picks(Game(rules=rules), "evade " * (slots - 1), [PASS] * (slots - 1))
    assert next_picks(Game(rules=rules), "evade " * slots, [PASS] * slots) == {"done"}


def test_a_ship_with_no_handling_cannot_maneuver():
    assert not Game().dismast(0).round().offered(0, Stage.MANEUVERS)


@pytest.mark.parametrize(
    ("pick", "closed"),
    [
        ("accelerate", "heave_to"),
        ("heave_to", "accelerate"),
        ("climb", "climb dive"),
        ("dive", "climb dive"),
        ("roll", "roll"),
        ("evade", ""),
        ("position", ""),
        ("turn_port", ""),
        ("turn_starboard", ""),
    ],
)
def test_which_maneuvers_stack_and_which_exclude_others(pick, closed):
    every = names("accelerate climb turn_port turn_starboard dive evade heave_to position roll")
    assert next_picks(Game(galley(speed=2)), pick, [PASS]) == every - names(closed) | {"done"}


def test_accelerate_may_fill_any_slots_but_stops_at_ma():
    game = Game(galley(speed=3)).round("accelerate " * 3, dice=[PASS] * 3)
    assert game.first.speed == 4
    assert "accelerate" not in game.round().offered(0, Stage.MANEUVERS)


@pytest.mark.parametrize(("switch", "speed"), [(False, 2), (True, 4)])
def test_accelerate_past_damage(switch, speed):
    game = Game(galley(speed=1), rules={"accelerate_past_damage": switch}).harm(0, sails=2)
    assert game.round("accelerate " * 3, dice=[PASS] * 3).first.speed == speed


@pytest.mark.parametrize(("roll", "speed"), [(16, 1), (17, 4)])
def test_heave_to_takes_one_slot_and_sheds_all_its_picks_or_none(roll, speed):
    game = Game().round("heave_to " * 3, dice=[roll])
    assert (game.checks(What.MANEUVER), game.first.speed) == (["5/16"], speed)


def test_heave_to_cannot_shed_more_than_the_speed():
    assert "heave_to" not in next_picks(Game(galley(speed=2)), "heave_to heave_to", [PASS])


def test_heave_to_may_be_picked_again_with_every_slot_full():
    game = Game(rules={"max_pressing": 0})
    assert next_picks(game, "heave_to evade evade", [PASS] * 3) == names("heave_to done")


@pytest.mark.parametrize(
    ("turn", "arcs"),
    [("turn_port", "STARBOARD STERN PORT BOW"), ("turn_starboard", "PORT STERN STARBOARD BOW")],
)
@pytest.mark.parametrize("hexes", [0, 5])
def test_a_turn_brings_the_next_arc_to_bear(turn, arcs, hexes):
    game = Game(galley(facing="bow"), range=hexes)
    assert [Arc(game.round(turn, dice=[PASS]).first.facing).name for _ in Arc] == arcs.split()


@pytest.mark.parametrize(("rules", "check"), [({}, "3/17"), ({"climb_bonus": 12}, "3/27")])
def test_climb_bonus_adds_to_this_rounds_attacks_only(rules, check):
    game = Game(rules=rules).round("climb fire", dice=[PASS, FAIL])
    assert game.checks(What.SHOT) == [check]
    assert game.round("fire", dice=[FAIL]).checks(What.SHOT) == ["3/15"]


@pytest.mark.parametrize(("second", "checks"), [(PASS, ["3/15"] * 2), (FAIL, ["3/17", "3/15"])])
def test_two_successful_climbers_cancel(second, checks):
    game = Game().round("climb fire", "climb fire", [PASS, second, FAIL, FAIL])
    assert game.checks(What.SHOT) == checks


@pytest.mark.parametrize(
    ("maneuver", "speed", "moved"), [("climb", 4, 3), ("climb", 0, 0), ("dive", 4, 5)]
)
def test_climb_and_dive_change_the_next_move_only(maneuver, speed, moved):
    game = Game(galley(speed=speed), galley(speed=0), range=0).round(maneuver, dice=[PASS])
    assert game.round("withdraw", "withdraw").record.range == moved
    assert game.round("withdraw", "withdraw").record.range == moved + speed


@pytest.mark.parametrize(("system_hit_from", "hull_up_to"), [(5, 2), (6, 4)])
def test_dive_doubles_the_faces_that_strike_a_system(system_hit_from, hull_up_to):
    game = Game(rules={"system_hit_from": system_hit_from})
    game.round("fire fire", "dive", [PASS, PASS, hull_up_to, 20, PASS, hull_up_to + 1, 1, 5])
    assert (game.second.hull, game.second.sails.damage) == (122, 5)


def test_dive_exposes_systems_for_one_round_and_does_not_change_aimed_fire():
    game = Game().round("aim_sails", "dive", [PASS, FAIL])
    assert game.checks(What.SHOT) == ["3/12"]
    assert game.round("fire", dice=[PASS, 4, 20]).second.hull == 122


def test_each_successful_evade_takes_one_off_this_rounds_attacks():
    game = Game().round("fire", "evade " * 3, [PASS, FAIL, PASS, FAIL])
    assert game.checks(What.SHOT) == ["3/13"]
    assert game.round("fire", dice=[FAIL]).checks(What.SHOT) == ["3/15"]


def test_each_position_adds_one_to_the_next_rounds_contest_only():
    game = Game().round("position position", dice=[PASS] * 2)
    assert game.round("close", "", TIE).checks(What.CONTEST) == ["3/14", "3/12"]
    assert game.round("close", "", TIE).checks(What.CONTEST) == ["3/12", "3/12"]


def test_position_is_lost_if_the_next_round_has_no_contest():
    game = Game().round("position", dice=[PASS]).round()
    assert game.round("close", "", TIE).checks(What.CONTEST) == ["3/12", "3/12"]


def test_roll_adds_five_armor_to_the_hull_against_every_hit_this_round():
    game = Game().round("fire fire", "roll", [PASS, *[PASS, *HULL, 24] * 2]).round()
    assert game.second.hull == 126 - 3 - 3
    assert game.round("fire", dice=[PASS, *HULL, 24]).second.hull == 120 - 8


def test_roll_adds_five_armor_to_sails():
    assert Game().round("fire", "roll", [PASS, PASS, *SAILS, 14]).second.sails.damage == 9


def test_roll_adds_five_armor_to_rudders_and_weapons():
    game = Game().round("fire fire", "roll", [PASS, PASS, *RUDDERS, 14, PASS, *WEAPON, 1, 14])
    assert (game.second.rudders.damage, game.second.weapons[0].damage) == (8, 7)


@pytest.mark.parametrize(("roll", "weapons"), [(PASS, 0), (FAIL, 2)])
def test_only_a_successful_roll_stops_own_fire(roll, weapons):
    assert Game().round("roll", dice=[roll]).loaded(0) == weapons


def test_extended_rudders_test_the_captain_before_the_added_slot():
    game = Game(sloop(customizations=["extended_rudders"], captain=9, speed=0))
    assert game.round("accelerate " * 3, dice=[12, 12, 9, 12]).first.speed == 3
    assert game.checks(What.RUDDER_TEST) == ["3/9"]


def test_a_failed_rudder_test_loses_the_maneuver():
    game = Game(sloop(customizations=["extended_rudders"], speed=0))
    assert game.round("accelerate " * 3, dice=[12, 12, 13]).first.speed == 2


def test_idle_extended_rudders_earn_their_bonus():
    game = Game(sloop(customizations=["extended_rudders"])).round("evade evade", dice=[PASS] * 2)
    assert game.checks(What.MANEUVER) == ["3/14"] * 2


def test_the_rudder_test_falls_on_the_slot_of_current_handling_and_is_never_pressed():
    game = Game(galley(customizations=["extended_rudders"])).harm(0, rudders=1)
    game.round("evade position roll", dice=[PASS] * 4)
    assert [(e.subject.name, e.dice) for e in game.events(What.RUDDER_TEST)] == [("POSITION", 3)]
    assert game.dice(What.MANEUVER) == [4, 4, 4]


# Rams


def rammed(first, second, dice, **settings):
    """Side 0 closes from range 1 with the advantage, and rams with one point."""
    game = Game(first, second, **settings)
    return game.round("close range_0 ram", "", [*FIRST_WINS, PASS, *dice])


@pytest.mark.parametrize(
    ("hexes", "orders", "contest", "can_ram"),
    [
        (3, "close range_0", FIRST_WINS, True),
        (0, "close", FIRST_WINS, True),
        (4, "close range_0", FIRST_WINS, False),
        (2, "close range_1", FIRST_WINS, False),
        (1, "close range_0", TIE, False),
        (0, "withdraw", FIRST_WINS, False),
    ],
)
def test_ram_needs_closing_the_advantage_range_zero_and_points(hexes, orders, contest, can_ram):
    game = Game(galley(), galley(speed=2), range=hexes).round(orders, "", contest)
    assert ("ram" in game.offered(0, Stage.MANEUVERS)) == can_ram


def test_a_ship_at_speed_zero_has_no_points_to_ram_with():
    game = Game(galley(speed=0), galley(speed=0), range=0).round("close", "", FIRST_WINS)
    assert "ram" not in game.offered(0, Stage.MANEUVERS)


def test_ram_takes_one_slot_and_ten_dice_for_each_spare_point_picked():
    game = Game(range=0).round("close ram ram", "", [*FIRST_WINS, PASS, 61])
    assert "ram" not in game.offers(0, Stage.MANEUVERS)[-1]
    assert (game.checks(What.MANEUVER), game.dice(What.RAM_DAMAGE)) == (["3/16"], [20])
    assert game.both("hull") == (126 - (30 - 16), 126 - (61 - 16))


def test_when_both_close_the_winner_may_ram_with_the_movement_left_over():
    game = Game(range=5).round("close", "close ram ram ram", [*SECOND_WINS, PASS, 40])
    assert "ram" not in game.offers(1, Stage.MANEUVERS)[-1]
    assert (game.dice(What.RAM_DAMAGE), game.both("hull")) == ([30], (102, 122))


def test_a_larger_rammer_adds_one_a_die_for_each_size():
    assert rammed(galley(), sloop(), [30]).both("hull") == (126 - (25 - 16), 63 - (50 - 8))


@pytest.mark.parametrize(("roll", "hulls"), [(50, (63 - 7, 126 - 14)), (15, (63, 126))])
def test_a_smaller_rammer_takes_off_one_a_die_for_each_size(roll, hulls):
    assert rammed(sloop(), galley(speed=3), [roll]).both("hull") == hulls


def test_a_ram_prow_adds_size_dice_to_the_target_and_spares_the_rammer_a_point():
    game = rammed(galley(customizations=["ram"]), galley(), [40, 10])
    assert game.dice(What.PROW_DAMAGE) == [4]
    assert game.both("hull") == (126 - (20 - 1 - 16), 126 - (50 - 16))


@pytest.mark.parametrize(("switch", "hulls"), [(True, (122, 102)), (False, (106, 86))])
def test_armor_stops_rams(switch, hulls):
    assert rammed(None, None, [40], rules={"armor_stops_rams": switch}).both("hull") == hulls


def test_roll_is_no_help_against_a_ram():
    game = Game().round("close range_0 ram", "roll", [*FIRST_WINS, PASS, PASS, 40])
    assert game.second.hull == 102


def test_a_ram_engages_the_ships_once_both_have_maneuvered():
    game = Game(galley(), sloop())
    game.round("close range_0 ram", "turn_port", [*FIRST_WINS, PASS, PASS, 10])
    assert (game.record.lines, game.both("speed"), game.second.facing) == (4, (0, 0), Arc.STARBOARD)
    assert game.offered(0, Stage.BOARDING) == names("hold board cut")


def test_a_failed_ram_does_nothing():
    game = Game().round("close range_0 ram", "", [*FIRST_WINS, FAIL])
    assert (game.record.lines, game.both("hull")) == (0, (126, 126))


@pytest.mark.parametrize(("hexes", "orders"), [(0, "close"), (1, "close range_0")])
@pytest.mark.parametrize("switch", [False, True])
def test_ram_from_range_zero_only(switch, hexes, orders):
    game = Game(range=hexes, rules={"ram_from_range_zero_only": switch})
    offered = game.round(orders, "", FIRST_WINS).offered(0, Stage.MANEUVERS)
    assert ("ram" in offered) == (hexes == 0 or not switch)
