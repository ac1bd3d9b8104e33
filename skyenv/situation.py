"""Observations and masks as other programs name them: quantities by feature, and orders."""

from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from skyenv.captain import Masks, Observations
from skyenv.engine.features import FEATURES, SCALES
from skyenv.render.orders import ORDERS_OF
from skyenv.terms import ACTION_COUNT, Action, Stage

QUESTIONS = {
    "asked_stance": ORDERS_OF[Stage.STANCE],
    "asked_range": ORDERS_OF[Stage.RANGE],
    "asked_maneuver": ORDERS_OF[Stage.MANEUVERS],
    "asked_boarding": ORDERS_OF[Stage.BOARDING],
    "asked_target": ORDERS_OF[Stage.TARGETS],
}
"""Each stage's flag, and the orders that can answer it."""

_NAMES = [feature.name for feature in FEATURES]


def situation_of(observation: Observations) -> dict[str, int]:
    return dict(zip(_NAMES, (observation * SCALES).astype(np.int64).tolist(), strict=True))


def observation_of(situation: Mapping[str, int]) -> Observations:
    return np.array([situation[name] for name in _NAMES], np.float32) / SCALES


def mask_of(legal: Iterable[Action]) -> Masks:
    mask = np.zeros(ACTION_COUNT, np.int8)
    mask[list(legal)] = 1
    return mask


def by_order(probabilities: NDArray[np.float32], mask: Masks) -> dict[str, float]:
    """The chance of each legal order, by its name."""
    return {Action(n).name: float(probabilities[n]) for n in mask.nonzero()[0].tolist()}
