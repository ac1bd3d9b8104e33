"""Which weapons can fire, what they need to hit, criticals, reloading and concealment."""

import pytest

from skyenv import Stage, What

from .table import FAIL, HULL, PASS, SAILS, Game, armed, galley, names, ship, sloop

PRINTED = {
    # nearest, farthest, damage dice, crew, rounds from shot to shot
    "scorpion": (0, 4, 4, 4, 2),
    "catapult": (1, 6, 8, 4, 3),
    "petard_launcher": (0, 3, 6, 3, 1),
    "fire_launcher": (0, 2, 8, 2, 2),
}


def rounds_to_reload(game):
    return next(rounds for rounds in range(1, 9) if game.round().loaded(0))


@pytest.mark.parametrize("kind", PRINTED)
def test_weapons_have_their_printed_range_damage_crew_and_rate(kind):
    nearest, farthest, dice, crew, rate = PRINTED[kind]
    reach = [h for h in range(11) if Game(armed(f"bow {kind}"), range=h).round().loaded(0)]
    assert reach == list(range(nearest, farthest + 1))
    assert not Game(armed(f"bow {kind}", sailors=3 + crew, marines=0)).round().loaded(0)
    game = Game(armed(f"bow {kind}", sailors=4 + crew, marines=0))
    assert game.round("fire", dice=[PASS, *HULL, 10]).dice(What.DAMAGE) == [dice]
    assert rounds_to_reload(game) == rate


def test_only_weapons_in_the_bearing_arc_can_fire():
    game = Game(armed("bow scorpion", "stern scorpion", "stern scorpion", facing="bow"))
    assert [game.round("turn_port", dice=[PASS]).loaded(0) for _ in range(4)] == [0, 2, 0, 1]


def test_a_weapon_may_hold_its_fire_and_stays_loaded():
    game = Game().round("hold_fire fire", dice=[FAIL])
    assert game.offered(0, Stage.TARGETS) == names(
        "hold_fire fire aim_sails aim_weapon aim_rudders"
    )
    assert game.round().loaded(0) == 1


@pytest.mark.parametrize(("hexes", "target"), [(0, 13), (1, 13), (2, 12), (4, 10)])
def test_each_hex_past_the_first_takes_one_off_the_attack(hexes, target):
    game = Game(galley(gunnery=10), range=hexes).round("fire", dice=[FAIL])
    assert game.checks(What.SHOT) == [f"3/{target}"]


@pytest.mark.parametrize(("kind", "size"), [("ornithopter", 1), ("sloop", 2), ("man_o_war", 14)])
@pytest.mark.parametrize(("rules", "offset"), [({}, -1), ({"size_bonus_offset": 0}, 0)])
def test_an_attack_gains_the_targets_size_plus_size_bonus_offset(kind, size, rules, offset):
    game = Game(galley(), ship(kind), rules=rules).round("fire", dice=[FAIL])
    assert game.checks(What.SHOT) == [f"3/{12 + size + offset}"]


@pytest.mark.parametrize(("aim", "penalty"), [("sails", 3), ("weapon", 6), ("rudders", 6)])
@pytest.mark.parametrize(("switch", "bonus"), [(True, 3), (False, 0)])
def test_aiming_has_a_penalty_and_size_bonus_on_aimed_fire(aim, penalty, switch, bonus):
    game = Game(rules={"size_bonus_on_aimed_fire": switch})
    game.round(f"aim_{aim} fire", dice=[FAIL, FAIL])
    assert game.checks(What.SHOT) == [f"3/{12 + bonus - penalty}", "3/15"]


@pytest.mark.parametrize(
    ("talents", "check"), [(["siege_weaponry"], "3/15"), (["engineer"], "3/15"), ([], "3/11")]
)
def test_untrained_gunners_shoot_at_minus_four(talents, check):
    assert Game(galley(talents=talents)).round("fire", dice=[FAIL]).checks(What.SHOT) == [check]


def test_unused_slots_do_not_help_the_gunners():
    assert Game().round("position fire", dice=[PASS, FAIL]).checks(What.SHOT) == ["3/15"]


@pytest.mark.parametrize(
    ("criticals", "roll", "damage"),
    [(True, 3, 60), (True, 4, 40), (True, 5, 20), (False, 3, 20), (False, 4, 20)],
)
def test_criticals_multiply_damage_before_armor(criticals, roll, damage):
    game = Game(galley(gunnery=1), range=4, rules={"criticals": criticals})
    assert game.round("fire", dice=[roll, *HULL, 20]).second.hull == 126 - (damage - 16)


@pytest.mark.parametrize(("criticals", "rounds"), [(True, 3), (False, 2)])
def test_seventeen_adds_a_round_of_reloading(criticals, rounds):
    game = Game(armed("bow scorpion"), rules={"criticals": criticals}).round("fire", dice=[17])
    assert rounds_to_reload(game) == rounds


@pytest.mark.parametrize("criticals", [True, False])
def test_eighteen_wrecks_the_weapon(criticals):
    game = Game(rules={"criticals": criticals}).round("fire", dice=[18])
    assert game.first.weapons[0].lost == criticals


def test_a_weapon_bursts_only_after_the_whole_volley():
    game = Game(armed("bow scorpion")).round("fire", "aim_weapon", [18, PASS, 20])
    assert (game.first.hull, len(game.events(What.WEAPON_HIT))) == (126, 1)


def test_a_weapon_wrecked_in_the_volley_still_fires():
    game = Game(galley(), sloop()).round("aim_weapon", "fire", [PASS, 14, PASS, *HULL, 20])
    assert (game.second.weapons[0].lost, game.first.hull) == (True, 122)
    assert not game.round().loaded(1)


def test_manned_weapons_reload_out_of_arc_and_under_roll():
    game = Game(armed("bow catapult")).round("fire", dice=[FAIL])
    game.round("turn_port", dice=[PASS]).round("roll", dice=[PASS])
    assert game.round("turn_starboard", dice=[PASS]).loaded(0) == 1


@pytest.mark.parametrize(
    ("sailors", "marines", "weapons"), [(7, 0, 0), (1, 7, 1), (11, 0, 1), (6, 6, 2)]
)
def test_hands_fill_the_watch_and_then_the_weapons_that_bear(sailors, marines, weapons):
    game = Game(galley(sailors=sailors, marines=marines, facing="port"))
    assert game.round().loaded(0) == weapons


def test_a_weapon_that_cannot_be_fully_manned_is_passed_over():
    game = Game(armed("bow scorpion", "bow petard_launcher", sailors=7, marines=0))
    assert game.round("fire", dice=[FAIL]).events(What.SHOT)[0].subject == "bow petard launcher"


@pytest.mark.parametrize(("sailors", "ready"), [(8, 0), (12, 1)])
def test_only_manned_weapons_reload_and_those_listed_first_are_manned(sailors, ready):
    game = Game(armed("port scorpion", "bow scorpion", sailors=sailors, marines=0, facing="bow"))
    game.round("fire", dice=[FAIL]).round("turn_port", dice=[PASS])
    assert game.round("turn_starboard", dice=[PASS]).loaded(0) == ready


def test_a_system_with_nothing_left_cannot_be_aimed_at():
    game = Game(galley(), armed()).harm(1, rudders=0).dismast(1)
    assert game.offered(0, Stage.TARGETS) == names("hold_fire fire")


def test_a_concealed_weapon_is_absent_from_the_enemys_observation():
    hidden, absent = Game(galley(), armed("bow catapult concealed")), Game(galley(), armed())
    assert (hidden.battle.observe(0)[0] == absent.battle.observe(0)[0]).all()
    assert hidden.seen(1, "own_heaviest") == 8


def test_a_concealed_weapon_cannot_be_aimed_at_until_it_fires():
    game = Game(galley(), armed("bow catapult concealed")).round("", "fire", [FAIL])
    assert "aim_weapon" not in game.offered(0, Stage.TARGETS)
    assert game.seen(0, "enemy_heaviest") == 8
    assert "aim_weapon" in game.round().offered(0, Stage.TARGETS)


def test_a_concealed_weapon_is_revealed_only_after_the_whole_volley():
    game = Game(armed("bow catapult concealed", "stern scorpion"))
    game.round("fire", "aim_weapon", [FAIL, PASS, 5])
    assert game.events(What.WEAPON_HIT)[0].subject == "stern scorpion"


def test_every_shot_is_aimed_before_any_lands():
    game = Game(galley(), sloop()).harm(1, sails=1)
    game.round("fire aim_sails", dice=[PASS, *SAILS, 10, PASS, 20])
    assert (game.second.sails.left, game.second.hull) == (0, 63 - 12)
