"""Readies a trained network for battles that it has never met."""

import functools

import numpy as np

from skyagents.captains.graph import Layer
from skyagents.training.survey import survey
from skyenv import load_scenario
from skyenv.captain import Observations

DOUBT = 0.5
STRANGE = 1.5
"""A feature is strange past this many times the largest that the admiral has learned from."""


def loosened(layers: list[Layer], seen: Observations, effort: float) -> list[Layer]:
    """Less sure of its habits, if there is time to test them, and deaf to the trials' marks.

    A strange feature, such as a weapon of 60 dice, is scaled down to a familiar size. It would
    otherwise make the network so sure of some order that it never tried another.
    """
    (weight, bias), *hidden, (order_weight, order_bias), value = layers
    familiar = _largest_familiar()
    largest = np.abs(seen[:, : len(familiar)]).max(axis=0)
    excess = np.where(largest > STRANGE * familiar, largest / familiar, 1)
    weight = (weight / excess).astype(np.float32)
    first = np.pad(weight, [(0, 0), (0, seen.shape[1] - len(familiar))]), bias
    sureness = np.float32(1 - DOUBT * min(1, effort))
    return [first, *hidden, (sureness * order_weight, sureness * order_bias), value]


@functools.cache
def _largest_familiar() -> Observations:
    largest: Observations = np.abs(survey(load_scenario("open-skies"), [], 0)).max(axis=0)
    return largest.clip(min=1)
