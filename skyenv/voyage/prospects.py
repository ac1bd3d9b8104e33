"""Many sailings of a voyage, as chances and means with intervals."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from skyenv.captain import Captain
from skyenv.engine.seeds import spread_seed
from skyenv.inputs import check_seed, whole_number
from skyenv.sheets import limits
from skyenv.voyage.fleet import Fleet
from skyenv.voyage.loading import Voyage
from skyenv.voyage.state import End

FLEET = 16_384
FLEET_HANDS = 4_000_000  # bounds the memory for a large crew

_KEPT = ("end", "day", "meetings", "fallen", "collapses")


@dataclass(frozen=True)
class Estimate:
    """A chance with Wilson's 95% interval, or a mean with Student's."""

    value: float
    ci95: tuple[float, float] | None
    """None for the mean of one sailing."""


@dataclass(frozen=True)
class Prospects:
    voyage: str
    seed: int
    voyages: int
    hands: int
    """At the start."""
    arrival: Estimate
    ship_lost: Estimate
    """Lost, adrift, taken or wrecked."""
    ends: dict[str, Estimate]
    days: Estimate | None
    """Under sail, of those that arrive."""
    arrivals_by_day: dict[int, int]
    hands_lost: Estimate
    """Those who fall in battle, and all who go with a lost ship."""
    hands_fallen: Estimate
    collapses: Estimate
    """How often fatigue puts a hand out."""
    meetings: Estimate


def sail_many(
    voyage: Voyage,
    captain: Captain,
    pirate_captain: Captain,
    voyages: int = 10_000,
    *,
    seed: int | None = 0,
    on_progress: Callable[[int], object] = lambda ended: None,
) -> Prospects:
    """Sail a voyage many times. `on_progress` is told how many more sailings have ended."""
    seed, voyages = check_seed(seed), whole_number(voyages, "voyages", 1, limits.VOYAGES)
    size, kept = min(FLEET, FLEET_HANDS // (voyage.ship.sailors + voyage.ship.marines)), []
    for start in range(0, voyages, size):
        seeds = spread_seed(seed, min(size, voyages - start), start)
        fleet = Fleet(voyage, (captain, pirate_captain), seeds)
        while sailing := fleet.under_way:
            fleet.sail()
            fleet.fight()
            on_progress(sailing - fleet.under_way)
        kept.append([fleet.voyages[name].astype(np.int32) for name in _KEPT])
    ends, days, meetings, fallen, collapses = map(np.concatenate, zip(*kept, strict=True))
    arrived, lost = ends == End.ARRIVED, ends >= End.LOST
    by_day = (column.tolist() for column in np.unique(days[arrived], return_counts=True))
    return Prospects(
        voyage=voyage.sheet.name,
        seed=seed,
        voyages=voyages,
        hands=fleet.hands,
        arrival=_chance(arrived),
        ship_lost=_chance(lost),
        ends={end.name.lower(): _chance(ends == end) for end in End if end is not End.NONE},
        days=_mean(days[arrived]) if arrived.any() else None,
        arrivals_by_day=dict(zip(*by_day, strict=True)),
        hands_lost=_mean(np.where(lost, fleet.hands, fallen)),
        hands_fallen=_mean(fallen),
        collapses=_mean(collapses),
        meetings=_mean(meetings),
    )


def _chance(happened: NDArray[np.bool_]) -> Estimate:
    from scipy import stats  # slow to import, and a log does without it

    low, high = stats.binomtest(int(happened.sum()), len(happened)).proportion_ci(method="wilson")
    return Estimate(float(happened.mean()), (float(low), float(high)))


def _mean(counts: NDArray[Any]) -> Estimate:
    from scipy import stats

    mean = float(counts.mean())
    if len(counts) == 1:
        return Estimate(mean, None)
    reach = float(stats.t.ppf(0.975, len(counts) - 1) * counts.std(ddof=1) / np.sqrt(len(counts)))
    return Estimate(mean, (max(0.0, mean - reach), mean + reach))
