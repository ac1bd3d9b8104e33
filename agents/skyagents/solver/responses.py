"""The best that can be done against a captain whose odds are known."""

from collections.abc import Callable

import numpy as np

from skyagents.solver.equilibrium import expected
from skyagents.solver.graph import Graph
from skyagents.solver.pool import Integers, Reals
from skyagents.solver.questions import Questions, questions_of
from skyagents.solver.stages import Stages, is_whole
from skyenv.engine.jit import jit, kernel

Policy = Callable[[Questions], Reals]
"""Gives [question, action] chances."""


def respond(graph: Graph, side: int, policy: Policy) -> Reals:
    """Side 0's score from each node, when `side` follows the policy and the other knows it."""

    def worth(stages: Stages, scores: Reals) -> Reals:
        best = np.empty(len(stages.keys))
        most = max(np.diff(stages.pick_starts).max(), stages.widths.max())
        sums, rows = np.empty((3, most)), np.empty(most, np.int64)
        for asked in questions_of(stages, side):
            chances = policy(asked) if len(asked.keys) else np.empty((0, 0))
            _respond(stages, scores, asked, chances, sums, rows, best)
        return best

    return graph.back_up(worth)


@kernel
def _respond(
    stages: Stages,
    scores: Reals,
    asked: Questions,
    chances: Reals,
    sums: Reals,
    rows: Integers,
    best: Reals,
) -> None:
    side, row = asked.side, 0
    reached, odds, by_result = sums[0], sums[1], sums[2]
    for stage in range(asked.first, asked.end):
        known, free = stages.menus[stage, side], stages.menus[stage, 1 - side]
        row = _follow(stages, known, chances, row, rows, reached, odds)
        cells, width = stages.cells[stages.cell_starts[stage] :], stages.widths[free]
        for own in range(width):
            by_result[own] = 0
            for other in range(stages.widths[known]):
                cell = own * stages.widths[known] + other if side else other * width + own
                by_result[own] += odds[other] * scores[cells[cell]]
        sign, most = (1 if side else -1), -np.inf
        for pick in range(stages.pick_starts[free], stages.pick_starts[free + 1]):
            if is_whole(stages, pick):
                most = max(most, sign * expected(stages, pick, by_result))
        best[stage] = sign * most


@jit
def _follow(
    stages: Stages, menu: int, chances: Reals, row: int, rows: Integers, reached: Reals, odds: Reals
) -> int:
    """Find the odds of each result, from the chances that begin at `row`. Returns the next row."""
    start = stages.pick_starts[menu]
    for result in range(stages.widths[menu]):
        odds[result] = 0
    reached[0] = 1
    for pick in range(start, stages.pick_starts[menu + 1]):
        if pick > start:
            parent = stages.parents[pick]
            reached[pick - start] = reached[parent] * chances[rows[parent], stages.actions[pick]]
        for k in range(stages.result_starts[pick], stages.result_starts[pick + 1]):
            odds[stages.results[k]] += reached[pick - start] * stages.chances[k]
        rows[pick - start] = row
        row += not is_whole(stages, pick)
    return row
