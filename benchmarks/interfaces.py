"""Random legal play through each of skyenv's interfaces. A `WAIT` is not a decision."""

import gymnasium
import numpy as np
from peers import BATCH, any_in
from timing import Play

import skyagents
import skyenv
from skyenv.devices import device_named
from skyenv.sheets.loading import ScenarioLike

WARM_UP = 100
"""Steps until the battles are out of step with each other, which is slower."""


def batch(scenario: ScenarioLike, size: int = BATCH, device: str = "cpu") -> Play:
    battles, arrays = (
        skyenv.BattleBatch(scenario, size, 0, device=device),
        device_named(device).arrays,
    )
    (_, masks), rng = battles.reset(), arrays.random.default_rng(0)

    def play() -> int:
        nonlocal masks
        actions = skyenv.random_orders(masks, rng.random((size, 2)))
        _, masks, _, _ = battles.step(actions)
        return int(arrays.count_nonzero(actions))

    for _ in range(WARM_UP):
        play()
    return play


def battle(scenario: ScenarioLike) -> Play:
    fight = skyenv.Battle(scenario, events=False)

    def play() -> int:
        fight.restart()
        decisions = 0
        while asked := fight.asked:
            _, mask = fight.observe(asked[0])
            fight.order(asked[0], any_in(mask))
            decisions += 1
        return decisions

    return play


def gymnasium_single(scenario: ScenarioLike, opponent: str) -> Play:
    """Both captains' decisions count."""
    env = gymnasium.make("skyenv/Battle-v0", scenario=scenario, opponent=skyagents.load(opponent))

    def play() -> int:
        env.reset()
        while not env.step(any_in(env.action_masks()))[2]:
            pass
        return int(env.battle.record.ships["decisions"].sum())

    return play


def gymnasium_vector(scenario: ScenarioLike, opponent: str, size: int = BATCH) -> Play:
    """Both captains' decisions count."""
    captain, rng = skyagents.load(opponent), np.random.default_rng(0)
    envs = gymnasium.make_vec("skyenv/Battle-v0", size, scenario=scenario, opponent=captain)
    envs.reset(seed=0)
    decided = envs._seated.batch.records["ships"]["decisions"]

    def step() -> np.ndarray:
        return envs.step(skyenv.random_orders(envs.action_masks(), rng.random(size)))[2]

    for _ in range(WARM_UP):
        ended = step()
    counted = int(decided[~ended].sum())  # of the battles under way

    def play() -> int:
        nonlocal counted
        decisions = -counted
        for _ in range(1 + 20_000 // size):
            ended = step()
            decisions += int(decided[ended.nonzero()].sum())  # the next step restarts these
        counted = int(decided[~ended].sum())
        return decisions + counted

    return play
