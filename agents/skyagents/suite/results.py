"""What the benchmark reports, and how training seeds are combined."""

from dataclasses import dataclass

import numpy as np
from scipy import stats

from skyagents.arena.pairings import PairingResult
from skyagents.matrix_games import Reals
from skyagents.suite.protocol import Versions

RESAMPLES = 10_000


@dataclass(frozen=True)
class ScenarioScore:
    """Over all the scenario's opponents. The interval is that of the dice."""

    scenario: str
    games: int
    score: float
    ci95: tuple[float, float]
    pairings: list[PairingResult]


@dataclass(frozen=True)
class CaptainScore:
    name: str
    games: int
    score: float
    """The mean over the scenarios."""
    ci95: tuple[float, float]
    exploitability: float | None
    """Exact. None for a captain without `probabilities`, or if that scenario was left out."""
    best_responses: tuple[float, float] | None
    """The most that can be scored against it there, as side 0 and as side 1."""
    scenarios: list[ScenarioScore]


@dataclass(frozen=True)
class Middle:
    """An interquartile mean."""

    iqm: float
    ci95: tuple[float, float] | None
    """Over training seeds; None for one captain."""


@dataclass(frozen=True)
class Combined:
    score: Middle
    """Of every captain's score in every scenario."""
    scenarios: dict[str, Middle]
    exploitability: Middle | None


@dataclass(frozen=True)
class BenchmarkResult:
    versions: Versions
    standard: bool
    """False if the games or the scenarios were not the suite's own."""
    seed: int
    captains: list[CaptainScore]
    combined: Combined
    notes: list[str]


def combine(captains: list[CaptainScore], seed: int) -> Combined:
    scores = np.array([[each.score for each in captain.scenarios] for captain in captains])
    names = [each.scenario for each in captains[0].scenarios]
    gaps = [captain.exploitability for captain in captains]
    return Combined(
        middle_of(scores, seed),
        {name: middle_of(scores[:, [column]], seed) for column, name in enumerate(names)},
        None if None in gaps else middle_of(np.array(gaps)[:, None], seed),
    )


def middle_of(scores: Reals, seed: int) -> Middle:
    """Of [training seed, scenario]. The bootstrap draws seeds afresh within each scenario."""

    def iqm(*columns: Reals, axis: int = -1) -> Reals:
        return np.asarray(stats.trim_mean(np.concatenate(columns, axis), 0.25, axis))

    if len(scores) == 1:
        return Middle(float(iqm(*scores.T)), None)
    # Sorted, so that the order in which the captains were given changes nothing.
    low, high = stats.bootstrap(
        tuple(np.sort(scores.T)), iqm, n_resamples=RESAMPLES, method="percentile",
        rng=np.random.default_rng(seed),
    ).confidence_interval  # fmt: skip
    return Middle(float(iqm(*np.sort(scores.T))), (float(low), float(high)))
