"""Scenarios side by side, with captains adapted to each; and the value that evens a fight."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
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
    """Those whose interval holds 0.5."""
    crosses: bool
    """Whether some value favours each side."""


@dataclass(frozen=True)
class Comparison:
    effort: Effort
    scenarios: list[Compared]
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
    scores, uses = Pooled.of(parts, "score"), Pooled.of(parts, "orders")
    gains = scores[1:] - scores[:1]
    tests = gains.is_within(LITTLE), ~gains.differs_from(0), gains.mean > 0
    verdicts = [SAME, *np.select(tests, [ALIKE, UNSURE, HELPS[0]], HELPS[1]).tolist()]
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
    found = compare([(swept.label(v), swept.load(v)) for v in values], effort, on_progress)
    rows = [replace(row, value=value) for row, value in zip(found.scenarios, values, strict=True)]
    return Comparison(effort, rows, swept.field)


def find_even(
    swept: Sweep,
    values: Sequence[Any],
    effort: Effort = DEFAULT,
    on_progress: OnProgress = lambda share: None,
) -> Comparison:
    """Sweep some of the values, and then those around the most even, until none is left out."""
    _check_count(min(len(values), MOST_TRIED))
    narrowing = (MOST_TRIED - 1) / 2
    sweeps, done = 1 + max(0, ceil(log(len(values) / MOST_TRIED, narrowing))), 0

    def on_share(share: float) -> None:
        on_progress(min(1, (done + share) / sweeps))

    while True:
        places = np.unique(np.linspace(0, len(values) - 1, MOST_TRIED).round().astype(int))
        found = sweep(swept, [values[place] for place in places], effort, on_share)
        scores = [row.balance.sides[0] for row in found.scenarios]
        nearest = int(np.argmin([abs(each.score - 0.5) for each in scores]))
        holds = [each.ci95[0] <= 0.5 <= each.ci95[1] for each in scores]
        crosses = len({each.score > 0.5 for each in scores}) == 2
        if len(places) == len(values) or not crosses:
            tried = [row.value for row in found.scenarios]
            candidates = [value for value, even in zip(tried, holds, strict=True) if even]
            return replace(found, even=Even(tried[nearest], candidates, crosses))
        values = values[places[max(0, nearest - 1)] : places[: nearest + 2][-1] + 1]
        done += 1


def _check_count(count: int) -> None:
    if not 2 <= count <= MOST_SCENARIOS:
        raise SkyenvError(f"compare from 2 to {MOST_SCENARIOS} scenarios or values, not {count:,}")
