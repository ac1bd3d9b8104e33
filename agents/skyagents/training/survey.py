"""A sample of what captains see in a scenario, from which a new network takes its scales."""

from collections.abc import Sequence

import numpy as np

from skyenv import BattleBatch, Captain, Deck, RandomCaptain, Scenario
from skyenv.captain import Observations

BATTLES, STEPS = 64, 300


def survey(scenario: Scenario | Deck, captains: Sequence[Captain], seed: int) -> Observations:
    """Each captain's battles against itself, and against random play for the odd corners."""
    seen = []
    for captain in captains:
        batch = BattleBatch(scenario, BATTLES, seed)
        rows = np.arange(BATTLES)
        for rival in (captain, RandomCaptain()):
            batch.reset()
            for _ in range(STEPS):
                actions = np.empty((BATTLES, 2), np.int64)
                actions[rows, rows % 2] = batch.ask(captain, rows % 2)
                actions[rows, 1 - rows % 2] = batch.ask(rival, 1 - rows % 2)
                seen.append(batch.step(actions)[0][actions > 0][::3])
    return np.concatenate(seen)
