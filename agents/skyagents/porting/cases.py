"""Conformance cases: real decisions, with all that a port must work out for each."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from skyenv import (
    SCENARIOS,
    Action,
    BattleBatch,
    MemorylessCaptain,
    Scenario,
    load_scenario,
    random_orders,
)
from skyenv.captain import Masks, Observations, sample
from skyenv.inputs import check_seed, whole_number
from skyenv.sheets.deck import mixed
from skyenv.situation import situation_of

FORMAT = 1
MOST_CASES = 20_000
_BATTLES, _KEPT, _STRAY = 64, 0.05, 0.2
_CLEARANCE = 1e-3  # so that no sound port draws another order for its rounding

# Starts that set the features which the built-in scenarios seldom or never do.
_GALLEY, _HUNTED = {"ship": "galley"}, {"ship": "galley", "role": "quarry"}
_RARITIES = (
    {"sides": [_GALLEY, _HUNTED], "objective": {"range": 1, "engaged": True}},
    {
        "sides": [
            _GALLEY | {"condition": {"foothold": True, "rolled": True}},
            _HUNTED | {"condition": {"shaken": True}},
        ],
        "engaged": True,
        "first_stage": "attack",
    },
    {"sides": [_GALLEY, _HUNTED | {"condition": {"sinking": 3, "damage": 100}}], "setting": "sea"},
)


class Decisions(NamedTuple):
    observations: Observations
    masks: Masks
    probabilities: NDArray[np.float32]
    luck: NDArray[np.float64]


def record(captain: MemorylessCaptain, count: int, seed: int) -> Decisions:
    """From the built-in scenarios. Some random orders lead where the captain would not go."""
    count = whole_number(count, "cases", 1, MOST_CASES)
    names = [name for name in SCENARIOS if name != "skirmish"]  # no feature shows what it forbids
    scenarios = [*map(load_scenario, names), *map(Scenario.model_validate, _RARITIES)]
    deck = mixed("all", [(scenario, 1) for scenario in scenarios])
    batch, rng = BattleBatch(deck, _BATTLES, seed=check_seed(seed)), np.random.default_rng(seed)
    observations, masks = batch.reset()
    seen: list[Observations] = []
    legal: list[Masks] = []
    unseen = np.ones(observations.shape[-1], np.bool_)  # features that no case has yet set
    while len(seen) < count:
        novel = observations[..., unseen].any(axis=-1)
        kept = (masks[..., Action.WAIT] == 0) & (novel | (rng.random(novel.shape) < _KEPT))
        unseen &= ~observations[kept].any(axis=0)
        seen += list(observations[kept])
        legal += list(masks[kept])
        rows = observations.reshape(2 * _BATTLES, -1), masks.reshape(2 * _BATTLES, -1)
        own = sample(captain.probabilities(*rows), rng.random(2 * _BATTLES)).reshape(-1, 2)
        stray = random_orders(masks, rng.random(own.shape))
        observations, masks, _, _ = batch.step(np.where(rng.random(own.shape) < _STRAY, stray, own))
    observations, masks = np.array(seen[:count]), np.array(legal[:count])
    probabilities, luck = captain.probabilities(observations, masks), rng.random(count)
    edges = probabilities.cumsum(axis=1)
    while (close := np.abs(edges - luck[:, None]).min(axis=1) < _CLEARANCE).any():
        luck[close] = rng.random(close.sum())
    return Decisions(observations, masks, probabilities, luck)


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
