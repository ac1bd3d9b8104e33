"""The opponents that a learner meets: more often those that it loses to."""

from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import NDArray

from skyagents.training.recipe import PAST, SELF, Recipe
from skyenv import Captain, RandomCaptain, Request
from skyenv.captain import Actions, consult_each

PAST_SELVES = 8
MEMORY = 2000  # battles, over which a score against one opponent fades
LEAST_LOSS = 0.1  # so that a beaten opponent is still met, and not forgotten


class League:
    """A captain made of many. One is drawn for each battle, and keeps it to the end."""

    def __init__(self, recipe: Recipe, rivals: Mapping[str, Captain], seed: int) -> None:
        self.names = [SELF, *rivals, *(f"{PAST}_{n}" for n in range(PAST_SELVES))]
        self.scores = np.full(len(self.names), 0.5)
        """The learner's, against each."""
        self.past_steps = [0] * PAST_SELVES
        """When each past self was saved; 0 for a place that is yet to be filled."""
        self._recipe = recipe
        self._captains: list[Captain] = [RandomCaptain(), *rivals.values()]
        self._captains += [RandomCaptain()] * PAST_SELVES
        self._of_slot = np.zeros(recipe.ppo.battles, np.int64)
        self._rng = np.random.default_rng(seed)
        self.chances = self._weigh()

    def renew(self, snapshot: Callable[[], Captain]) -> None:
        """Between updates: take in the network as it stands, and weigh the opponents afresh."""
        if self._recipe.seat is not None:  # otherwise the learner gives both ships' orders itself
            self._captains[0] = snapshot()
        self.chances = self._weigh()

    def enlist(self, steps: int, past_self: Captain, place: int | None = None) -> None:
        """Put a past self in its place, or else in that of the one that is now beaten most."""
        scores = self.scores[-PAST_SELVES:]
        if place is None:
            place = self.past_steps.index(0) if 0 in self.past_steps else int(scores.argmax())
            scores[place] = 0.5
        self.past_steps[place] = steps
        self._captains[place - PAST_SELVES] = past_self

    def record(self, slots: NDArray[np.int64], rewards: NDArray[np.float32]) -> None:
        """Take in the learner's rewards from battles that have ended."""
        met = self._of_slot[slots]
        surprises = (rewards + 1) / 2 - self.scores[met]
        battles = np.bincount(met, minlength=len(self.names))
        self.scores += np.bincount(met, surprises, len(self.names)) / (MEMORY + battles)

    def draw(self, slots: NDArray[np.int64]) -> NDArray[np.bool_]:
        """Draw the opponents of new battles, and say where the learner meets itself."""
        self._of_slot[slots] = self._rng.choice(len(self.names), len(slots), p=self.chances)
        return np.equal(self._of_slot[slots], self.names.index(SELF))

    def decide(self, request: Request) -> Actions:
        return consult_each(self._captains, self._of_slot[request.slots], request)

    def _weigh(self) -> NDArray[np.float64]:
        given, filled = self._recipe.opponents, np.array(self.past_steps) > 0
        shares = np.array([given.get(name, 0.0) for name in self.names])
        if filled.any():
            shares[-PAST_SELVES:] = given.get(PAST, 0) * filled / filled.sum()
        else:
            shares[0] += given.get(PAST, 0)
        weights = (
            shares / shares.max() * np.maximum(1 - self.scores, LEAST_LOSS) ** self._recipe.focus
        )
        return np.asarray(weights / weights.sum())
