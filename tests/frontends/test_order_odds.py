"""The odds that the page gives for each order, against sampling and the designer's odds."""

import pytest

from skyenv import SCENARIOS, Action, Battle, Outcome, RandomCaptain, What, odds
from skyenv.odds.orders import order_odds
from skyenv.odds.staging import ready_to_ram
from tests.game.support import either_seat, seated
from tests.rules.table import galley, scenario, ship

TRIALS = 1500
HUNTED = {"role": "quarry", "speed": 0, "weapons": []}


def fight(seat, own=(), **settings):
    sides = seated(seat, ship("frigate", **dict(own)), galley(**HUNTED))
    return scenario(*sides, **settings)


def sampled(fought, seat, own, other, happened):
    """The share of seeds in which something happens, once both have given these orders."""
    battle, count = Battle(fought), 0
    for seed in range(TRIALS):
        battle.restart(seed)
        battle.order_both(*seated(seat, own, other))
        count += bool(happened(battle))
    return pytest.approx(count / TRIALS, abs=0.04)


def outcomes(battle, what):
    return [event.outcome for event in battle.events() if event.what is what]


@either_seat
def test_a_stance(seat):
    chances = order_odds(Battle(fight(seat, {"speed": 1}, range=5)), seat)[Action.CLOSE]
    contest = odds.contest(fight(0, {"speed": 1}))
    assert chances == pytest.approx({
        "you may close, if opposed": contest.closes.at_least(1),
        "it may draw away, if it tries": contest.opens.at_least(1),
    })  # fmt: skip


def test_a_stance_counts_no_move_that_cannot_be_made():
    battle = Battle(scenario(galley(), galley(forbid=["withdraw"]), range=0))
    assert order_odds(battle, 0)[Action.CLOSE] == {"you may close, if opposed": 0}


@either_seat
def test_a_ram(seat):
    battle = Battle(fight(seat, ready_to_ram(3), range=0, first_stage="maneuvers"))
    battle.order(seat, Action.RAM)
    wanted = odds.ram(fight(0), 2)
    chances = {"succeeds": wanted.lands, "wrecks it": wanted.wreck, "wrecks you": wanted.own_wreck}
    assert order_odds(battle, seat)[Action.RAM] == pytest.approx(chances) and wanted.wreck > 0.01


def test_a_ram_of_too_many_dice_to_list_still_has_its_check():
    rammer = ready_to_ram(3) | {"customizations": ["ram"]}
    rules = {"ram_dice": 100, "prow_dice": 10}
    battle = Battle(fight(0, rammer, range=0, first_stage="maneuvers", rules=rules))
    assert list(order_odds(battle, 0)[Action.RAM]) == ["succeeds"]


@either_seat
def test_a_maneuver_after_others(seat):
    battle = Battle(fight(seat, range=5, first_stage="maneuvers"))
    assert order_odds(battle, seat)[Action.DONE] == {}
    for slots in range(1, 4):
        wanted = odds.maneuver(fight(0), "evade", slots)
        chances = order_odds(battle, seat)[Action.EVADE]
        assert chances["succeeds"] == pytest.approx(wanted.success)
        battle.order(seat, Action.EVADE)
        sealed = order_odds(battle, seat)[Action.DONE]
        assert sealed == pytest.approx({"whole plan succeeds": wanted.all_succeed})


@either_seat
def test_the_second_weapon_of_a_volley(seat):
    weapons = [{"kind": kind, "arc": "starboard"} for kind in ("scorpion", "fire_launcher")]
    battle = Battle(fight(seat, {"weapons": weapons}, range=1, first_stage="attack"))
    battle.order(seat, Action.FIRE)
    wanted = odds.shot(fight(0), "fire_launcher", 1, aim="sails")
    chances = {
        "hits": wanted.hit,
        "takes a sail by itself": wanted.sail,
        "starts a fire by itself": wanted.fire,
    }
    assert order_odds(battle, seat)[Action.AIM_SAILS] == pytest.approx(chances)


@either_seat
def test_a_grapple(seat):
    chances = order_odds(Battle(fight(seat, range=0, first_stage="attack")), seat)[Action.GRAPPLE]
    wanted = odds.grapple(fight(0))
    assert chances == pytest.approx({"engages": wanted.engaged, "collides": wanted.collision})


@either_seat
@pytest.mark.parametrize(
    ("own", "other", "happened"),
    [
        ("BOARD", "HOLD", lambda battle: outcomes(battle, What.BOUT)[0] is Outcome.SUCCESS),
        ("HOLD", "BOARD", lambda battle: outcomes(battle, What.BOUT)[0] is Outcome.FAILURE),
        ("CUT", "HOLD", lambda battle: outcomes(battle, What.PARTED)),
        ("LAUNCH", "", lambda battle: outcomes(battle, What.FLIGHT)[0] is Outcome.SUCCESS),
    ],
)
def test_a_boarding_order(seat, own, other, happened):
    fought = fight(seat, {"weapons": []}, range=0, engaged=bool(other), first_stage="attack")
    (chance,) = order_odds(Battle(fought), seat)[Action[own]].values()
    assert chance == sampled(fought, seat, Action[own], Action[other or "HOLD"], happened)


@pytest.mark.parametrize("name", SCENARIOS)
def test_every_legal_order_of_a_battle_is_reckoned_and_nothing_changes(name):
    battle = Battle(name, 3)
    while battle.asked and len(battle.history) < 80:
        side, before = battle.asked[-1], battle.record.tobytes()
        found = order_odds(battle, side)
        assert list(found) == battle.legal_orders(side) and battle.record.tobytes() == before
        assert all(0 <= p <= 1 + 1e-9 for chances in found.values() for p in chances.values())
        battle.order(side, battle.ask(RandomCaptain(), side))
