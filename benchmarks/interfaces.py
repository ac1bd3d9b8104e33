"""Random legal play through each of skyenv's interfaces. A `WAIT` is not a decision."""

import gymnasium
import numpy as np
from peers import BATCH, any_of
from timing import Play

import skyenv


def batch(scenario: str, size: int = BATCH) -> Play:
    battles, rng = skyenv.BattleBatch(scenario, size, seed=0), np.random.default_rng(0)
    _, masks = battles.reset()

    def play() -> int:
        nonlocal masks
        actions = skyenv.random_orders(masks, rng.random((size, 2)))
        _, masks, _, _ = battles.step(actions)
        return int(np.count_nonzero(actions))

    return play


def battle(scenario: str) -> Play:
    fight = skyenv.Battle(scenario, events=False)

    def play() -> int:
        fight.restart()
        decisions = 0
        while asked := fight.asked:
            _, mask = fight.observe(asked[0])
            fight.order(asked[0], any_of(mask.nonzero()[0]))
            decisions += 1
        return decisions

    return play


def gymnasium_single(scenario: str) -> Play:
    """Only the learner's decisions count, and the random opponent's are timed too."""
    env = gymnasium.make("skyenv/Battle-v0", scenario=scenario)

    def play() -> int:
        env.reset()
        decisions, over = 0, False
        while not over:
            over = env.step(any_of(env.action_masks().nonzero()[0]))[2]
            decisions += 1
        return decisions

    return play


def gymnasium_vector(scenario: str) -> Play:
    envs = gymnasium.make_vec("skyenv/Battle-v0", BATCH, scenario=scenario)
    rng = np.random.default_rng(0)
    envs.reset(seed=0)

    def play() -> int:
        actions = skyenv.random_orders(envs.action_masks(), rng.random(BATCH))
        envs.step(actions)
        return int(np.count_nonzero(actions))

    return play
