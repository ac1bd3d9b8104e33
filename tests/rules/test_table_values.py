"""Each number of the rule set, changed in a scenario, reaches the rule that it names."""

import re
from functools import reduce
from operator import getitem
from pathlib import Path

import pytest

from skyenv import Battle, Rules, Stage, What

from .table import (
    FAIL,
    FIRST_WINS,
    HULL,
    PASS,
    RUDDERS,
    SAILS,
    TIE,
    WEAPON,
    Game,
    armed,
    engaged,
    galley,
    scenario,
    sloop,
)

# Each of these plays a little of a game under some rules, and says what came of it.


def heaves_to(dice, skill, total):
    def play(rules):
        game = Game(galley(seamanship=skill), rules=rules)
        return game.round("heave_to " * (dice - 2), dice=[total]).first.speed < 4

    return play


def sighting(rules):
    return Game(battle=Battle(scenario(rules=rules), dice=[6])).record.range


def farthest_range(rules):
    game = Game(galley(role="guard"), range=3, rules=rules).round("withdraw", "", FIRST_WINS)
    return max(int(order.removeprefix("range_")) for order in game.offered(0, Stage.RANGE))


def contest(rules):
    game = Game(galley(escorts=2), rules=rules).round("position", dice=[PASS])
    return game.round("close", "", TIE).checks(What.CONTEST)[0]


def lone_maneuver(rules):
    return Game(rules=rules).round("evade", dice=[PASS]).checks(What.MANEUVER)[0]


def ram_dice(rules):
    game = Game(range=0, rules=rules).round("close ram", "", [*FIRST_WINS, PASS, 20])
    return game.dice(What.RAM_DAMAGE)[0]


def prow_dice(rules):
    game = Game(galley(customizations=["ram"]), range=0, rules=rules)
    return game.round("close ram", "", [*FIRST_WINS, PASS, 20, 10]).dice(What.PROW_DAMAGE)[0]


def attack_roll(total):
    def play(rules):
        game = Game(galley(), sloop(), rules=rules)
        return (
            game.round("aim_sails", dice=[total, *[4] * (total < 10)])
            .events(What.SHOT)[0]
            .outcome.name
        )

    return play


def shot(aim):
    """Untrained, at range 3, against one Evade."""

    def play(rules):
        game = Game(galley(talents=[]), range=3, rules=rules)
        return game.round(aim, "evade", [PASS, FAIL]).checks(What.SHOT)[0]

    return play


def hit(location, damage, *fields):
    """One field of a sloop that a scorpion has struck."""

    def play(rules):
        game = Game(galley(), sloop(), rules=rules).round("fire", dice=[PASS, *location, damage])
        return reduce(getitem, fields, game.second)

    return play


def hull_under_roll(rules):
    return Game(rules=rules).round("fire", "roll", [PASS, PASS, *HULL, 24]).second.hull


def fires(rules):
    game = Game(armed("bow fire_launcher"), rules=rules).round("aim_sails", dice=[PASS, 8, 4])
    return len(game.events(What.ABLAZE))


def collision(total):
    """The dice of collision damage to a ship at speed 1."""

    def play(rules):
        game = Game(galley(speed=1), galley(speed=0), range=0, rules=rules)
        return game.round("grapple", dice=[total, 6], spare_dice=True).dice(What.COLLISION)

    return play


def grapnels(rules):
    """A marine and some sailors throw at a sloop, and three of them succeed."""
    game = Game(galley(marines=1), sloop(), range=0, rules=rules)
    return game.round("grapple", dice=[8, *[PASS] * 3, *[FAIL] * 3], spare_dice=True)


def throws(rules):
    return grapnels(rules).checks(What.GRAPNEL)


def lines(rules):
    return grapnels(rules).record.lines


def melee(order, what):
    """Marines board a sloop, and lose every roll."""

    def play(rules):
        game = engaged(galley(), sloop(), frontage=2, rules=rules)
        return game.round("board", order, [FAIL] * 8, spare_dice=True).checks(what)

    return play


def crashed_pilot(rules):
    game = Game(galley(ornithopters=1), range=0, rules=rules)
    return game.round("launch", dice=[PASS, FAIL, FAIL]).checks(What.RAID_BOUT)[0]


CASES = {
    # a value, the play, what comes of it by default, what comes of it with that value
    "sure_success": (6, heaves_to(3, 1, 6), False, True),
    "sure_success_per_die": (4, heaves_to(4, 1, 9), False, True),
    "sure_failure": (17, heaves_to(3, 30, 16), False, True),
    "sure_failure_on_four": (21, heaves_to(4, 30, 20), False, True),
    "sure_failure_per_die": (3, heaves_to(5, 30, 22), False, True),
    "sighting": ((6, 5, 4, 3, 2, 1), sighting, 7, 1),
    "advantage_lead": (1, farthest_range, 5, 4),
    "guard_range": (4, farthest_range, 5, 4),
    "escort_bonus": (3, contest, "3/17", "3/19"),
    "position_bonus": (2, contest, "3/17", "3/18"),
    "unused_slot_bonus": (1, lone_maneuver, "3/16", "3/14"),
    "roll_armor": (2, hull_under_roll, 123, 120),
    "ram_dice": (4, ram_dice, 10, 4),
    "prow_dice": (2, prow_dice, 4, 8),
    "triple_up_to": (4, attack_roll(4), "DOUBLE", "TRIPLE"),
    "double_up_to": (5, attack_roll(5), "SUCCESS", "DOUBLE"),
    "jam_from": (16, attack_roll(16), "FAILURE", "JAM"),
    "burst_from": (17, attack_roll(17), "JAM", "BURST"),
    "evade_penalty": (2, shot("fire"), "3/8", "3/7"),
    "untrained_penalty": (1, shot("fire"), "3/8", "3/11"),
    "range_penalty": (2, shot("fire"), "3/8", "3/6"),
    "aim_sails_penalty": (1, shot("aim_sails"), "3/5", "3/7"),
    "aim_weapon_penalty": (1, shot("aim_weapon"), "3/2", "3/7"),
    "aim_rudders_penalty": (1, shot("aim_rudders"), "3/2", "3/7"),
    "weapon_hit_from": (6, hit(WEAPON, 9, "sails", "damage"), 0, 9),
    "rudder_hit_from": (5, hit(WEAPON, 9, "rudders", "damage"), 0, 8),
    "sail_strength": (9, hit(SAILS, 9, "sails", "left"), 2, 1),
    "sail_armor": (4, hit(SAILS, 9, "sails", "damage"), 9, 5),
    "weapon_strength": (7, hit(WEAPON, 9, "weapons", 0, "lost"), False, True),
    "weapon_armor": (4, hit(WEAPON, 9, "weapons", 0, "damage"), 7, 5),
    "rudder_strength": (8, hit(RUDDERS, 9, "rudders", "left"), 1, 0),
    "rudder_armor": (4, hit(RUDDERS, 9, "rudders", "damage"), 8, 5),
    "hand_strength": (5, hit(WEAPON, 20, "sailors"), 3, 2),
    "ignites_up_to": (4, fires, 0, 1),
    "collision_from": (16, collision(16), [], [3]),
    "collision_dice": (2, collision(17), [3], [2]),
    "marine_dexterity": (13, throws, ["3/11"] + ["3/10"] * 5, ["3/13"] + ["3/10"] * 5),
    "sailor_dexterity": (13, throws, ["3/11"] + ["3/10"] * 5, ["3/11"] + ["3/13"] * 5),
    "grapnels_per_size": (1, throws, ["3/11"] + ["3/10"] * 5, ["3/11", "3/10"]),
    "lines_per_size": (1, lines, 0, 3),
    "waves": (1, melee("board", What.BOUT), ["3/13"] * 4, ["3/13"] * 2),
    "bout_target": (9, melee("board", What.BOUT), ["3/13"] * 4, ["3/12"] * 4),
    "marine_bonus": (1, melee("board", What.BOUT), ["3/13"] * 4, ["3/11"] * 4),
    "hold_bonus": (0, melee("hold", What.BOUT), ["3/12"] * 2 + ["3/13"] * 2, ["3/13"] * 4),
    "cut_penalty": (2, melee("cut", What.BOUT), ["3/14"] * 4, ["3/15"] * 4),
    "cutters_per_size": (1, melee("cut", What.CUT), ["3/10"] * 4, ["3/10"] * 2),
    "cut_target": (8, melee("cut", What.CUT), ["3/10"] * 4, ["3/8"] * 4),
    "crash_penalty": (4, crashed_pilot, "3/11", "3/9"),
}


@pytest.mark.parametrize("key", CASES)
def test_a_scenario_can_change(key):
    value, play, usual, changed = CASES[key]
    assert (play({}), play({key: value})) == (usual, changed)


def test_every_other_key_of_the_rule_set_has_a_test_named_after_it():
    sources = "".join(path.read_text("utf-8") for path in Path(__file__).parent.glob("test_*.py"))
    tests = " ".join(re.findall(r"def (test_\w+)", sources))
    assert [key for key in Rules.model_fields if key not in CASES and key not in tests] == []
