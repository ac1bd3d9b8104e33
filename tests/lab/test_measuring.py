"""What an adaptation plays and counts."""

import numpy as np
import pytest

import skyagents
from skyagents.lab.measuring.adapting import Adapted, adapt
from skyagents.lab.measuring.bans import BANS, usable_bans
from skyagents.lab.measuring.fighting import Field, Finish, batches
from skyagents.lab.measuring.trials import Ban, Trials
from skyenv import Action, Battle, BattleBatch, Ending, What, load_scenario
from skyenv.engine.seeds import spread_seed
from tests.rules.table import galley, scenario

RAID = load_scenario("raid")
TRIALS = Trials((RAID,), (Ban(0, Action.RAM), Ban(1, Action.AIM_SAILS)))


@pytest.fixture(scope="module")
def policy():
    return adapt(TRIALS, 0, 0, lambda share: None)


def test_before_it_learns_it_is_the_admiral_in_every_trial(policy):
    batch = BattleBatch(RAID, 600, seed=0)
    batch.reset()
    adapted = Adapted(TRIALS, policy, np.arange(1200).reshape(600, 2) % 3)
    alike = []
    for _ in range(20):
        orders = np.stack([batch.ask(skyagents.load("admiral"), side) for side in range(2)], 1)
        alike.append(batch.ask(adapted, 0) == orders[:, 0])
        batch.advance(orders)
    assert np.mean(alike) > 0.98


def test_a_ban_binds_only_its_own_side_in_its_own_trial(policy):
    trial_of = np.arange(3).repeat(100)[:, None].repeat(2, axis=1)
    fought = Field(TRIALS, policy).fight(trial_of, 0 * trial_of, spread_seed(0, 300))
    given = fought.orders.reshape(3, 100, 2, -1).any(axis=1)
    assert given[:, 0, Action.RAM].tolist() == [True, False, True]
    assert given[:, 1, Action.AIM_SAILS].tolist() == [True, True, False]
    assert given[:, 0, Action.AIM_SAILS].all()


def test_each_scenario_of_a_study_is_fought_in_its_own_trial():
    trials = Trials((RAID, RAID.model_copy(update={"rounds": 1})))
    trial_of = np.arange(2).repeat(20)[:, None].repeat(2, axis=1)
    field = Field(trials, adapt(trials, 0, 0, lambda share: None))
    rounds = field.fight(trial_of, 0 * trial_of, spread_seed(0, 40)).rounds
    assert rounds[:20].min() > 1 == rounds[20:].max()


def test_the_cause_of_an_ending_agrees_with_the_battles_own_events(policy):
    captains = [skyagents.load("rammer"), skyagents.load("boarder")]
    seeds, seats = spread_seed(1, 150), np.tile([1, 2], (150, 1))
    fought = Field(TRIALS, policy, captains).fight(0 * seats, seats, seeds)
    for seed, finish, score in zip(seeds, fought.finishes, fought.scores, strict=True):
        battle = Battle(RAID, int(seed))
        while asked := battle.asked:
            battle.order(asked[0], battle.ask(captains[asked[0]], asked[0]))
        assert score == pytest.approx((battle.rewards[0] + 1) / 2)
        assert battle.ending.name in Finish(finish).name
        if battle.ending is Ending.WRECK:
            last_roll = [event.what for event in battle.events() if event.dice][-1]
            assert (finish == Finish.WRECK_BY_RAM) == (last_roll is What.RAM_DAMAGE)
    assert {Finish.WRECK_BY_RAM, Finish.STRIKE_TO_BOARDERS} <= {*fought.finishes.tolist()}


def test_like_hunters_are_told_whose_ban_it_is():
    assert np.unique(Trials((load_scenario("duel"),), TRIALS.bans).marks).size == 6


def test_a_strange_weapon_does_not_make_the_admiral_sure_of_itself():
    def doubt(dice):
        trials = Trials((scenario(range=2, weapon_kinds={"scorpion": {"dice": dice}}),))
        observations, masks = BattleBatch(trials.scenarios[0], 1, seed=0).reset()
        seen = trials.marked(observations[0], np.zeros(2, int), 0)
        chances = adapt(trials, 0, 0, lambda share: None).probabilities(seen, masks[0])
        return chances[masks[0] == 1].min()

    assert doubt(100) > 1e-6


def unusable(fight, side=0):
    return {ban.order.name for ban in {*BANS} - {*usable_bans(fight)} if ban.side == side}


def test_orders_that_a_side_can_never_give_are_found():
    assert unusable(RAID) == {"LAUNCH"}
    assert unusable(load_scenario("sea-battle")) >= {"CLIMB", "DIVE", "ROLL", "LAUNCH"}
    unarmed = scenario(galley(weapons=[], forbid=["ram"]))
    assert unusable(unarmed) >= {"RAM", "FIRE", "AIM_SAILS", "HOLD_FIRE"}
    assert unusable(unarmed, side=1) == {"AIM_WEAPON", "LAUNCH"}


def test_an_order_that_is_forced_on_a_side_still_has_a_price():
    assert "CLOSE" not in unusable(scenario(galley(forbid=["track", "withdraw"])))
    assert unusable(scenario(galley(forbid=["hold"]))) == {"HOLD", "LAUNCH"}


def test_games_are_dealt_into_batches_once_each():
    pairings, numbers = map(np.concatenate, zip(*batches(np.array([5000, 0, 3])), strict=True))
    assert pairings.tolist() == [0] * 5000 + [2] * 3
    assert numbers.tolist() == [*range(5000), 0, 1, 2]
