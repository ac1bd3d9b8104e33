"""Pairings as independent jobs, which give the same results wherever they are played."""

import functools
import logging
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from skyagents.arena.entrants import Entrant
from skyagents.arena.faults import Heat
from skyagents.arena.games import BATCH
from skyagents.arena.scores import interval_of, score_of
from skyagents.jobs import Tell, Workers
from skyenv import Deck, Scenario
from skyenv.engine.seeds import spread_seed

MAX_GAMES = 1_000_000
_USUAL_CORES = 8  # more take longer to start than most pairings do to play


@dataclass(frozen=True)
class PairingResult:
    """The first captain's. A match with this `seed` plays the same games."""

    first: str
    second: str
    seed: int
    games: int
    wins: int
    draws: int
    losses: int
    score: float
    ci95: tuple[float, float]


@dataclass(frozen=True)
class Played:
    result: PairingResult
    counts: Counter[float]
    """How many games paid each reward."""

    @property
    def rewards(self) -> NDArray[np.float64]:
        return np.repeat(list(self.counts), list(self.counts.values()))


@dataclass(frozen=True)
class Pairing:
    first: Entrant
    second: Entrant
    scenario: Scenario | Deck
    games: int
    seed: int

    def play(self, tell: Tell = lambda *told: None) -> Played:
        """Seats alternate."""
        heats, wins, draws, ended = [], 0, 0, 0

        def on_progress(more: int) -> None:
            nonlocal ended
            tell(min(1, (ended := ended + more) / self.games))

        for start in range(0, self.games, BATCH):
            size = min(BATCH, self.games - start)
            seeds, seats = spread_seed(self.seed, size, start), np.arange(start, start + size) % 2
            with quietly():
                heat = Heat((self.first, self.second), self.scenario, seeds, seats)
                paid, winners = heat.fight(on_progress)
            heats.append(paid)
            wins, draws = wins + int(np.sum(winners == seats)), draws + int(np.sum(winners < 0))
        rewards = np.concatenate(heats)
        result = PairingResult(
            self.first.name, self.second.name, self.seed, self.games,
            wins, draws, self.games - wins - draws, score_of(rewards), interval_of(rewards),
        )  # fmt: skip
        return Played(result, Counter(rewards.tolist()))


def pairing_seed(seed: int, number: int) -> int:
    """Short enough to be a JSON number."""
    return int(spread_seed(seed, 1, number)[0]) >> 12


def workers_for_pairings(cores: int | None, cluster: str | None) -> Workers:
    return Workers(cores, cluster, _USUAL_CORES)


def play_all(
    pairings: Sequence[Pairing], workers: Workers, on_progress: Callable[[int], object]
) -> list[Played]:
    """Of several faults, that of the earliest pairing is raised."""
    if workers.cluster:
        pack = functools.cache(Entrant.packed)
        pairings = [replace(p, first=pack(p.first), second=pack(p.second)) for p in pairings]
    told = 0

    def count(ended: float) -> None:
        nonlocal told
        on_progress(round(ended) - told)
        told = round(ended)

    sizes = [pairing.games for pairing in pairings]
    return workers.run([pairing.play for pairing in pairings], sizes=sizes, on_progress=count)


@contextmanager
def quietly() -> Iterator[None]:
    """Keeps a captain's prints off the result, and drops notices of unfamiliar scenarios."""
    log = logging.getLogger("skyagents.captains.network")
    was_disabled, log.disabled = log.disabled, True
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        log.disabled = was_disabled
