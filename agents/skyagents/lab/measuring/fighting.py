"""Plays many pairings side by side, since a network is quick only on many decisions at once."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto

import numpy as np
from numpy.typing import NDArray

from skyagents.arena.games import BATCH, Integers
from skyagents.lab.measuring.adapting import Adapted
from skyagents.lab.measuring.trials import Trials
from skyagents.training.policy import CaptainPolicy
from skyenv import BattleBatch, Captain, Ending, Request
from skyenv.captain import Actions, consult_each
from skyenv.engine.seeds import Seeds
from skyenv.playout import play_out
from skyenv.terms import ACTION_COUNT

ADAPTED = 0
"""The number of the adapted captain. Any others follow."""

OnStep = Callable[[Integers, Actions, Integers, Integers], object]
"""Is told the slots still fighting, their orders, and the range and round of those orders."""


class Finish(IntEnum):
    """The endings, with those split that have two causes."""

    ESCAPE = 0
    LIMIT = auto()
    CAPTURE = auto()
    STRIKE_TO_BOARDERS = auto()
    STRIKE_WITHOUT_SAILS = auto()
    WRECK_BY_RAM = auto()
    OTHER_WRECK = auto()
    OBJECTIVE = auto()


@dataclass(frozen=True)
class Fought:
    """A row for each game."""

    scores: NDArray[np.float64]
    """Side 0's."""
    winners: Integers
    finishes: Integers
    rounds: Integers
    orders: Integers
    """[games, side, action]: how often each was given."""


@dataclass(frozen=True)
class Field:
    trials: Trials
    policy: CaptainPolicy
    others: Sequence[Captain] = ()

    def fight(
        self, trial_of: Integers, captain_of: Integers, seeds: Seeds, on_step: OnStep | None = None
    ) -> Fought:
        """Each side is under the ban of its own trial. Both arrays are [games, side]."""
        size, sides = len(seeds), np.arange(2)
        batch = BattleBatch(self.trials.scenarios[0], size, autoreset=False)
        self.trials.set_scenarios(batch, trial_of[:, 0])
        batch.forbid(self.trials.forbidden[trial_of, sides])
        batch.reset(seeds)
        crew = _Crew([Adapted(self.trials, self.policy, trial_of), *self.others], captain_of)
        scores, orders = np.zeros(size), np.zeros((size, 2, ACTION_COUNT), np.int64)
        ranges, rounds = batch.records["range"].copy(), _rounds_of(batch)
        for slots, actions, rewards, _ in play_out(batch, (crew, crew), np.zeros(size, np.int64)):
            scores[slots] = (rewards[:, 0] + 1) / 2
            orders[slots[:, None], sides, actions] += 1
            if on_step:
                on_step(slots, actions, ranges[slots], rounds[slots])
                ranges, rounds = batch.records["range"].copy(), _rounds_of(batch)
        return Fought(scores, batch.winners, _finishes(batch), _rounds_of(batch), orders)


def batches(counts: Integers) -> Iterator[tuple[Integers, Integers]]:
    """Given the games of each pairing: for a batch of games, each one's pairing and number."""
    starts = np.cumsum(counts) - counts
    for first in range(0, counts.sum(), BATCH):
        games = np.arange(first, min(first + BATCH, counts.sum()))
        pairings = starts.searchsorted(games, "right") - 1
        yield pairings, games - starts[pairings]


@dataclass(frozen=True)
class _Crew:
    captains: Sequence[Captain]
    captain_of: Integers

    def decide(self, request: Request) -> Actions:
        return consult_each(self.captains, self.captain_of[request.slots, request.sides], request)


def _rounds_of(batch: BattleBatch) -> Integers:
    rounds: Integers = batch.records["round_number"] - batch.records["first_round"] + 1
    return rounds


def _finishes(batch: BattleBatch) -> Integers:
    endings = batch.endings
    struck, wrecked = endings == Ending.STRIKE, endings == Ending.WRECK
    causes = {
        Finish.STRIKE_TO_BOARDERS: struck & batch.records["ships"]["foothold"].any(axis=1),
        Finish.STRIKE_WITHOUT_SAILS: struck,
        Finish.WRECK_BY_RAM: wrecked & batch.tallies["rams"].any(axis=1),
        Finish.OTHER_WRECK: wrecked,
    }
    causes |= {each: endings == Ending[each.name] for each in Finish if each not in causes}
    return np.select(list(causes.values()), list(causes))
