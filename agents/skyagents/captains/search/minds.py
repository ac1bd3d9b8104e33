"""The two ways to suggest orders and to judge a future: by the doctrines, or by a trained guide."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from skyagents.captains.doctrines.doctrine import orders_of
from skyagents.captains.doctrines.rehearsal import rehearse
from skyagents.captains.doctrines.tempers import NUMBERS
from skyagents.captains.network import NetworkCaptain
from skyagents.captains.search import guessing
from skyenv import MemorylessCaptain, RandomCaptain
from skyenv.captain import Masks, Observations, consult, request
from skyenv.engine import many
from skyenv.engine.features import FEATURE_COUNT
from skyenv.engine.records import Records, blank
from skyenv.engine.table import Table
from skyenv.terms import ACTION_COUNT, Role

Worths = NDArray[np.float64]

_UNSEEN = np.empty((0, 2, FEATURE_COUNT), np.float32), np.empty((0, 2, ACTION_COUNT), np.int8)
_UNPILOTED = np.empty((0, 2, ACTION_COUNT), np.int32)
_CHAIRS = ("wrecker", "brawler", "boarder", "gunner")
# The enemy's doctrine in each future, in turn. Half are the most dangerous one.
_FOES = [NUMBERS[name] for name in ("rammer", "boarder", "rammer", "gunner", "rammer", "runner")]


class Mind(MemorylessCaptain):
    plans: ClassVar[int]
    """How many to weigh."""
    trust: ClassVar[float]
    """How far a difference in imagined reward outweighs the mind's own liking for a plan."""
    sure: ClassVar[float]
    """With this much of its liking, a plan is taken unsearched."""

    @staticmethod
    @abstractmethod
    def simulations(view: Records) -> int:
        """The default effort."""

    @abstractmethod
    def worths(self, battles: Records, side: int, each: int) -> Worths:
        """The side's reward in `each` futures of each plan, or a guess. They are used up."""


@dataclass(frozen=True)
class Council(Mind):
    """The doctrines suggest, and the one in the `chair` plays each future to its end."""

    chair: str

    plans, trust, sure = 16, 0.15, 1.0
    voices: ClassVar = 0.88, 0.08, 0.04
    """The chair's share in its liking, all the chairs', and every legal order's."""

    @staticmethod
    def simulations(view: Records) -> int:
        """Fewer where more weapons make each future slower, so that the time stays about even."""
        return 22_000 // (4 + max(6, int(view["ships"]["weapon_count"].sum())))

    @classmethod
    def convene(cls, view: Records, side: int, rng: np.random.Generator, effort: float) -> Self:
        """Whoever fares best from here takes the chair. A near tie goes by the ship's role."""
        each = math.ceil(effort / 32)
        futures = guessing.futures(view, side, [()] * len(_CHAIRS), each, rng)
        worths = _rehearse(futures, side, _CHAIRS, each).reshape(-1, each).mean(axis=1)
        usual = "wrecker" if view[0].ships[side].role == Role.HUNTER else "brawler"
        worths[_CHAIRS.index(usual)] += 1 / math.sqrt(each)
        return cls(_CHAIRS[worths.argmax()])

    def probabilities(self, observations: Observations, masks: Masks) -> NDArray[np.float32]:
        votes = np.eye(ACTION_COUNT)[[orders_of(name, observations, masks) for name in _CHAIRS]]
        anything = RandomCaptain().probabilities(observations, masks)
        likings = [votes[_CHAIRS.index(self.chair)], votes.mean(axis=0), anything]
        return np.tensordot(self.voices, likings, 1)

    def worths(self, battles: Records, side: int, each: int) -> Worths:
        return _rehearse(battles, side, [self.chair] * (len(battles) // each), each)


def _rehearse(battles: Records, side: int, chairs: Sequence[str], each: int) -> Worths:
    doctrines = np.empty((len(battles), 2), np.int64)
    doctrines[:, side] = np.repeat([NUMBERS[name] for name in chairs], each)
    doctrines[:, 1 - side] = np.tile(np.resize(_FOES, each), len(chairs))
    return rehearse(battles, doctrines, side)


@dataclass(frozen=True)
class Guide(Mind):
    """A network suggests, plays out the round for both sides, and says how things then stand."""

    network: NetworkCaptain

    plans, trust, sure = 4, 0.45, 0.99
    rounds: ClassVar = 1

    @staticmethod
    def simulations(view: Records) -> int:
        return 800

    def probabilities(self, observations: Observations, masks: Masks) -> NDArray[np.float32]:
        return self.network.probabilities(observations, masks)

    def worths(self, battles: Records, side: int, each: int) -> Worths:
        worths, slots, table = np.zeros(len(battles)), blank(many.Slot, len(battles)), blank(Table)
        horizon = battles["round_number"][0] + self.rounds
        legal, going = battles["ships"]["orders"]["legal"], np.arange(len(battles))
        standing = []
        while len(going):
            actions = np.zeros((len(going), 2), np.int64)
            rows, sides = map(np.ascontiguousarray, legal[going].nonzero())
            if len(rows):
                actions[rows, sides] = consult(self.network, request(battles, going[rows], sides))
            rewards, done = np.empty((len(going), 2), np.float32), np.empty(len(going), np.bool_)
            many.step(
                len(going),
                battles,
                slots,
                table,
                going,
                actions,
                _UNPILOTED,
                rewards,
                done,
                *_UNSEEN,
            )
            worths[going] = rewards[:, side]
            arrived = ~done & (battles["round_number"][going] >= horizon)
            standing.append(going[arrived])
            going = going[~(done | arrived)]
        if len(judged := np.concatenate(standing)):
            both = np.empty((len(judged), 2, FEATURE_COUNT), np.float32)
            many.look(len(judged), battles, judged, both)
            values = self.network.values(both.reshape(-1, FEATURE_COUNT)).reshape(-1, 2)
            worths[judged] = (values[:, side] - values[:, 1 - side]) / 2
        return worths
