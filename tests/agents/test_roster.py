"""The captains that ship. `benchmarks/roster.py` measures their strength."""

from itertools import pairwise
from pathlib import Path

import pytest

import skyagents
from skyagents.captains.roster import LADDER, PERSONALITIES, ROSTER, file_of
from skyagents.training.checkpoints import public_recipe
from skyagents.training.recipe import load_recipe
from skyenv import SCENARIOS, Battle, load_scenario
from skyenv.sheets.reading import merge

RECIPES = Path(__file__).parents[2] / "configs" / "roster"
each_captain = pytest.mark.parametrize("name", ROSTER)


def pairings(deck):
    return {frozenset(each.ship(side).hull_name for side in (0, 1)) for each in deck.variants}


@each_captain
def test_each_is_small_and_came_from_its_recipe(name):
    assert file_of(name).stat().st_size < 2_000_000
    recipe = load_recipe(RECIPES / f"{name}.toml")
    inherited = {"layers": [256, 256]} if recipe.start_from else {}
    written = public_recipe(recipe) | inherited
    assert merge(written, skyagents.load(name).manifest.recipe) == written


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


def test_the_personalities_differ_in_their_deeds():
    results = [skyagents.match(name, "lieutenant", games=500, seat=0) for name in PERSONALITIES]
    privateer, marksman, ironprow = (result.ships[0].mean_tallies for result in results)
    assert privateer["grapples"] > 2 and privateer["rams"] < 0.2
    assert ironprow["rams"] > 1 and ironprow["grapples"] < 0.2
    assert marksman["rams"] + marksman["grapples"] < 0.1
    assert results[1].ships[1].mean_tallies["sails_lost"] > 3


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
