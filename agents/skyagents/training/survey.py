"""A sample of what captains see in a scenario, from which a new network takes its scales."""

from collections.abc import Iterable

import numpy as np

from skyagents.captains.doctrines import Doctrine
from skyenv import (
    BattleBatch,
    Captain,
    Deck,
    MemorylessCaptain,
    RandomCaptain,
    Scenario,
    SkyenvError,
)
from skyenv.captain import Observations

STEPS = 300


def survey(scenario: Scenario | Deck, rivals: Iterable[Captain], seed: int) -> Observations:
    """Each rival's battles against itself, and against random play for the odd corners.

    A doctrine stands in for one that may be slow, such as a search.
    """
    quick = (r if isinstance(r, MemorylessCaptain) else Doctrine("boarder") for r in rivals)
    seen = []
    battles = 256 if isinstance(scenario, Deck) else 64  # a deck's rare variants must show too
    for captain in (RandomCaptain(), *quick):
        batch = BattleBatch(scenario, battles, seed)
        rows = np.arange(battles)
        for rival in (captain, RandomCaptain()):
            batch.reset()
            for _ in range(STEPS):
                actions = np.empty((battles, 2), np.int64)
                actions[rows, rows % 2] = batch.ask(captain, rows % 2)
                actions[rows, 1 - rows % 2] = batch.ask(rival, 1 - rows % 2)
                seen.append(batch.step(actions)[0][actions > 0][:: battles // 20])
    if not len(sample := np.concatenate(seen)):
        raise SkyenvError(f"{scenario.name}: neither captain ever has a decision to make")
    return sample
