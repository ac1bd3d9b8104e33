"""Turns perfect play over whole orders into the odds of each pick, filed by situation."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from skyagents.solver.graph import Graph, pick_counts
from skyagents.solver.pool import Integers, Reals
from skyagents.solver.questions import Questions, look, questions_of
from skyagents.solver.recognition import Marks, marks_of_observations, marks_of_questions
from skyagents.solver.responses import respond
from skyagents.solver.stages import Stages, is_whole, starts_of
from skyenv.captain import Masks
from skyenv.engine.jit import kernel
from skyenv.terms import ACTION_COUNT

Mixtures = list[tuple[Stages, tuple[Reals, Reals]]]

_TOLERANCE = 1e-6  # above that of HiGHS and of float32


class Playbook(NamedTuple):
    marks: Marks
    """[situation] In ascending order."""
    starts: NDArray[np.int32]
    actions: NDArray[np.int8]
    chances: NDArray[np.float32]

    def knows(self, marks: Marks) -> NDArray[np.bool_]:
        return np.asarray(self.marks.take(self.marks.searchsorted(marks), mode="clip") == marks)

    def odds(self, marks: Marks, masks: Masks) -> NDArray[np.float32]:
        """Even, after a pick that perfect play never makes."""
        odds = np.zeros(masks.shape, np.float32)
        _read(self, self.marks.searchsorted(marks), odds)
        unplanned = ~odds.any(axis=1)
        odds[unplanned] = masks[unplanned] / masks[unplanned].sum(axis=1, keepdims=True)
        return odds


@kernel
def _read(book: Playbook, situations: Integers, odds: NDArray[np.float32]) -> None:
    for row in range(len(situations)):
        for k in range(book.starts[situations[row]], book.starts[situations[row] + 1]):
            odds[row, book.actions[k]] = book.chances[k]


def write_playbook(graph: Graph, mixtures: Mixtures, scores: Reals) -> tuple[Playbook, bool]:
    """Also says whether it is filed by observation, as it is if that loses nothing anywhere."""
    book = _file(mixtures, lambda asked: marks_of_observations(*look(graph.states, asked)))

    def policy(asked: Questions) -> Reals:
        observations, masks = look(graph.states, asked)
        return book.odds(marks_of_observations(observations, masks), masks).astype(np.float64)

    if all(abs(respond(graph, side, policy) - scores).max() < _TOLERANCE for side in range(2)):
        return book, True
    return _file(mixtures, lambda asked: marks_of_questions(graph.states, asked)), False


def _file(mixtures: Mixtures, mark: Callable[[Questions], Marks]) -> Playbook:
    """Like questions pool their picks: the same maneuvers in another order are one situation."""
    marks, flows = [np.empty(0, np.uint64)], [sparse.csr_array((0, ACTION_COUNT))]
    for stages, both in mixtures:
        for side, mixture in enumerate(both):
            starts = starts_of(pick_counts(stages, side))
            for asked in questions_of(stages, side):
                if len(asked.keys):
                    flow = np.zeros((len(asked.keys), ACTION_COUNT))
                    chances = mixture[starts[asked.first] : starts[asked.end]].copy()
                    _trace(stages, asked, chances, np.empty(len(chances), np.int64), flow)
                    marks.append(mark(asked))
                    flows.append(sparse.csr_array(flow))
    situations, rows = np.unique(np.concatenate(marks), return_inverse=True)
    picks = sparse.vstack(flows).tocoo()
    pooled = sparse.csr_array((picks.data, (rows[picks.row], picks.col)), picks.shape)
    pooled = pooled[: len(situations)]
    odds = pooled.data / pooled.sum(axis=1).repeat(np.diff(pooled.indptr))
    starts, actions = pooled.indptr.astype(np.int32), pooled.indices.astype(np.int8)
    return Playbook(situations, starts, actions, odds.astype(np.float32))


@kernel
def _trace(stages: Stages, asked: Questions, chances: Reals, rows: Integers, flow: Reals) -> None:
    """Adds each order's chance to every pick on the way to it, and writes that by question."""
    row = used = 0
    for stage in range(asked.first, asked.end):
        menu = stages.menus[stage, asked.side]
        start, count = (
            stages.pick_starts[menu],
            stages.pick_starts[menu + 1] - stages.pick_starts[menu],
        )
        for pick in range(count):
            rows[pick] = row
            row += not is_whole(stages, start + pick)
        for pick in range(count - 1, 0, -1):
            parent = stages.parents[start + pick]
            chances[used + parent] += chances[used + pick]
            flow[rows[parent], stages.actions[start + pick]] = chances[used + pick]
        used += count
