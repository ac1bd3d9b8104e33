"""A match: many games between two captains, summed up."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from skyagents.arena.games import Games, play
from skyagents.arena.scores import interval_of, score_of
from skyagents.captains.loading import CaptainLike, load_unattended
from skyenv import Action, Deck, Ending, Scenario, Tally, load_scenario
from skyenv.devices import device_named
from skyenv.inputs import check_seed, whole_number
from skyenv.sheets.deck import variants_of
from skyenv.sheets.loading import ScenarioLike

MAX_GAMES = 10_000_000

_ENDINGS = [ending for ending in Ending if ending is not Ending.NONE]
_FATES = {
    "escaped": Ending.ESCAPE,
    "struck": Ending.STRIKE,
    "taken": Ending.CAPTURE,
    "wrecked": Ending.WRECK,
}


@dataclass(frozen=True)
class SeatResult:
    """The first captain's games as one side."""

    side: int
    games: int
    score: float
    ci95: tuple[float, float]


@dataclass(frozen=True)
class ShipResult:
    """One ship over all the games, whoever commanded it."""

    name: str
    role: str
    fates: dict[str, int]
    """Games in which it won, escaped, struck, was taken or was wrecked. These can overlap."""
    mean_tallies: dict[str, float]


@dataclass(frozen=True)
class MatchResult:
    """Wins, losses and scores are the first captain's. A score is (mean reward + 1) / 2."""

    scenario: str
    seed: int
    games: int
    wins: int
    draws: int
    losses: int
    score: float
    ci95: tuple[float, float]
    endings: dict[str, int]
    mean_rounds: float
    seats: list[SeatResult]
    ships: list[ShipResult]
    mean_orders: list[dict[str, float]]
    """For each captain, how often in a game it gave each order that it gave at all."""


def match(
    first: CaptainLike,
    second: CaptainLike,
    scenario: ScenarioLike = "raid",
    games: int = 1000,
    *,
    seed: int | None = 0,
    seat: int | None = None,
    on_progress: Callable[[int], object] = lambda games: None,
    device: str = "cpu",
) -> MatchResult:
    """Play independent games. Seats alternate, unless `seat` fixes the first captain's.

    `on_progress` is told how many more games have ended. With `device="cuda"` the battles, the
    doctrines and the random captain run on the GPU, and other captains are asked on the CPU.
    """
    scenario, seed = load_scenario(scenario), check_seed(seed)
    games = whole_number(games, "games", 1, MAX_GAMES)
    seat = None if seat is None else whole_number(seat, "seat", 0, 1)
    totals = _Totals()
    captains = load_unattended(first, scenario), load_unattended(second, scenario)
    for played in play(
        captains, scenario, games, seed, seat, on_progress, device_named(device).name
    ):
        totals.add(played)
    rewards, seats = np.concatenate(totals.rewards), np.concatenate(totals.seats)
    return MatchResult(
        scenario=scenario.name,
        seed=seed,
        games=games,
        wins=totals.wins,
        draws=totals.draws,
        losses=games - totals.wins - totals.draws,
        score=score_of(rewards),
        ci95=interval_of(rewards),
        endings={ending.name.lower(): int(totals.endings[ending]) for ending in _ENDINGS},
        mean_rounds=totals.rounds / games,
        seats=[
            SeatResult(side, len(own), score_of(own), interval_of(own))
            for side in range(2)
            if len(own := rewards[seats == side])
        ],
        ships=[
            ShipResult(
                *name_and_role(scenario, side),
                dict(totals.fates[side]),
                {tally.name.lower(): int(totals.tallies[side, tally]) / games for tally in Tally},
            )
            for side in range(2)
        ],
        mean_orders=[
            {
                action.name: int(given[action]) / games
                for action in list(Action)[1:]
                if given[action]
            }
            for given in totals.orders
        ],
    )


def name_and_role(scenario: Scenario | Deck, side: int) -> tuple[str, str]:
    names = {variant.ship(side).name for variant in variants_of(scenario)}
    roles = {variant.sides[side].role.name.lower() for variant in variants_of(scenario)}
    return names.pop() if len(names) == 1 else f"Side {side}", " or ".join(sorted(roles))


class _Totals:
    """Sums over batches, so that a long match keeps only five bytes a game."""

    def __init__(self) -> None:
        self.rewards: list[np.ndarray] = []
        self.seats: list[np.ndarray] = []
        self.wins = self.draws = self.rounds = 0
        self.endings = np.zeros(len(Ending), np.int64)
        self.tallies = np.zeros((2, len(Tally)), np.int64)
        self.orders = np.zeros((2, len(Action)), np.int64)
        self.fates: tuple[Counter[str], Counter[str]] = (Counter(), Counter())

    def add(self, games: Games) -> None:
        self.rewards.append(games.rewards)
        self.seats.append(games.seats.astype(np.int8))
        self.wins += int(np.sum(games.winners == games.seats))
        self.draws += int(np.sum(games.winners < 0))
        self.rounds += int(games.rounds.sum())
        self.endings += np.bincount(games.endings, minlength=len(Ending))
        self.tallies += games.tallies.sum(axis=0)
        self.orders += games.orders
        for side, fates in enumerate(self.fates):
            fates["won"] += int(np.sum(games.winners == side))
            for fate, ending in _FATES.items():
                fates[fate] += int(np.sum(games.fates[:, side] == ending))
