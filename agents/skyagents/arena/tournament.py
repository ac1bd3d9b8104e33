"""A round robin: the cross-table, ratings and the equilibrium mixture."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from skyagents.arena.entrants import Entries, enter
from skyagents.arena.pairings import (
    MAX_GAMES,
    Pairing,
    PairingResult,
    pairing_seed,
    play_all,
    workers_for_pairings,
)
from skyagents.arena.ratings import rate, tiers
from skyagents.matrix_games import Reals, equilibria
from skyenv import load_scenario
from skyenv.inputs import check_seed, whole_number
from skyenv.sheets.loading import ScenarioLike

MAX_CAPTAINS = 32


@dataclass(frozen=True)
class Standing:
    name: str
    rating: float
    """Bradley-Terry, on Elo's scale, about the field's mean."""
    ci95: tuple[float, float]
    score: float
    """Its mean over its opponents."""
    equilibrium: float
    """Its share in the mixture of captains that none of them beats."""
    tier: int
    """From 1. No captain took anything from one of an earlier tier."""


@dataclass(frozen=True)
class TournamentResult:
    """Captains are in the order given."""

    scenario: str
    seed: int
    games: int
    """Of each pairing."""
    captains: list[Standing]
    scores: list[list[float]]
    """The row's against the column; 0.5 against itself."""
    intervals: list[list[list[float]]]
    """The 95% interval of each score."""
    pairings: list[PairingResult]
    notes: list[str]

    @property
    def ranking(self) -> list[int]:
        return sorted(range(len(self.captains)), key=lambda place: -self.captains[place].rating)


def tournament(
    captains: Entries,
    scenario: ScenarioLike = "raid",
    games: int = 1000,
    *,
    seed: int | None = 0,
    cores: int | None = None,
    cluster: str | None = None,
    on_start: Callable[[], object] = lambda: None,
    on_progress: Callable[[int], object] = lambda games: None,
) -> TournamentResult:
    """Play `games` between each two captains, given as a list or by name in a dict.

    Each pairing has its own copies of the captains and its own dice, which stay the same when more
    captains are added at the end. `on_start` is called once the input has been checked, and
    `on_progress` is told how many more games have ended. A fault raises `CaptainFaultError`.
    `cluster` is the address of a Dask scheduler, whose workers then play the pairings.
    """
    scenario, seed = load_scenario(scenario), check_seed(seed)
    workers = workers_for_pairings(cores, cluster)
    games = whole_number(games, "games", 2, MAX_GAMES)
    entrants = enter(captains, scenario, 2, MAX_CAPTAINS)
    on_start()
    count = len(entrants)
    places = [(row, column) for column in range(count) for row in range(column)]
    pairings = [
        Pairing(entrants[row], entrants[column], scenario, games, pairing_seed(seed, number))
        for number, (row, column) in enumerate(places)
    ]
    played = play_all(pairings, workers, on_progress)

    scores, variances = np.full((count, count), 0.5), np.zeros((count, count))
    highs = scores.copy()
    for (row, column), each in zip(places, played, strict=True):
        scores[row, column], scores[column, row] = each.result.score, 1 - each.result.score
        highs[row, column], highs[column, row] = each.result.ci95[1], 1 - each.result.ci95[0]
        variances[row, column] = variances[column, row] = (each.rewards / 2).var()
    points, reaches = (column.tolist() for column in rate(scores, variances, games))
    mixture, groups = equilibria([scores])[0].rows, tiers(scores)
    tier_of = {place: tier for tier, group in enumerate(groups, 1) for place in group}
    standings = [
        Standing(
            name=entrant.name,
            rating=points[place],
            ci95=(points[place] - reaches[place], points[place] + reaches[place]),
            score=float(np.delete(scores[place], place).mean()),
            equilibrium=float(mixture[place]),
            tier=tier_of[place],
        )
        for place, entrant in enumerate(entrants)
    ]
    notes = _notes(standings, groups, highs @ mixture)
    intervals = np.stack([1 - highs.T, highs], axis=-1).tolist()
    results = [each.result for each in played]
    return TournamentResult(
        scenario.name, seed, games, standings, scores.tolist(), intervals, results, notes
    )


def _notes(standings: list[Standing], groups: list[list[int]], best_cases: Reals) -> list[str]:
    """`best_cases` are the most that each captain may truly score against the mixture."""
    notes = [
        f"{', '.join(standings[place].name for place in group)} won every game outright against "
        "those ranked lower, so the true gap may be any amount wider than the ratings and their "
        "intervals show."
        for group in groups[:-1]
    ]
    close = [
        standing.name
        for standing, best_case in zip(standings, best_cases, strict=True)
        if not standing.equilibrium and best_case > 0.5
    ]
    if close:
        notes.append(f"With more games, {', '.join(close)} might enter the equilibrium.")
    return notes
