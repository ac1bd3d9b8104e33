"""Plays games between two captains, a batch at a time, and keeps a row for each."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from skyenv import BattleBatch, Captain, Deck, Scenario
from skyenv.captain import autopilot_of, is_thread_safe
from skyenv.engine import threads
from skyenv.engine.seeds import spread_seed
from skyenv.playout import play_out
from skyenv.terms import ACTION_COUNT

BATCH = 4096
GPU_BATCH = 2**18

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
    device: str = "cpu",
) -> Iterator[Games]:
    """Every game is played to its end, on dice that depend only on `seed` and its number.

    A network's batches are the same on any device and any threads, so that even its rounding is.
    """
    most = GPU_BATCH if device != "cpu" and all(map(autopilot_of, captains)) else BATCH

    def play_from(start: int, on_progress: Callable[[int], object]) -> Games:
        size = min(most, count - start)
        seats = np.arange(start, start + size) % 2 if seat is None else np.full(size, seat)
        batch = BattleBatch(scenario, size, autoreset=False, device=device)
        batch.begin(spread_seed(seed, size, start))
        return _finish(batch, captains, seats, on_progress)

    starts = range(0, count, most)
    if len(starts) > 1 and device == "cpu" and all(map(is_thread_safe, captains)):
        yield from _in_threads(play_from, starts, on_progress)
    else:
        yield from (play_from(start, on_progress) for start in starts)


def _in_threads(
    play_from: Callable[..., Games], starts: range, on_progress: Callable[[int], object]
) -> Iterator[Games]:
    abandoned = threading.Event()

    def check_wanted(games: int) -> None:
        if abandoned.is_set():
            raise CancelledError

    try:
        for games in threads.each(partial(play_from, on_progress=check_wanted), starts):
            on_progress(len(games.seats))
            yield games
    finally:
        abandoned.set()


def _finish(
    batch: BattleBatch,
    captains: tuple[Captain, Captain],
    seats: Integers,
    on_progress: Callable[[int], object],
) -> Games:
    rewards = np.zeros(batch.size, np.float32)
    orders = np.zeros((2, ACTION_COUNT), np.int64)
    for who, captain in enumerate(captains):
        batch.entrust(captain, seats ^ who)
    for slots, actions, paid, done in play_out(batch, captains, seats):
        rows, sides = np.arange(len(slots)), seats[slots]
        for who in range(2):
            orders[who] += np.bincount(actions[rows, sides ^ who], minlength=ACTION_COUNT)
        rewards[slots] = paid[rows, sides]
        on_progress(int(done.sum()))
    records, entrusted, rows = batch.records, batch.entrusted_orders, np.arange(batch.size)
    orders += [entrusted[rows, seats ^ who].sum(axis=0) for who in range(2)]
    results = batch.winners, batch.endings, batch.rounds - records["first_round"] + 1
    ships = records["ships"]
    return Games(seats, rewards, *results, ships["fate"].copy(), ships["tally"].copy(), orders)
