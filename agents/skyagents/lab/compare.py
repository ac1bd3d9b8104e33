"""Scenarios side by side, with captains adapted to each; and the value that evens a fight."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from math import ceil, log
from typing import Any

import numpy as np

from skyagents.lab.balance import Balance, balance_of
from skyagents.lab.estimates import UNSURE, Estimate, Pooled
from skyagents.lab.measuring.bans import BANS
from skyagents.lab.measuring.trials import Trials
from skyagents.lab.parts import DEFAULT, Effort, OnProgress, measure
from skyagents.lab.prices import LITTLE
from skyagents.lab.sweeps import Sweep
from skyenv import SkyenvError, load_scenario
from skyenv.sheets.deck import digest_of
from skyenv.sheets.loading import ScenarioLike

MOST_SCENARIOS = 40
MOST_TRIED = 16
"""Values that a search tries at once."""
BASELINE, SAME, ALIKE = "baseline", "same battle", "alike"
HELPS = "helps side 0", "helps side 1"


@dataclass(frozen=True)
class Use:
    side: int
    order: str
    uses_a_battle: float
    ci95: tuple[float, float]


@dataclass(frozen=True)
class Compared:
    scenario: str
    verdict: str
    difference: Estimate
    """Side 0's score, less its score in the first scenario."""
    balance: Balance
    orders: list[Use]
    value: Any = None
    """Of the field, in a sweep."""


@dataclass(frozen=True)
class Even:
    value: Any
    """The one whose score is nearest to 0.5."""
    candidates: list[Any]
    """Of those tried, the ones whose interval holds 0.5."""
    crosses: bool
    """Whether some value favours each side."""


@dataclass(frozen=True)
class Comparison:
    effort: Effort
    scenarios: list[Compared]
    swept: str | None = None
    """The name of the scenario whose field was swept."""
    field: str | None = None
    even: Even | None = None


def compare(
    scenarios: Sequence[tuple[str, ScenarioLike]],
    effort: Effort = DEFAULT,
    on_progress: OnProgress = lambda share: None,
) -> Comparison:
    """Each labelled scenario, beside the first."""
    _check_count(len(scenarios))
    loaded = [load_scenario(scenario) for _, scenario in scenarios]
    digests = [digest_of(scenario) for scenario in loaded]
    distinct = dict(zip(digests, loaded, strict=True))
    parts = measure(Trials(tuple(distinct.values())), effort, False, on_progress)
    scores, uses = Pooled.scores(parts), Pooled.of(parts, "orders")
    gains = scores[1:] - scores[:1]
    real = gains.differs_from(0)
    tests = real & (gains.mean > 0), real, gains.is_within(LITTLE)
    verdicts = [SAME, *np.select(tests, [*HELPS, ALIKE], UNSURE).tolist()]
    rows = [
        Compared(
            label,
            verdicts[trial],
            gains[trial - 1].estimate(-1) if trial else Estimate(0.0, (0.0, 0.0)),
            balance_of(scenario, parts, trial),
            [Use(b.side, b.order.name, *uses[trial, *b].estimate(0, np.inf)) for b in BANS],
        )
        for (label, _), scenario, trial in zip(
            scenarios, loaded, map(list(distinct).index, digests), strict=True
        )
    ]
    return Comparison(effort, [replace(rows[0], verdict=BASELINE), *rows[1:]])


def sweep(
    swept: Sweep,
    values: Sequence[Any],
    effort: Effort = DEFAULT,
    on_progress: OnProgress = lambda share: None,
) -> Comparison:
    """One field at each value, beside the first."""
    _check_count(len(values))
    scenarios = [(swept.label(value), swept.load(value)) for value in values]
    found = compare(scenarios, effort, on_progress)
    rows = [replace(row, value=value) for row, value in zip(found.scenarios, values, strict=True)]
    return Comparison(effort, rows, scenarios[0][1].name, swept.field)


def find_even(
    swept: Sweep,
    values: Sequence[Any],
    effort: Effort = DEFAULT,
    on_progress: OnProgress = lambda share: None,
) -> Comparison:
    """Sweep some of the values, and then those between the two where the balance tips."""
    _check_count(min(len(values), MOST_TRIED))
    sweeps, done = ceil(log(max(2, len(values) - 1), MOST_TRIED - 1)), 0

    def on_share(share: float) -> None:
        on_progress(min(1, (done + share) / sweeps))

    rows: dict[int, Compared] = {}
    gap: tuple[int, int] | None = 0, len(values) - 1
    while gap:
        # The first value is in every sweep, since differences are from it.
        places = sorted({0, *np.linspace(*gap, MOST_TRIED).round().astype(int).tolist()})
        found = sweep(swept, [values[place] for place in places], effort, on_share)
        rows = dict(sorted((dict(zip(places, found.scenarios, strict=True)) | rows).items()))
        edges = {place: row.balance.sides[0].score - 0.5 for place, row in rows.items()}
        tips = [(a, b) for a, b in pairwise(edges) if edges[a] * edges[b] <= 0]
        nearest = min(tips, key=lambda ends: min(abs(edges[end]) for end in ends), default=None)
        gap, done = nearest if nearest and nearest[1] > nearest[0] + 1 else None, done + 1
    intervals = {place: row.balance.sides[0].ci95 for place, row in rows.items()}
    candidates = [values[place] for place, (low, high) in intervals.items() if low <= 0.5 <= high]
    even = Even(values[min(edges, key=lambda place: abs(edges[place]))], candidates, bool(tips))
    return replace(found, scenarios=list(rows.values()), even=even)


def _check_count(count: int) -> None:
    if not 2 <= count <= MOST_SCENARIOS:
        raise SkyenvError(f"compare from 2 to {MOST_SCENARIOS} scenarios or values, not {count:,}")
