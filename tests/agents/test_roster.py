"""The captains that ship. `benchmarks/roster.py` measures their strength."""

from itertools import pairwise
from pathlib import Path

import pytest

import skyagents
from skyagents.captains.roster import LADDER, PERSONALITIES, ROSTER, file_of
from skyagents.training.checkpoints import public_recipe
from skyagents.training.recipe import load_recipe
from skyenv import SCENARIOS, Battle, load_scenario

RECIPES = Path(__file__).parents[2] / "configs" / "roster"
each_captain = pytest.mark.parametrize("name", ROSTER)


def pairings(deck):
    return {frozenset(each.ship(side).hull_name for side in (0, 1)) for each in deck.variants}


@each_captain
def test_each_is_small_and_came_from_its_recipe(name):
    assert file_of(name).stat().st_size < 2_000_000
    recipe = load_recipe(RECIPES / f"{name}.toml")
    inherited = {"layers": [256, 256]} if recipe.start_from else {}
    assert skyagents.load(name).manifest.recipe == public_recipe(recipe) | inherited


@each_captain
def test_no_recipe_draws_a_held_out_pairing(name):
    learned = load_recipe(RECIPES / f"{name}.toml").load_scenario()
    assert not pairings(learned) & pairings(load_scenario("held-out"))


@each_captain
def test_each_is_at_home_in_every_built_in_scenario(name, caplog):
    for scenario in SCENARIOS:
        assert skyagents.match(name, "random", scenario, 4).games == 4
    assert not caplog.text


@pytest.mark.parametrize(("lower", "higher"), list(pairwise(("random", *LADDER))))
def test_the_ladder_rises(lower, higher):
    assert skyagents.match(higher, lower, "open-skies", 1000).ci95[0] > 0.5


def test_each_personality_leads_in_its_own_deed():
    results = {
        name: skyagents.match(name, "lieutenant", games=500, seat=0) for name in PERSONALITIES
    }
    deeds = {
        "privateer": lambda result: (
            result.ships[1].fates["taken"] + result.ships[1].fates["struck"]
        ),
        "marksman": lambda result: result.ships[0].mean_tallies["shots"],
        "ironprow": lambda result: result.ships[0].mean_tallies["rams"],
    }
    for name, deed in deeds.items():
        assert max(results, key=lambda each: deed(results[each])) == name


@pytest.mark.parametrize("name", ["admiral", "search@4+admiral"])
def test_other_rules_are_noticed_once_even_in_a_loop_of_ones_own(name, caplog):
    raid = load_scenario("raid")
    house = raid.model_copy(update={"rules": raid.rules.model_copy(update={"climb_bonus": 9})})
    captain = skyagents.load(name)
    for seed in range(3):
        Battle(house, seed).ask(captain, 0)
    skyagents.match(captain, "random", house, 1)
    (notice,) = caplog.messages
    assert notice.startswith("Note: admiral was trained with other rules,")
