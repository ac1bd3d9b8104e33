"""What strong play does, by range and by round."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from skyagents.lab.estimates import Estimate, Pooled
from skyagents.lab.measuring.adaptation import Arrays
from skyagents.lab.measuring.bans import PRICED
from skyagents.matrix_games import Reals
from skyenv.render.orders import ORDERS_OF
from skyenv.terms import SIGHT

LEAST_SEEN = 30
MOST_SPANS = 30


@dataclass(frozen=True)
class Habit:
    """An order's share of the side's picks in its stage, at one range or from one round."""

    side: int
    order: str
    by: str
    at: int
    share: float
    ci95: tuple[float, float]


@dataclass(frozen=True)
class Course:
    round: int
    still_fighting: Estimate
    range: Estimate
    """The mean, as the round begins."""


def habits_of(parts: Sequence[Arrays]) -> list[Habit]:
    by_range, by_round = (np.stack([p[name] for p in parts]) for name in ("by_range", "by_round"))
    starts = _spans(parts)
    return [
        *_shares("range", np.arange(SIGHT + 1), by_range),
        *_shares("round", starts + 1, np.add.reduceat(by_round, starts, axis=1)),
    ]


def course_of(parts: Sequence[Arrays]) -> list[Course]:
    """A battle counts for as long as a captain has something to decide."""
    ranges = np.stack([part["ranges"] for part in parts])
    fighting = ranges.sum(axis=2)
    shares = Pooled.ratio(fighting, np.array([part["games"][:1] for part in parts]))
    means = Pooled.ratio(ranges @ np.arange(ranges.shape[2]), fighting)
    return [
        Course(start + 1, shares[start].estimate(), means[start].estimate(0, SIGHT))
        for start in _spans(parts).tolist()
        if fighting[:, start].sum() >= LEAST_SEEN
    ]


def _spans(parts: Sequence[Arrays]) -> np.ndarray:
    """The rounds that begin each column. Long battles have several rounds to a column."""
    seen = np.sum([part["ranges"].sum(axis=1) for part in parts], axis=0)
    rounds = np.flatnonzero(seen >= LEAST_SEEN).max(initial=0) + 1
    return np.arange(0, rounds, -(-rounds // MOST_SPANS))


def _shares(by: str, places: np.ndarray, counts: Reals) -> Iterator[Habit]:
    for stage, orders in PRICED.items():
        picks = counts[..., list(ORDERS_OF[stage])].sum(axis=-1, keepdims=True)
        shares = Pooled.ratio(counts, picks)
        for place, side in np.argwhere(picks.sum(axis=0)[..., 0] >= LEAST_SEEN).tolist():
            for order in orders:
                share = shares[place, side, order].estimate()
                yield Habit(side, order.name, by, int(places[place]), *share)
