"""Plays games between two captains, a batch at a time, and keeps a row for each."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from skyenv import BattleBatch, Captain, Deck, Scenario
from skyenv.engine.seeds import spread_seed
from skyenv.playout import play_out
from skyenv.terms import ACTION_COUNT

BATCH = 4096

Integers = NDArray[np.int64]


@dataclass
class Games:
    """A row for each game. `seats` and `rewards` are the first captain's."""

    seats: Integers
    rewards: NDArray[np.float32]
    winners: Integers
    endings: Integers
    rounds: Integers
    fates: Integers
    """[games, side]"""
    tallies: Integers
    """[games, side, tally]"""
    orders: Integers
    """[captain, action]: how often each gave each order, over all the games."""


def play(
    captains: tuple[Captain, Captain],
    scenario: Scenario | Deck,
    count: int,
    seed: int,
    seat: int | None,
    on_progress: Callable[[int], object],
) -> Iterator[Games]:
    """Every game is played to its end, on dice that depend only on `seed` and its number."""
    for start in range(0, count, BATCH):
        size = min(BATCH, count - start)
        seats = np.arange(start, start + size) % 2 if seat is None else np.full(size, seat)
        batch = BattleBatch(scenario, size, autoreset=False)
        batch.reset(spread_seed(seed, size, start))
        yield _finish(batch, captains, seats, on_progress)


def _finish(
    batch: BattleBatch,
    captains: tuple[Captain, Captain],
    seats: Integers,
    on_progress: Callable[[int], object],
) -> Games:
    rewards = np.zeros(batch.size, np.float32)
    orders = np.zeros((2, ACTION_COUNT), np.int64)
    for slots, actions, paid, done in play_out(batch, captains, seats):
        rows, sides = np.arange(len(slots)), seats[slots]
        for who in range(2):
            orders[who] += np.bincount(actions[rows, sides ^ who], minlength=ACTION_COUNT)
        rewards[slots] = paid[rows, sides]
        on_progress(int(done.sum()))
    ships = batch.records["ships"]
    results = batch.winners, batch.endings, batch.rounds - batch.records["first_round"] + 1
    return Games(seats, rewards, *results, ships["fate"], ships["tally"], orders)
