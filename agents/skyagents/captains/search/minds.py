"""The two ways to suggest orders and to judge a future: by the doctrines, or by a trained guide."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from skyagents.captains.doctrines import DOCTRINES, Doctrine
from skyagents.captains.doctrines.rehearsal import rehearse
from skyagents.captains.network import NetworkCaptain
from skyenv import MemorylessCaptain, RandomCaptain
from skyenv.captain import Masks, Observations, request
from skyenv.engine import many
from skyenv.engine.features import FEATURE_COUNT
from skyenv.engine.records import Records, blank
from skyenv.engine.table import Table
from skyenv.terms import ACTION_COUNT

Worths = NDArray[np.float64]

_UNSEEN = np.empty((0, 2, FEATURE_COUNT), np.float32), np.empty((0, 2, ACTION_COUNT), np.int8)


class Mind(MemorylessCaptain):
    plans: int
    """How many to weigh."""
    trust: float
    """How far a difference in imagined reward outweighs the mind's own liking for a plan."""

    @abstractmethod
    def worths(self, battles: Records, side: int) -> Worths:
        """The side's reward in each battle, or a guess at it. The battles are used up."""


@dataclass
class Council(Mind):
    """The doctrines suggest, and play each future to its end."""

    plans: int = 6
    trust: float = 30
    doubt: float = 0.15
    """The share of its liking that goes to orders that no doctrine would give."""

    def probabilities(self, observations: Observations, masks: Masks) -> NDArray[np.float32]:
        votes = sum(Doctrine(name).probabilities(observations, masks) for name in DOCTRINES)
        anything = RandomCaptain().probabilities(observations, masks)
        return np.asarray((1 - self.doubt) * votes / len(DOCTRINES) + self.doubt * anything)

    def worths(self, battles: Records, side: int) -> Worths:
        worths = np.empty(len(battles))
        rehearse(battles, blank(Table), side, worths)
        return worths


@dataclass
class Guide(Mind):
    """A network suggests, plays a few stages on for both sides, and says how things then stand."""

    network: NetworkCaptain
    plans: int = 4
    trust: float = 30
    rounds: int = 1

    def probabilities(self, observations: Observations, masks: Masks) -> NDArray[np.float32]:
        return self.network.probabilities(observations, masks)

    def worths(self, battles: Records, side: int) -> Worths:
        worths, slots, table = np.zeros(len(battles)), blank(many.Slot, len(battles)), blank(Table)
        horizon = battles["round_number"][0] + self.rounds
        legal, going = battles["ships"]["orders"]["legal"], np.arange(len(battles))
        standing = []
        while len(going):
            actions = np.zeros((len(going), 2), np.int64)
            rows, sides = map(np.ascontiguousarray, legal[going].nonzero())
            if len(rows):
                actions[rows, sides] = self.network.decide(request(battles, going[rows], sides))
            rewards, done = np.empty((len(going), 2), np.float32), np.empty(len(going), np.bool_)
            many.step(battles, slots, table, going, actions, *_UNSEEN, rewards, done)
            worths[going] = rewards[:, side]
            arrived = ~done & (battles["round_number"][going] >= horizon)
            standing.append(going[arrived])
            going = going[~(done | arrived)]
        if len(judged := np.concatenate(standing)):
            both = np.empty((len(judged), 2, FEATURE_COUNT), np.float32)
            many.look(battles, judged, both)
            values = self.network.values(both.reshape(-1, FEATURE_COUNT)).reshape(-1, 2)
            worths[judged] = (values[:, side] - values[:, 1 - side]) / 2
        return worths
