"""A sample of what captains see in a scenario, from which a new network takes its scales."""

from collections.abc import Sequence

import numpy as np

from skyenv import BattleBatch, Captain, Deck, RandomCaptain, Scenario
from skyenv.captain import Observations

STEPS = 300


def survey(scenario: Scenario | Deck, captains: Sequence[Captain], seed: int) -> Observations:
    """Each captain's battles against itself, and against random play for the odd corners."""
    seen = []
    battles = 256 if isinstance(scenario, Deck) else 64  # a deck's rare variants must show too
    for captain in captains:
        batch = BattleBatch(scenario, battles, seed)
        rows = np.arange(battles)
        for rival in (captain, RandomCaptain()):
            batch.reset()
            for _ in range(STEPS):
                actions = np.empty((battles, 2), np.int64)
                actions[rows, rows % 2] = batch.ask(captain, rows % 2)
                actions[rows, 1 - rows % 2] = batch.ask(rival, 1 - rows % 2)
                seen.append(batch.step(actions)[0][actions > 0][:: battles // 20])
    return np.concatenate(seen)
