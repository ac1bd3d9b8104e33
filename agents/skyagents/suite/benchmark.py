"""Plays the suite."""

import os
from collections.abc import Callable, Iterable
from itertools import islice

import numpy as np

from skyagents.arena.entrants import Entrant, Entries, Entry, enter
from skyagents.arena.pairings import (
    Pairing,
    Played,
    pairing_seed,
    play_all,
    quietly,
    workers_for_pairings,
)
from skyagents.arena.scores import interval_of, score_of
from skyagents.captains.names import names_a_file
from skyagents.solver import Solution, is_cached, solve
from skyagents.solver.solution import exploitability_of
from skyagents.suite import exact
from skyagents.suite.protocol import PERFECT, STANDARD, Suite
from skyagents.suite.results import BenchmarkResult, CaptainScore, ScenarioScore, combine
from skyenv import SkyenvError, load_scenario
from skyenv.errors import suggest
from skyenv.inputs import check_seed, whole_number

MAX_CAPTAINS = 100
MAX_GAMES = 100_000
ENOUGH_SEEDS = 5
SOLVING, FIGHTING, RESPONDING = "Solving", "Fighting", "Finding best responses"

OnProgress = Callable[[str, float], object]


def benchmark(
    captains: Entry | Entries,
    *,
    seed: int | None = 0,
    games: int | None = None,
    only: Iterable[str] = (),
    cores: int | None = None,
    cluster: str | None = None,
    suite: Suite = STANDARD,
    on_progress: OnProgress = lambda task, share: None,
) -> BenchmarkResult:
    """Score one captain on the suite, or several that differ only in their training seed.

    `games` against each opponent, or `only` some scenarios, give a result that is not standard.
    `on_progress` is told the task and the share of it that is done; `SOLVING` comes only when the
    solution is not in the cache. A captain's fault raises `CaptainFaultError`.
    `cluster` is the address of a Dask scheduler, whose workers then play the pairings.
    """
    seed, chosen = check_seed(seed), _chosen(suite, only)
    workers = workers_for_pairings(cores, cluster)
    games = whole_number(suite.games if games is None else games, "games", 2, MAX_GAMES)
    entrants = _enter(captains, suite, chosen)
    solution = _solved(suite.exact, on_progress) if suite.exact in chosen else None

    plans = [_plan(entrant, suite, chosen, games, seed) for entrant in entrants]
    pairings = [pairing for plan in plans for fixture in plan for pairing in fixture]
    total, ended = sum(pairing.games for pairing in pairings), 0

    def count(more: int) -> None:
        nonlocal ended
        on_progress(FIGHTING, (ended := ended + more) / total)

    count(0)
    played = iter(play_all(pairings, workers, count))
    scores = []
    for done, (entrant, plan) in enumerate(zip(entrants, plans, strict=True)):
        on_progress(RESPONDING, done / len(entrants))
        responses = None if solution is None else exact.best_responses(entrant, solution)
        fought = {fixture[0].scenario.name: list(islice(played, len(fixture))) for fixture in plan}
        scores.append(_score(entrant.name, fought, responses))

    standard = suite == STANDARD and games == suite.games and len(chosen) > len(suite.scenarios)
    notes = _notes(scores, standard, solution is not None)
    return BenchmarkResult(suite.versions, standard, seed, scores, combine(scores, seed), notes)


def _chosen(suite: Suite, only: Iterable[str]) -> set[str]:
    names = (suite.exact, *suite.scenarios)
    chosen = {only} if isinstance(only, str) else set(only)
    if unknown := sorted(chosen - set(names)):
        raise SkyenvError(f"{unknown[0]!r} is not in the suite; {suggest(unknown[0], names)}")
    return chosen or set(names)


def _enter(captains: Entry | Entries, suite: Suite, chosen: set[str]) -> list[Entrant]:
    with quietly():  # every captain is meant to meet scenarios that it did not learn
        entrants = enter(captains, None, 1, MAX_CAPTAINS)
    typed = [os.fspath(each.source) for each in entrants if not isinstance(each.source, bytes)]
    typed = [os.path.realpath(name) if names_a_file(name) else name for name in typed]
    if twice := [name for name in typed if typed.count(name) > 1]:
        raise SkyenvError(f"{twice[0]} is given twice; each captain must be another training seed")
    if PERFECT in typed and chosen != {suite.exact}:
        raise SkyenvError(f"{PERFECT} plays only what is solved; add --only {suite.exact}")
    return entrants


def _solved(scenario: str, on_progress: OnProgress) -> Solution:
    """Before any game, so that this machine's workers find it in the cache."""
    if is_cached(scenario):
        return solve(scenario)
    on_progress(SOLVING, 0)
    return solve(scenario, lambda share: on_progress(SOLVING, share))


def _plan(
    entrant: Entrant, suite: Suite, chosen: set[str], games: int, seed: int
) -> list[list[Pairing]]:
    """For each scenario, its pairings. Their dice depend only on their place in the suite."""
    fixtures = [(suite.exact, (PERFECT,)), *((name, suite.opponents) for name in suite.scenarios)]
    return [
        [
            Pairing(
                entrant,
                Entrant(opponent, opponent),
                load_scenario(name),
                games * len(suite.opponents) // len(opponents),
                pairing_seed(seed, row * len(suite.opponents) + column),
            )
            for column, opponent in enumerate(opponents)
        ]
        for row, (name, opponents) in enumerate(fixtures)
        if name in chosen
    ]


def _score(
    name: str, fought: dict[str, list[Played]], responses: tuple[float, float] | None
) -> CaptainScore:
    def pooled(played: Iterable[Played]) -> tuple[int, float, tuple[float, float]]:
        rewards = np.concatenate([each.rewards for each in played])
        return len(rewards), score_of(rewards), interval_of(rewards)

    scenarios = [
        ScenarioScore(scenario, *pooled(played), [each.result for each in played])
        for scenario, played in fought.items()
    ]
    in_all = pooled(each for played in fought.values() for each in played)
    exploitability = None if responses is None else exploitability_of(responses)
    return CaptainScore(name, *in_all, exploitability, responses, scenarios)


def _notes(scores: list[CaptainScore], standard: bool, solves: bool) -> list[str]:
    notes = []
    if not standard:
        notes.append("This is not the standard suite, so do not cite it as the benchmark's result.")
    if solves and (silent := [each.name for each in scores if each.exploitability is None]):
        notes.append(
            f"There is no exact exploitability for {', '.join(silent)}: it needs a "
            "probabilities(observations, masks) method. Read the score against perfect play "
            "instead, which is 0.5 at best."
        )
    if len(scores) > 1:
        notes.append(
            "These captains are combined as training seeds of one agent. To compare different "
            "agents, benchmark each alone, or run a tournament."
        )
    if 1 < len(scores) < ENOUGH_SEEDS:
        notes.append(f"With under {ENOUGH_SEEDS} training seeds, their intervals are too narrow.")
    return notes
