"""Random legal play in other people's environments, and in any PettingZoo one."""

import random
from typing import Any

from timing import Play

BATCH = 1024
_luck = random.Random(0).random


def any_in(mask: Any) -> int:
    """Much cheaper than `space.sample(mask)`, whose cost would hide an environment's own."""
    legal = mask.nonzero()[0]
    return legal.item(int(_luck() * len(legal)))


def aec(env: Any) -> Play:
    env.reset(seed=0)

    def play() -> int:
        env.reset()
        decisions = 0
        for _ in env.agent_iter():
            seen, _, terminated, truncated, _ = env.last()
            over = terminated or truncated
            env.step(None if over else any_in(seen["action_mask"]))
            decisions += not over
        return decisions

    return play


def parallel(env: Any) -> Play:
    """A joint action counts as one decision."""
    has_masks = isinstance(next(iter(env.reset(seed=0)[0].values())), dict)
    count = int(env.action_space(env.agents[0]).n)

    def choose(seen: Any) -> int:
        return any_in(seen["action_mask"]) if has_masks else int(_luck() * count)

    def play() -> int:
        decisions, seen = 0, env.reset()[0]
        while env.agents:
            seen = env.step({agent: choose(seen[agent]) for agent in env.agents})[0]
            decisions += 1
        return decisions

    return play


def tic_tac_toe() -> Play:
    from pettingzoo.classic import tictactoe_v3

    return aec(tictactoe_v3.env())


def rock_paper_scissors() -> Play:
    from pettingzoo.classic import rps_v2

    return parallel(rps_v2.parallel_env())


def open_spiel(game: str) -> Play:
    from open_spiel.python.rl_environment import Environment, ObservationType

    env = Environment(game, observation_type=ObservationType.OBSERVATION)

    def play() -> int:
        decisions, now = 0, env.reset()
        while not now.last():
            legal = now.observations["legal_actions"][now.observations["current_player"]]
            now = env.step([legal[int(_luck() * len(legal))]])
            decisions += 1
        return decisions

    return play


def pgx(game: str, size: int = BATCH, steps_a_call: int = 4) -> Play:
    """At its fastest: choosing, stepping and restarting all in one compiled loop."""
    import jax
    import pgx
    from pgx.experimental import auto_reset

    env = pgx.make(game)
    step_all = jax.vmap(auto_reset(env.step, env.init))

    def step(_: int, carried: Any) -> Any:
        games, key = carried
        keys = jax.random.split(key, 2 + size)
        running = games.legal_action_mask.cumsum(axis=1)
        drawn = jax.random.randint(keys[1], (size, 1), 0, running[:, -1:])
        return step_all(games, (running <= drawn).sum(axis=1), keys[2:]), keys[0]

    run = jax.jit(lambda carried: jax.lax.fori_loop(0, steps_a_call, step, carried))
    key = jax.random.PRNGKey(0)
    carried = jax.jit(jax.vmap(env.init))(jax.random.split(key, size)), key

    def play() -> int:
        nonlocal carried
        carried = jax.block_until_ready(run(carried))
        return size * steps_a_call

    return play
