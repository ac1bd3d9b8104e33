"""Exact odds, against an independent dice library and against sampled battles."""

import json

import icepool
import numpy as np
import pytest
from icepool import d6

from skyenv import Action, BattleBatch, odds
from tests.game.support import raises
from tests.rules.table import armed, galley, scenario, ship, sloop

from .support import near, write

TRIALS = 40_000
SURE = {3: (5, 16), 4: (8, 20), 5: (11, 22), 6: (14, 24)}


def exactly(chance):
    return pytest.approx(float(chance), abs=1e-12)


def same_spread(die):
    return pytest.approx({n: float(die.probability(n)) for n in die.outcomes()}, abs=1e-12)


def passes(dice, target):
    always, never = SURE[dice]
    return (dice @ d6).map(lambda total: total < never and total <= max(target, always))


def rolled_damage(target, dice):
    """Before armor; 0 for a miss."""

    def damage(total):
        hits = total <= max(5, min(target, 15))
        return {3: 3, 4: 2}.get(total, 1) * (dice @ d6) if hits else 0

    return (3 @ d6).map(damage)


def past(die, armor):
    return die.map(lambda damage: max(0, damage - armor))


def sampled(fight, *orders):
    """The ships after side 0 has given these orders, and side 1 none, in a one-round battle."""
    batch = BattleBatch(fight, TRIALS, seed=0, autoreset=False)
    batch.reset()
    for order in [*orders, *[Action.WAIT] * 6]:  # a masked order becomes the passive one
        batch.advance(np.tile([order, Action.WAIT], (TRIALS, 1)))
    return batch.records


@pytest.mark.parametrize(("hexes", "evasions", "target"), [(0, 0, 13), (3, 2, 9), (4, 9, 1)])
def test_unaimed_fire_matches_icepool(hexes, evasions, target):
    shot = odds.shot(scenario(second=sloop()), "scorpion", hexes, evasions=evasions)
    rolled = rolled_damage(target, 4)
    armor = icepool.Die({8: 12, 0: 4, 2: 1, 1: 1})  # hull, sails, weapon, rudders
    assert (shot.needs, shot.hit) == (target, exactly(rolled.probability(">", 0)))
    assert shot.damage == same_spread(icepool.map(lambda d, a: max(0, d - a), rolled, armor))
    assert shot.hull_damage == same_spread(icepool.Die([past(rolled, 8), 0], times=[2, 1]))
    assert shot.sail == exactly(rolled.probability(">=", 10) * 4 / 18)
    assert shot.weapon == exactly(rolled.probability(">=", 14) / 18)
    assert shot.rudder == exactly(rolled.probability(">=", 16) / 18)
    assert (shot.jam, shot.burst) == (exactly(3 / 216), exactly(1 / 216))


@pytest.mark.parametrize(
    ("aim", "part", "penalty", "armor", "strength"),
    [("sails", "sail", 3, 0, 10), ("weapon", "weapon", 6, 2, 12), ("rudders", "rudder", 6, 1, 15)],
)
def test_aimed_fire_matches_icepool(aim, part, penalty, armor, strength):
    shot = odds.shot(scenario(), "Fire Projector", 2, aim=aim, climbed=True, rolled=True)
    rolled = rolled_damage(12 + 3 + 2 - 1 - penalty, 8)
    assert shot.damage == same_spread(past(rolled, armor + 5))
    assert getattr(shot, part) == exactly(rolled.probability(">=", strength + armor + 5))
    assert shot.fire == exactly(0 if aim == "weapon" else shot.hit / 2)


def test_a_shot_matches_sampled_battles():
    fight = scenario(
        armed("bow catapult"),
        ship("frigate", condition={"dived": True, "evasions": 3, "sail_damage": 2}),
        range=5, rounds=1, first_stage="attack", rules={"sail_strength": 30, "criticals": False},
    )  # fmt: skip
    shot = odds.shot(fight, "catapult", 5, evasions=3, dived=True)
    target = sampled(fight, Action.FIRE)["ships"][:, 1]
    assert np.mean(target["sails"]["left"] < 7) == near(shot.sail, TRIALS)
    assert np.mean(target["rudders"]["left"] < 3) == near(shot.rudder, TRIALS)
    assert np.mean(target["weapons"]["lost"].any(axis=1)) == near(shot.weapon, TRIALS)
    assert np.mean(target["hull"] <= 215) == near(shot.hull_damage.at_least(4), TRIALS)
    assert np.mean(target["sailors"] < 24) == near(shot.hands.at_least(1), TRIALS)


def test_a_contest_matches_icepool_and_sampled_battles():
    fight = scenario(galley(captain=10, escorts=1, condition={"position": 1}), sloop(), range=9)
    contest = odds.contest(fight, position=1)
    gap = (13 - 3 @ d6) - (12 - 3 @ d6)
    assert contest.advantage == exactly(gap.probability(">", 0))
    assert (contest.tie, contest.enemy_advantage) == pytest.approx(
        (float(gap.probability(0)), float(gap.probability("<", 0)))
    )
    assert contest.closes == same_spread(gap.map(lambda n: 3 if n > 0 else int(n == 0)))
    batch = BattleBatch(fight, TRIALS, seed=0)
    batch.reset()
    batch.advance(np.tile([Action.CLOSE, Action.WITHDRAW], (TRIALS, 1)))
    assert np.mean(batch.records["ships"]["lead"][:, 1] == 1) == near(contest.opens[1], TRIALS)


@pytest.mark.parametrize(("slots", "dice", "target"), [(1, 3, 16), (3, 3, 12), (5, 5, 12)])
@pytest.mark.parametrize("name", ["accelerate", "Evade", "turn port", "ram"])
def test_a_maneuver_matches_icepool(name, slots, dice, target):
    maneuver, chance = odds.maneuver("duel", name, slots), passes(dice, target).probability(True)
    assert (maneuver.dice, maneuver.needs, maneuver.success) == (dice, target, exactly(chance))
    assert maneuver.all_succeed == exactly(chance**slots)


def test_heaving_to_with_extended_rudders_matches_icepool_and_sampled_battles():
    nimble = sloop(customizations=["extended_rudders"], captain=9)
    fight = scenario(nimble, range=9, rounds=1, first_stage="maneuvers")
    success = odds.maneuver(fight, "heave to", 3, shed=2).success
    assert success == exactly(passes(3, 9).probability(True) * passes(4, 12).probability(True))
    ships = sampled(fight, *[Action.EVADE] * 2, *[Action.HEAVE_TO] * 2)["ships"]
    assert np.mean(ships["speed"][:, 0] == 1) == near(success, TRIALS)


def test_a_ram_matches_icepool_and_sampled_battles():
    ready = {"stance": "close", "advantage": True, "spare": 2}
    rammer = galley(customizations=["ram"], condition=ready)
    fight = scenario(rammer, range=0, rounds=1, first_stage="maneuvers", rules={"ram_dice": 17})
    ram, lands, blow = odds.ram(fight, 2), passes(3, 14).probability(True), 34 @ d6
    assert ram.lands == exactly(lands)
    assert ram.damage == same_spread(past(blow + 4 @ d6, 16))
    assert ram.own_damage == same_spread(past(blow // 2 - 1, 16))
    assert ram.wreck == exactly(lands * (blow + 4 @ d6).probability(">", 126 + 16))
    hulls = sampled(fight, Action.RAM, Action.RAM)["ships"]["hull"]
    assert np.mean(hulls[:, 1] < 0) == near(ram.wreck, TRIALS)


def test_a_grapple_matches_icepool_and_sampled_battles():
    fight = scenario(galley(marines=2, speed=2), sloop(), range=0, rounds=1, first_stage="attack")
    grapple, alongside = odds.grapple(fight), passes(4, 12).probability(True)
    lines = 2 @ passes(3, 11) + 4 @ passes(3, 10)
    assert grapple.alongside == exactly(alongside)
    assert grapple.engaged == exactly(alongside * lines.probability(">=", 4))
    assert grapple.collision == exactly((4 @ d6).probability(">=", 17))
    assert grapple.own_damage == same_spread(past(6 @ d6, 16))
    assert grapple.damage == same_spread(past(9 @ d6, 8))
    assert np.mean(sampled(fight, Action.GRAPPLE)["lines"] > 0) == near(grapple.engaged, TRIALS)


def test_a_spread_gives_its_mean_and_quantiles():
    spread = odds.Spread.of([(10, 1), (0, 1), (10, 2)])
    assert (spread, spread.mean, spread.at_least(1)) == ({0: 0.25, 10: 0.75}, 7.5, 0.75)
    assert [spread.quantile(share) for share in (0.1, 0.25, 0.3, 1)] == [0, 0, 10, 10]


def test_the_command_gives_a_row_for_each_range_of_a_ships_own_weapon(skyenv):
    write(
        'ship = "sloop"\ngunnery = 9\n'
        "[weapon_kinds.harpoon]\nspace = 5\ndice = 2\ncrew = 1\nmin_range = 2\nmax_range = 4"
    )
    rows = json.loads(skyenv("odds shot Harpoon sloop --attacker my.toml --json")[1])["rows"]
    assert [(row["range"], row["needs"]) for row in rows] == [(2, 9), (3, 8), (4, 7)]
    assert sum(rows[0]["damage"].values()) == pytest.approx(1)


@pytest.mark.parametrize(
    "question", ["shot scorpion", "contest", "maneuver evade", "ram", "grapple"]
)
def test_a_scenario_gives_the_ships_whatever_its_start(skyenv, question):
    write(
        'extends = "raid"\nengaged = true\n'
        "[[sides]]\ncondition.foothold = true\n[[sides]]\nspeed = 0"
    )
    status, out, _ = skyenv(f"odds {question} --scenario my.toml")
    assert status == 0 and ("Pirate" in out or "Merchant" in out)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("shot scorpian galley", "did you mean 'scorpion'?"),
        (
            "shot catapult galley --range 0",
            "range of a catapult must be a whole number from 1 to 6",
        ),
        ("shot catapult galley --evasions -1", "evasions must be a whole number"),
        ("shot catapult galley --aim sail", "did you mean 'sails'?"),
        ("shot catapult galley --gunnery 0", "gunnery: must be a whole number from 1"),
        ("shot catapult ornithopter --aim weapon", "can see no weapon to aim at"),
        ("shot catapult galley --attacker sloop", "Sloop has too few hands"),
        ("shot catapult --scenario open-skies", "exact odds need fixed ones"),
        ("contest galley", "name the ships"),
        ("maneuver climb --scenario sea-battle", "cannot climb"),
        ("maneuver heave-to sloop --shed 4", "cannot heave to by 4"),
        ("ram galley sloop --points 0", "points must be a whole number"),
        ("grapple ornithopter galley", "too few hands"),
    ],
)
def test_bad_input_is_one_line(skyenv, line, words):
    status = skyenv(f"odds {line}")[0]
    assert words in status and "\n" not in status


def test_a_ship_with_no_sails_has_no_contest():
    with raises("has no sails"):
        odds.contest(scenario(second=sloop(condition={"sails_lost": 2})))


def test_a_table_of_ranges_is_each_range_asked_alone():
    table = odds.shots("blockade", "fire_launcher", range(2), evasions=1)
    assert table == [odds.shot("blockade", "fire_launcher", n, evasions=1) for n in range(2)]
