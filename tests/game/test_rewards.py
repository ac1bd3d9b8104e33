"""Each ending, from both seats, pays the right captain once in every interface."""

import numpy as np
import pytest

import skyenv
from skyenv import Action, Battle, BattleBatch, Ending, RandomCaptain
from tests.rules.table import galley, scenario, ship

from .support import AGENTS, SKIRMISH, begun, either_seat, make, make_vec, preferring, seated

STAKES = {"escape": 0.25, "limit": 0.375, "capture": 0.5, "strike": 0.625, "wreck": 0.75}
STAKES["objective"] = 0.875

# Checks cannot fail, so that each battle ends in the one way on any dice.
SURE = {"criticals": False, "sure_success": 30, "sure_failure": 30, "system_hit_from": 7}
BOAT = {"size": 1, "speed": 1, "handling": 1, "sailors": 1, "watch": 1, "armor": 0}
DESIGNS = {
    "hulls": {"boat": BOAT, "rock": BOAT | {"strength": 10_000, "armor": 1000}},
    "weapon_kinds": {"great_gun": {"space": 1, "max_range": 10, "dice": 100, "crew": 1}},
}
GUNSHIP = galley(weapons=[{"kind": "great_gun", "arc": "bow"}])
QUARRY = galley(role="quarry")

# The winner's ship and orders, the loser's, and the scenario's settings.
STAGED = {
    "escape": (QUARRY, "WITHDRAW", galley(), "WITHDRAW", {"range": 9}),
    "limit": (QUARRY, "", galley(), "", {"rounds": 2}),
    "capture": (ship("frigate"), "LAUNCH", ship("boat"), "", {"range": 0}),
    "strike": (GUNSHIP, "AIM_SAILS", ship("rock"), "STRIKE", {"range": 0}),
    "wreck": (GUNSHIP, "FIRE", ship("boat"), "", {"range": 3}),
    "objective": (galley(), "CLOSE", QUARRY, "CLOSE", {"range": 5, "objective": {"range": 1}}),
}


def staged(ending, seat):
    winner, winning, loser, losing, settings = STAGED[ending]
    captains = [preferring(*(Action[name] for name in each.split())) for each in (winning, losing)]
    sides = seated(seat, winner, loser)
    return scenario(*sides, rules=SURE, rewards=STAKES, **DESIGNS, **settings), seated(
        seat, *captains
    )


# Each of these fights a battle, and gives each side's summed rewards, the ending and the winner.


def in_battle(setup, captains, seed=0):
    battle = Battle(setup, seed)
    while not battle.over:
        assert battle.rewards == (0, 0)
        battle.order_both(*(battle.ask(captains[side], side) for side in range(2)))
    return (
        battle.rewards,
        battle.ending.name.lower(),
        -1 if battle.winner is None else battle.winner,
    )


def in_batch(setup, captains, seed=0):
    batch, totals, done = BattleBatch(setup, 1, strict=True), np.zeros(2), [False]
    batch.reset([seed])
    while not done[0]:
        orders = np.stack([batch.ask(captains[side], side) for side in range(2)], axis=1)
        *_, rewards, done = batch.step(orders)
        totals += rewards[0]
    return tuple(totals), Ending(batch.endings[0]).name.lower(), batch.winners[0]


def in_aec(setup, captains, seed=0, **options):
    env = begun(skyenv.env(setup, strict=True, **options), seed)
    by_last, by_rewards = dict.fromkeys(AGENTS, 0), dict.fromkeys(AGENTS, 0)
    for agent in env.agent_iter():
        _, reward, terminated, truncated, info = env.last()
        assert set(env.terminations.values()) == {terminated} and not truncated
        by_last[agent] += reward
        env.step(env.ask(captains[AGENTS.index(agent)]))
        for each, reward in env.rewards.items():
            by_rewards[each] += reward
    assert by_last == by_rewards
    return tuple(by_last.values()), info["ending"], info["winner"]


def in_alternating_aec(setup, captains, seed=0):
    return in_aec(setup, captains, seed, max_cycles=10_000)


def in_parallel(setup, captains, seed=0):
    env, totals = begun(skyenv.parallel_env(setup, strict=True), seed), np.zeros(2)
    while env.agents:
        orders = {agent: env.ask(captains[side], agent) for side, agent in enumerate(AGENTS)}
        _, rewards, terminations, truncations, infos = env.step(orders)
        assert set(terminations.values()) == {not env.agents} and not any(truncations.values())
        totals += [rewards[agent] for agent in AGENTS]
    return tuple(totals), infos["captain_1"]["ending"], infos["captain_1"]["winner"]


def in_gymnasium(setup, captains, seed=0):
    totals = [0, 0]
    for seat in range(2):
        env = begun(make(scenario=setup, seat=seat, opponent=captains[1 - seat], strict=True), seed)
        terminated = False
        while not terminated:
            _, reward, terminated, truncated, info = env.step(env.battle.ask(captains[seat], seat))
            totals[seat] += reward
            assert not truncated
    return tuple(totals), info["ending"], info["winner"]


def in_vector(setup, captains, seed=0):
    totals = [0, 0]
    for seat in range(2):
        envs = make_vec(1, scenario=setup, seat=seat, opponent=captains[1 - seat], strict=True)
        (observations, _), terminated = envs.reset(seed=seed), [False]
        while not terminated[0]:
            order = captains[seat].function(observations[0], envs.action_masks()[0])
            observations, rewards, terminated, truncated, infos = envs.step([order])
            totals[seat] += rewards[0]
            assert not truncated[0]
    return tuple(totals), infos["ending"][0], infos["winner"][0]


BY_CAPTAIN = [in_battle, in_batch, in_aec, in_alternating_aec, in_parallel, in_gymnasium]
each_interface = pytest.mark.parametrize("fight", [*BY_CAPTAIN, in_vector])


def test_every_ending_is_staged():
    assert set(STAGED) == {ending.name.lower() for ending in Ending} - {"none"}


@each_interface
@either_seat
@pytest.mark.parametrize("ending", STAGED)
def test_the_winner_gains_the_stake_and_the_loser_loses_it(fight, seat, ending):
    stake = STAKES[ending]
    assert fight(*staged(ending, seat)) == (seated(seat, stake, -stake), ending, seat)


@each_interface
def test_a_draw_pays_nothing(fight):
    assert fight(scenario(rounds=1), [preferring()] * 2) == ((0, 0), "limit", -1)


@pytest.mark.parametrize("fight", [in_batch, in_aec, in_parallel, in_gymnasium, in_vector])
def test_a_battle_with_no_decision_in_it_still_pays(fight):
    forbid = [action.name for action in Action]
    setup = scenario(galley(forbid=forbid), galley(role="quarry", forbid=forbid))
    assert fight(setup, [preferring()] * 2) == ((-1, 1), "limit", 1)


@pytest.mark.parametrize("seed", range(8))
def test_one_seed_gives_one_battle_in_every_interface(seed):
    setup = SKIRMISH.model_copy(update={"rewards": scenario(rewards=STAKES).rewards})
    assert len({fight(setup, [RandomCaptain()] * 2, seed) for fight in BY_CAPTAIN}) == 1
