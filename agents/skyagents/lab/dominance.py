"""Which ways of fighting beat which: the cross-table, its equilibrium and its cycles."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from skyagents.captains.doctrines import DOCTRINES
from skyagents.lab.estimates import UNSURE, Pooled, upheld
from skyagents.lab.measuring.adaptation import Arrays
from skyagents.matrix_games import equilibria

NEARLY = 0.05
BETTER, NEARLY_AS_GOOD, WORSE = "better", "nearly as good", "worse"
RESAMPLES = 400


@dataclass(frozen=True)
class Cell:
    side_0: str
    side_1: str
    games: int
    score: float
    """Side 0's."""
    ci95: tuple[float, float]


@dataclass(frozen=True)
class Share:
    side: int
    captain: str
    share: float
    ci95: tuple[float, float]


@dataclass(frozen=True)
class Shortfall:
    """What a doctrine scores below the adapted captain, each against the adapted enemy."""

    side: int
    captain: str
    verdict: str
    shortfall: float
    ci95: tuple[float, float]


@dataclass(frozen=True)
class Dominance:
    captains: list[str]
    cross_table: list[Cell]
    equilibrium: list[Share]
    cycles: list[list[str]]
    """Over both seats, each captain beats the next, and the last beats the first."""
    doctrines: list[Shortfall]


def dominance_of(captains: list[str], parts: Sequence[Arrays]) -> Dominance:
    """The first captain is the adapted one."""
    table, games = Pooled.scores(parts, "cross"), sum(part["cross_games"] for part in parts)
    cells = [
        Cell(captains[row], captains[column], int(count), *table[row, column].estimate())
        for (row, column), count in np.ndenumerate(games)
    ]
    return Dominance(
        captains, cells, _equilibrium(captains, table), cycles_in(captains, table),
        _shortfalls(captains, table),
    )  # fmt: skip


def cycles_in(captains: Sequence[str], table: Pooled) -> list[list[str]]:
    rows, columns = np.triu_indices(len(captains), 1)
    edges = table[rows, columns] - table[columns, rows]
    beats, real = np.zeros((len(captains),) * 2, np.bool_), edges.differs_from(0)
    beats[rows, columns], beats[columns, rows] = real & (edges.mean > 0), real & (edges.mean < 0)
    return [
        [captains[a], captains[b], captains[c]]
        for a, b, c in permutations(range(len(captains)), 3)
        if a < min(b, c) and beats[a, b] and beats[b, c] and beats[c, a]
    ]


def _equilibrium(captains: Sequence[str], table: Pooled) -> list[Share]:
    """Its intervals are from tables that are drawn as the pooled one might have come out."""
    found, *others = equilibria([table.mean, *table.redrawn(RESAMPLES)])
    shares = np.array([[each.rows, each.columns] for each in (found, *others)])
    low, high = np.quantile(shares, [0.025, 0.975], axis=0)
    low, high = np.minimum(low, shares[0]), np.maximum(high, shares[0])
    return [
        Share(side, captains[n], float(share), (float(low[side, n]), float(high[side, n])))
        for (side, n), share in np.ndenumerate(shares[0])
    ]


def _shortfalls(captains: list[str], table: Pooled) -> list[Shortfall]:
    sides = np.arange(2).repeat(len(DOCTRINES))
    numbers = np.tile([captains.index(name) for name in DOCTRINES], 2)
    short = (table[:1, 0] - table[numbers * (1 - sides), numbers * sides]) * (1.0 - 2 * sides)
    doubts = short.doubt_below(0), short.doubt_below(NEARLY), short.doubt_above(NEARLY)
    verdicts = np.select([*map(upheld, doubts)], [BETTER, NEARLY_AS_GOOD, WORSE], UNSURE)
    return [
        Shortfall(int(side), captains[number], str(verdicts[n]), *short[n].estimate(-1))
        for n, (side, number) in enumerate(zip(sides, numbers, strict=True))
    ]
