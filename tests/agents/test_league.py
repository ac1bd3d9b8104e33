"""Whom a learner meets, and what it is paid."""

import numpy as np
import pytest

from skyagents.training.league import PAST_SELVES, League
from skyagents.training.league_drill import LeagueDrill
from skyagents.training.recipe import load_recipe
from skyenv import Action, BattleBatch, RandomCaptain, Tally, random_orders
from tests.game.support import preferring

BATTLES = load_recipe().ppo.battles
RIVALS = {"near": preferring(Action.CLOSE), "far": preferring(Action.WITHDRAW)}


def first_stances(league):
    batch = BattleBatch("duel", BATTLES, seed=0)
    batch.reset()
    league.draw(np.arange(BATTLES))
    return batch.ask(league, 0)


def begun(recipe, rivals):
    drill = LeagueDrill(recipe, recipe.load_scenario(), League(recipe, rivals, 0), seed=0)
    drill.begin(np.arange(BATTLES))
    return drill


def test_the_learner_has_both_seats_against_itself_and_either_against_another():
    commands = begun(load_recipe(opponents={"self": 1, "near": 1}), RIVALS).commands
    shares = [np.mean((commands == seats).all(axis=1)) for seats in ([1, 1], [1, 0], [0, 1])]
    assert shares == pytest.approx([0.5, 0.25, 0.25], abs=0.04)
    assert (begun(load_recipe(opponents={"self": 1}, seat=1), {}).commands == [0, 1]).all()


def test_opponents_are_drawn_by_their_shares():
    league = League(load_recipe(opponents={"near": 3, "far": 1}), RIVALS, 0)
    assert np.mean(first_stances(league) == Action.CLOSE) == pytest.approx(0.75, abs=0.04)


@pytest.mark.parametrize(("focus", "least", "most"), [(0, 0.45, 0.55), (1, 0.8, 0.95)])
def test_an_opponent_that_wins_is_met_more_often(focus, least, most):
    league = League(load_recipe(opponents={"near": 1, "far": 1}, focus=focus), RIVALS, 0)
    rewards = np.where(first_stances(league) == Action.CLOSE, -1.0, 1.0)
    for _ in range(10):
        league.record(np.arange(BATTLES), rewards)
    league.renew(RandomCaptain)
    assert least < np.mean(first_stances(league) == Action.CLOSE) < most


def test_past_selves_are_met_and_the_most_beaten_makes_way():
    league = League(load_recipe(opponents={"past": 1}), {}, 0)
    for steps in range(1, PAST_SELVES + 1):
        league.enlist(steps, RIVALS["far"])
    league.renew(lambda: RIVALS["near"])
    assert (first_stances(league) == Action.WITHDRAW).all()
    league.scores[league.names.index("past_2")] = 0.9
    league.enlist(100, RIVALS["far"])
    assert league.past_steps[:4] == [1, 2, 100, 4]


def test_shaping_pays_for_each_tally_once_and_for_the_kind_of_win():
    shaping = {"own": {"shots": 0.5}, "enemy": {"sails_lost": 2}, "wins": {"escape": 4}}
    recipe = load_recipe(shaping=shaping, seat=1, opponents={"rival": 1})
    plain = recipe.model_copy(update={"shaping": load_recipe().shaping})
    drills = [begun(each, {"rival": RandomCaptain()}) for each in (recipe, plain)]
    rng, extra, fighting = np.random.default_rng(0), np.zeros(BATTLES), np.ones(BATTLES, bool)
    wins = 0
    for _ in range(40):
        seats, _, masks = drills[0].ask()
        orders = random_orders(masks, rng.random(len(seats)))
        (shaped, done), (rewards, _) = (drill.step(seats, orders) for drill in drills)
        extra += (shaped - rewards)[:, 1]
        won = done & fighting & (rewards[:, 1] == 1)
        wins += np.count_nonzero(extra[won] >= 4)
        assert (extra[done & fighting] >= 0).all()
        fighting &= ~done
    tallies = drills[0].batch.records["ships"]["tally"][fighting]
    earned = 0.5 * tallies[:, 1, Tally.SHOTS] + 2 * tallies[:, 0, Tally.SAILS_LOST]
    assert wins > BATTLES / 4 and earned.any()
    np.testing.assert_allclose(extra[fighting], earned, atol=1e-4)


def test_a_mix_draws_each_scenario_by_its_share():
    deck = load_recipe(mix={"duel": 3, "open-skies": 1, "raid": 0}).load_scenario()
    assert (deck.variants[0].name, deck.chances[0]) == ("duel", 0.75)
    assert {variant.name for variant in deck.variants[1:]} == {"open-skies"}
    assert sum(deck.chances) == pytest.approx(1)


def test_shaping_pays_for_each_round_by_its_range(tmp_path):
    (path := tmp_path / "still.toml").write_text('extends = "duel"\nrange = 7\nrounds = 4')
    shaping = {"ranges": [0] * 7 + [0.25]}
    recipe = load_recipe(scenario=str(path), shaping=shaping, opponents={"idle": 1})
    idle = preferring(Action.TRACK, Action.DONE)
    drill = begun(recipe, {"idle": idle})
    orders = (Action.TRACK, Action.DONE) * 8
    paid = [drill.step(drill.ask().seats, np.full(BATTLES, order))[0][0, 0] for order in orders]
    assert paid == [0, 0.25, 0, 0.25, 0, 0.25, 0, 0] * 2
