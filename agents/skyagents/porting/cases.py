"""Conformance cases: real decisions, with all that a port must work out for each."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from skyenv import SCENARIOS, Action, BattleBatch, MemorylessCaptain, load_scenario, random_orders
from skyenv.captain import Masks, Observations, sample
from skyenv.inputs import check_seed, whole_number
from skyenv.sheets.deck import mixed
from skyenv.situation import situation_of

FORMAT = 1
MOST_CASES = 100_000
_BATTLES, _KEPT, _STRAY = 64, 0.05, 0.2


class Decisions(NamedTuple):
    observations: Observations
    masks: Masks
    probabilities: NDArray[np.float32]
    luck: NDArray[np.float64]


def record(captain: MemorylessCaptain, count: int, seed: int) -> Decisions:
    """From all the built-in scenarios. Some random orders lead where the captain would not go."""
    count = whole_number(count, "cases", 1, MOST_CASES)
    deck = mixed("all", [(load_scenario(name), 1) for name in SCENARIOS])
    batch, rng = BattleBatch(deck, _BATTLES, seed=check_seed(seed)), np.random.default_rng(seed)
    observations, masks = batch.reset()
    seen: list[Observations] = []
    legal: list[Masks] = []
    while len(seen) < count:
        kept = (masks[..., Action.WAIT] == 0) & (rng.random((_BATTLES, 2)) < _KEPT)
        seen += list(observations[kept])
        legal += list(masks[kept])
        rows = observations.reshape(2 * _BATTLES, -1), masks.reshape(2 * _BATTLES, -1)
        own = sample(captain.probabilities(*rows), rng.random(2 * _BATTLES)).reshape(-1, 2)
        stray = random_orders(masks, rng.random(own.shape))
        observations, masks, _, _ = batch.step(np.where(rng.random(own.shape) < _STRAY, stray, own))
    observations, masks = np.array(seen[:count]), np.array(legal[:count])
    return Decisions(
        observations, masks, captain.probabilities(observations, masks), rng.random(count)
    )


def as_cases(decisions: Decisions) -> dict[str, Any]:
    return {"kind": "skyenv cases", "format": FORMAT, "cases": list(_cases(decisions))}


def _cases(decisions: Decisions) -> Iterator[dict[str, Any]]:
    orders = sample(decisions.probabilities, decisions.luck)
    for observation, mask, probabilities, luck, order in zip(*decisions, orders, strict=True):
        yield {
            "situation": situation_of(observation),
            "legal": [Action(n).name for n in mask.nonzero()[0]],
            "observation": observation.tolist(),
            "action_mask": mask.tolist(),
            "probabilities": probabilities.tolist(),
            "luck": float(luck),
            "order": Action(order).name,
        }
