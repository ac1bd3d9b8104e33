"""Finds every state that a battle can reach, a moment at a time, and makes the graph of them."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from skyagents.solver.budget import MOST_PART_WORDS, Budget
from skyagents.solver.chance import Chance, Ways
from skyagents.solver.graph import Graph, Layer, Rolls
from skyagents.solver.pool import Integers, new_pool
from skyagents.solver.stages import Stages, lay_out, starts_of
from skyagents.solver.states import PART_MASK, Moment, States, by_moment, new_states, pack, unpack
from skyenv.engine.endings import reward
from skyenv.engine.records import Records
from skyenv.engine.state import Step

_SAMPLE, _SAMPLED_FROM = 500, 10_000

_Onward = Ways | tuple[Stages, Integers]


class _Found(NamedTuple):
    keys: Integers
    onward: _Onward


def explore(opening: Records, on_progress: Callable[[float], object]) -> Graph:
    """`on_progress` is told roughly what share of the work is done."""
    states = new_states(opening, new_pool(PART_MASK, MOST_PART_WORDS))
    first = pack(states)
    explorer = _Explorer(states)
    first_round, rounds = opening[0].first_round, opening[0].round_limit
    for moment in explorer.moments(first):
        played = max(0, moment.round_number - first_round + moment.step / len(Step))
        on_progress(float(played / (rounds - first_round + 1)) ** 3)  # later rounds are larger
        explorer.budget.enter_round(rounds - max(moment.round_number, first_round) + 1)
        explorer.expand(moment)
    return _number(states, first, explorer.found, _distinct(np.concatenate(explorer.endings)))


class _Explorer:
    def __init__(self, states: States) -> None:
        self._states, self.budget = states, Budget(states.parts)
        self._chance = Chance(states, self.budget)
        self._waiting: dict[Moment, list[Integers]] = defaultdict(list)
        self.found: list[_Found] = []
        self.endings: list[Integers] = []

    def moments(self, first: int) -> Iterator[Moment]:
        self._reach(np.array([first]))
        while self._waiting:
            yield min(self._waiting)

    def expand(self, moment: Moment) -> None:
        keys = _distinct(np.concatenate(self._waiting.pop(moment)))
        if moment.step == Step.OVER:
            self.endings.append(keys)
            return
        if len(keys) > _SAMPLED_FROM:
            one_in = len(keys) // _SAMPLE
            with self.budget.trial(one_in):
                self._onward(moment, np.random.default_rng(0).choice(keys, _SAMPLE, replace=False))
        onward = self._onward(moment, keys)
        self._reach(onward.keys if isinstance(onward, Ways) else onward[1])
        self.found.append(_Found(keys, onward))

    def _onward(self, moment: Moment, keys: Integers) -> _Onward:
        if moment.sealed:
            return self._chance.ways(keys)
        self.budget.spend(states=len(keys))
        return lay_out(self._chance, self.budget, moment.step, keys)

    def _reach(self, keys: Integers) -> None:
        for moment, some in by_moment(self._states, _distinct(keys)).items():
            self._waiting[moment].append(some)


def _distinct(keys: Integers) -> Integers:
    """`np.unique`, which hashes and is many times slower at this."""
    keys = np.sort(keys)
    return np.asarray(keys[np.append(True, keys[1:] != keys[:-1])])


def _number(states: States, first: int, found: list[_Found], endings: Integers) -> Graph:
    """Turns keys into nodes. A state that can lead to only one node becomes that node."""
    keys = np.sort(np.concatenate([endings, *(each.keys for each in found)]))
    nodes = np.empty(len(keys), np.int32)
    scores = [(reward(unpack(states, key), 0) + 1) / 2 for key in endings]
    distinct, nodes[np.searchsorted(keys, endings)] = np.unique(scores, return_inverse=True)
    layers: list[Layer] = []
    count = len(distinct)
    while found:
        own, onward = found.pop()
        places = np.searchsorted(keys, own)
        if isinstance(onward, Ways):
            reached = nodes[np.searchsorted(keys, onward.keys)]
            odds = sparse.csr_array((onward.chances, reached, starts_of(onward.counts)))
            odds.sum_duplicates()
            nodes[places] = odds.indices[odds.indptr[:-1]]
            uncertain = np.diff(odds.indptr) > 1
            odds, places = odds[uncertain], places[uncertain]
            if len(places):
                layers.append(
                    Rolls(odds.indptr.astype(np.int32), odds.indices.astype(np.int32), odds.data)
                )
        else:
            stages, cells = onward
            layers.append(stages._replace(cells=nodes[np.searchsorted(keys, cells)]))
        nodes[places] = count + np.arange(len(places))
        count += len(places)
    return Graph(states, distinct, layers, int(nodes[np.searchsorted(keys, first)]))
