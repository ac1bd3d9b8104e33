"""Pairings as independent jobs, which give the same results on any number of cores."""

import logging
import sys
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, redirect_stdout
from dataclasses import dataclass

import joblib
import numpy as np
from joblib.externals.loky import get_reusable_executor
from numpy.typing import NDArray

from skyagents.arena.entrants import Entrant
from skyagents.arena.faults import CaptainFaultError, Heat
from skyagents.arena.games import BATCH
from skyagents.arena.scores import interval_of, score_of
from skyenv import Deck, Scenario
from skyenv.engine.seeds import spread_seed
from skyenv.inputs import whole_number

MAX_GAMES = 1_000_000
MAX_CORES = 256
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

    def play(self, on_progress: Callable[[int], object] = lambda games: None) -> Played:
        """Seats alternate."""
        heats, wins, draws = [], 0, 0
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


def check_cores(cores: int | None) -> int:
    if cores is None:
        return min(int(joblib.cpu_count()), _USUAL_CORES)
    return whole_number(cores, "cores", 1, MAX_CORES)


def play_all(
    pairings: Sequence[Pairing], cores: int, on_progress: Callable[[int], object]
) -> list[Played]:
    """Of several faults, that of the earliest pairing is raised."""
    if (workers := min(cores, len(pairings))) == 1:
        return [pairing.play(on_progress) for pairing in pairings]
    parallel = joblib.Parallel(workers, "loky", return_as="generator", batch_size=1)
    played = []
    try:
        with (
            warnings.catch_warnings(),
            closing(parallel(map(joblib.delayed(_played_or_fault), pairings))) as outcomes,
        ):
            warnings.filterwarnings("ignore", ".*adjusting the input task iterator")
            for outcome in outcomes:
                if isinstance(outcome, CaptainFaultError):
                    raise outcome
                played.append(outcome)
                on_progress(outcome.result.games)
    finally:
        # Kept for the next call, they would have this one's folder and the user's old code.
        get_reusable_executor(reuse=True).shutdown(kill_workers=True)
    return played


def _played_or_fault(pairing: Pairing) -> Played | CaptainFaultError:
    try:
        return pairing.play()
    except CaptainFaultError as fault:
        return fault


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
