"""The captain that needs no training."""

import json
from pathlib import Path

import numpy as np
import pytest

import skyagents
from skyagents.captains.search import Search
from skyenv import SCENARIOS, Action, Battle, SkyenvError
from tests.rules.table import armed, galley, scenario, sloop

QUICK = ["search@24", "search@8+lieutenant"]


def stage_orders(battle, captain, side):
    battle, step, orders = battle.copy(), battle.record.step, []
    while side in battle.asked and battle.record.step == step:
        orders.append(battle.ask(captain, side))
        battle.order(side, orders[-1])
    return orders


@pytest.mark.parametrize("name", QUICK)
@pytest.mark.parametrize("fought", SCENARIOS)
def test_it_gives_legal_orders_in_every_scenario(name, fought):
    assert skyagents.match(name, "random", fought, 2).games == 2


@pytest.mark.parametrize("name", QUICK)
def test_its_games_repeat_whatever_the_batch(name, monkeypatch):
    together = skyagents.match(name, "gunner", games=4)
    monkeypatch.setattr("skyagents.arena.games.BATCH", 1)
    assert skyagents.match(name, "gunner", games=4) == together


@pytest.mark.parametrize("name", QUICK)
def test_it_cannot_see_sealed_orders_hidden_weapons_or_coming_dice(name):
    def orders(enemy, sealed, seed, **dice):
        battle = Battle(scenario(galley(), enemy, range=1, first_stage="maneuvers"), seed, **dice)
        battle.order(1, sealed)
        return stage_orders(battle, skyagents.load(name), 0)

    hidden = {"kind": "petard_launcher", "arc": "starboard", "concealed": True}
    plain = armed("starboard scorpion")
    ambusher = plain | {"weapons": [*plain["weapons"], hidden]}
    for seed in range(8):
        assert orders(plain, Action.EVADE, seed) == orders(
            ambusher, Action.CLIMB, seed, dice=[3] * 50, wait=True
        )


def test_it_mixes_its_orders():
    fixed_start = scenario(range=3, first_stage="maneuvers")
    plans = {tuple(stage_orders(Battle(fixed_start, n), Search(200), 0)) for n in range(12)}
    assert len(plans) > 1


def test_it_finds_a_house_rule_that_no_doctrine_knows():
    def climbs(bonus):
        hulk = sloop(role="quarry", weapons=[], condition={"damage": 63, "sails_lost": 2})
        last_chance = {"rounds": 1, "range": 2, "first_stage": "maneuvers"}
        fight = scenario(galley(gunnery=3), hulk, rules={"climb_bonus": bonus}, **last_chance)
        return sum(Action.CLIMB in stage_orders(Battle(fight, n), Search(), 0) for n in range(10))

    assert climbs(20) >= 8 > 2 >= climbs(0)


def test_it_beats_random_play():
    assert skyagents.match("search@100", "random", games=40).ci95[0] > 0.7


def test_it_honours_forbidden_orders():
    fight = scenario(galley(forbid=["close", "evade", "done"]), galley(forbid=["fire"]))
    result = skyagents.match("search@24", "search@24", fight, 2, seat=0)
    assert not {"CLOSE", "EVADE"} & result.mean_orders[0].keys()


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("search@lots", "give a number of simulations"),
        ("search@0", "simulations must be a whole number from 1"),
        ("search+rammer", "'rammer' is not a trained captain"),
        ("search+admirl", "did you mean 'admiral'"),
        ("search+skyenv:RandomCaptain", "is not a trained captain"),
    ],
)
def test_a_mistaken_name_is_explained(typed, words):
    with pytest.raises(SkyenvError, match=words):
        skyagents.load(typed)


def test_a_save_finds_its_guide_from_any_folder(skyenv, trained):
    Path("guide.onnx").write_bytes(trained.captain.read_bytes())
    skyenv("battle human Search@1,000+guide.onnx --save s.json", "quit\n")
    name = json.loads(Path("s.json").read_text())["captains"][1]
    assert name == f"Search@1,000+{Path.cwd() / 'guide.onnx'}"
    assert skyagents.load(name).simulations == 1000


@pytest.mark.parametrize(("liking", "words"), [(0.02, "is not open"), (np.nan, "no legal order")])
def test_a_faulty_guide_is_an_error(monkeypatch, liking, words):
    guide = skyagents.load("lieutenant")
    monkeypatch.setattr(guide, "probabilities", lambda _, masks: np.full(masks.shape, liking))
    with pytest.raises(SkyenvError, match=words):
        Battle(scenario(range=3, first_stage="maneuvers"), 0).ask(Search(8, guide), 0)
