"""One independent part of a study: adapt the captains, and measure their games."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from skyagents.arena.games import Integers
from skyagents.captains.doctrines import DOCTRINES, Doctrine
from skyagents.lab.measuring.adapting import adapt, unadapted
from skyagents.lab.measuring.fighting import ADAPTED, Field, Finish, Fought, batches
from skyagents.lab.measuring.logbook import Logbook
from skyagents.lab.measuring.trials import FREE, Ban, Trials
from skyenv import Action
from skyenv.engine.seeds import spread_seed
from skyenv.sheets.deck import variants_of

Arrays = dict[str, np.ndarray]

DECISIONS = 3_000_000
"""To measure with, at an effort of 1. Longer battles get fewer games, so the time stays even."""
PILOT_GAMES, LEAST_GAMES, LEAST_LENGTH = 256, 8, 30
FREE_WEIGHT = 5  # every price is measured from the free game
PRICE_SHARE, CROSS_SHARE, AGAINST_ADAPTED = 1.4, 0.5, 4
LEARNING_TIME = 0.7
STYLES = Action.RAM, Action.BOARD, Action.AIM_SAILS
"""The cross-table has a captain who has learned to do without each."""


@dataclass(frozen=True)
class Adaptation:
    trials: Trials
    effort: float
    seed: int
    number: int
    closely: bool
    """Whether to measure habits and the cross-table too."""

    def measure(self, on_progress: Callable[[float], object]) -> Arrays:
        """A figure that is a mean over games has its variance stacked under it."""
        learning, *seeds = (
            np.random.SeedSequence([self.seed, self.number]).generate_state(4).tolist()
        )
        policy = adapt(self.trials, self.effort, learning, lambda s: on_progress(LEARNING_TIME * s))
        field = Field(self.trials, policy)
        games = self.effort * DECISIONS / max(LEAST_LENGTH, _mean_length(field, seeds.pop()))
        played, (own, crossed) = 0.0, (PRICE_SHARE, CROSS_SHARE) if self.closely else (1, 0)

        def on_games(count: int) -> None:
            nonlocal played
            played += count / games / (own + crossed)
            on_progress(LEARNING_TIME + (1 - LEARNING_TIME) * min(1, played))

        measured = _self_play(field, own * games, seeds.pop(), self.closely, on_games)
        if self.closely:
            measured |= _cross_table(field, crossed * games, seeds.pop(), on_games)
        return measured


def players(trials: Trials) -> dict[str, tuple[int, list[int]]]:
    """The cross-table's captains: each one's number, and its trial as each side."""
    found = {"adapted": (ADAPTED, [FREE, FREE])}
    for order in STYLES:
        if any(trial_of := [trials.of(Ban(side, order)) for side in range(2)]):
            found[f"adapted, no {order.name}"] = ADAPTED, trial_of
    return found | {name: (n, [FREE, FREE]) for n, name in enumerate(("admiral", *DOCTRINES), 1)}


def _mean_length(field: Field, seed: int) -> float:
    trial_of = (np.arange(PILOT_GAMES) % len(field.trials))[:, None].repeat(2, axis=1)
    fought = field.fight(trial_of, np.full_like(trial_of, ADAPTED), spread_seed(seed, PILOT_GAMES))
    return float(fought.orders[..., Action.WAIT + 1 :].sum() / PILOT_GAMES)


def _self_play(
    field: Field, games: float, seed: int, closely: bool, on_games: Callable[[int], None]
) -> Arrays:
    """Every trial meets the same dice."""
    trials = field.trials
    weights = np.where(np.arange(len(trials)) % trials.per_scenario == FREE, FREE_WEIGHT, 1)
    sums = _Sums(counts := _share_out(games, weights))
    seeds, typical = spread_seed(seed, counts.max()), Arrays()
    logbook = Logbook(max(variant.rounds for variant in variants_of(trials.scenarios[0])))
    logged = counts * (np.arange(len(trials)) == FREE) * closely
    for part, is_logged in ((logged, True), (counts - logged, False)):
        for trial, numbers in batches(part):
            trial_of = trial[:, None].repeat(2, axis=1)
            logbook.open(len(trial))
            fought = field.fight(
                trial_of, np.full_like(trial_of, ADAPTED), seeds[numbers],
                logbook.note if is_logged else None,
            )  # fmt: skip
            if is_logged and not typical:
                typical = logbook.typical(fought, seeds[numbers])
            sums.add(trial, _figures(fought))
            on_games(len(trial))
    habits = {name: getattr(logbook, name) for name in ("by_range", "by_round", "ranges")}
    return sums.means() | {"games": counts} | (habits | typical if closely else {})


def _figures(fought: Fought) -> Arrays:
    finishes = fought.finishes[:, None] == np.arange(len(Finish))
    return {
        "score": fought.scores,
        "rounds": fought.rounds,
        "finishes": finishes,
        "wins": finishes[:, :, None] & (fought.winners[:, None, None] == (0, 1)),
        "orders": fought.orders,
        "used": fought.orders > 0,
    }


def _cross_table(field: Field, games: float, seed: int, on_games: Callable[[int], None]) -> Arrays:
    field = replace(field, others=[unadapted(), *map(Doctrine, DOCTRINES)])
    captains, trials = map(np.array, zip(*players(field.trials).values(), strict=True))
    pairs = np.indices([len(captains)] * 2).reshape(2, -1).T
    counts = _share_out(games, np.where((pairs == 0).any(axis=1), AGAINST_ADAPTED, 1))
    sums, start = _Sums(counts), 0
    for pairings, _ in batches(counts):
        seated, seeds = pairs[pairings], spread_seed(seed, len(pairings), start)
        fought = field.fight(trials[seated, np.arange(2)], captains[seated], seeds)
        sums.add(pairings, {"cross": fought.scores})
        start += len(pairings)
        on_games(len(pairings))
    shape = len(captains), len(captains)
    return {"cross": sums.means()["cross"].reshape(2, *shape), "cross_games": counts.reshape(shape)}


def _share_out(games: float, weights: Integers) -> Integers:
    counts: Integers = np.maximum(LEAST_GAMES, games * weights / weights.sum()).astype(np.int64)
    return counts


class _Sums:
    """Of each figure and its square, for each pairing."""

    def __init__(self, games: Integers) -> None:
        self._games = games
        self._sums: dict[str, NDArray[np.float64]] = {}

    def add(self, pairings: Integers, figures: Arrays) -> None:
        """The pairings must ascend."""
        present, starts = np.unique(pairings, return_index=True)
        for name, figure in figures.items():
            sums = self._sums.setdefault(name, np.zeros((2, len(self._games), *figure.shape[1:])))
            for power in (1, 2):
                sums[power - 1, present] += np.add.reduceat(figure.astype(float) ** power, starts)

    def means(self) -> Arrays:
        """The 1 added to the squares keeps an error when every game ends alike."""
        found = {}
        for name, (sums, squares) in self._sums.items():
            games = self._games.reshape(-1, *[1] * (sums.ndim - 1))
            found[name] = np.stack([sums / games, (squares - sums**2 / games + 1) / games**2])
        return found
