"""The opponents that a learner meets: a share of the battles for each."""

from collections.abc import Mapping

import numpy as np

from skyenv import Captain, Request
from skyenv.captain import Actions, consult


class Opponents:
    """A captain made of several. Each keeps its own slots, so no battle changes hands."""

    def __init__(self, captains: Mapping[str, Captain], shares: Mapping[str, float], size: int):
        self.captains = dict(captains)
        """By name. One may be replaced at any time."""
        self._names = list(shares)
        bounds = np.cumsum(list(shares.values())) / sum(shares.values())
        self._of_slot = bounds.searchsorted((np.arange(size) + 0.5) / size)

    def decide(self, request: Request) -> Actions:
        actions = np.empty(len(request), np.int64)
        owners = self._of_slot[request.slots]
        for owner, name in enumerate(self._names):
            if len(rows := (owners == owner).nonzero()[0]):
                actions[rows] = consult(self.captains[name], request.select(rows))
        return actions
