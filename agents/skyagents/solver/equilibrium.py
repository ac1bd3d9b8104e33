"""Backward induction: each stage is a matrix game over whole orders."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from skyagents.matrix_games import Equilibrium, equilibria
from skyagents.solver.graph import Graph, pick_counts
from skyagents.solver.pool import Integers, Reals
from skyagents.solver.stages import Stages, is_whole, starts_of
from skyenv.engine.jit import jit, kernel

_ROUNDING = 1e-13
_NO_GAP = 1e-10  # between what the two sides can make sure of; well above any rounding
_GAMES = 200  # in one linear program
_ROOM = 1 << 20  # for the payoffs of the games that wait for one
_UNSETTLED = -1.0


class Play(NamedTuple):
    """Perfect play in the stages of one layer."""

    scores: Reals
    mixtures: tuple[Reals, Reals]
    """[side] The chance of each whole order, by stage and then by its pick in the menu."""
    shapes: Integers
    """[stage, side] Of the game that needed mixing; 0 where there is a saddle point."""


class _Desk(NamedTuple):
    orders: Integers
    """[side] The picks, counted within the menu, that complete the orders still in question."""
    counts: Integers
    by_result: Reals
    payoffs: Reals
    """[side] To that side, by its own pick and then the enemy's."""
    games: Reals


def perfect_play(
    graph: Graph,
    forbidden: tuple[int, int] = (0, 0),
    on_layer: Callable[[Stages, Play], object] = lambda stages, play: None,
) -> Reals:
    """Side 0's score from each node. `forbidden` has a bit for each pick that a side gives up."""

    def worth(stages: Stages, scores: Reals) -> Reals:
        play = _solve_stages(stages, scores, np.array(forbidden))
        on_layer(stages, play)
        return play.scores

    return graph.back_up(worth)


def _solve_stages(stages: Stages, scores: Reals, forbidden: Integers) -> Play:
    count, most = len(stages.keys), np.diff(stages.pick_starts).max()
    starts = np.stack([starts_of(pick_counts(stages, side)) for side in range(2)])
    mixtures = np.zeros(starts[0, -1]), np.zeros(starts[1, -1])
    play = Play(np.empty(count), mixtures, np.zeros((count, 2), np.int64))
    desk = _Desk(
        np.empty((2, most), np.int64), np.empty(2, np.int64), np.empty(stages.widths.max()),
        np.empty((2, most, most)), np.empty(_ROOM + most * most),
    )  # fmt: skip
    done = 0
    while done < count:
        first, done = done, _find_saddles(stages, scores, forbidden, starts, done, desk, play)
        if len(waiting := first + np.flatnonzero(play.shapes[first:done, 0])):
            play.scores[waiting], *mixed = _mix(desk.games, play.shapes[waiting])
            for side, mixture in enumerate(mixtures):
                chances = mixture[starts[side, first] : starts[side, done]]
                chances[chances == _UNSETTLED] = mixed[side]
    return play


def _mix(payoffs: Reals, shapes: Integers) -> tuple[Reals, Reals, Reals]:
    """The games' values, and each side's mixtures end to end."""
    starts = starts_of(sizes := shapes.prod(axis=1))
    payoffs = payoffs[: starts[-1]]
    # Scaled to fill 0 to 1, since HiGHS's tolerances would swallow a game of small stakes.
    lows = np.minimum.reduceat(payoffs, starts[:-1])
    spans = np.maximum.reduceat(payoffs, starts[:-1]) - lows
    scaled = ((payoffs - lows.repeat(sizes)) / spans.repeat(sizes)).round(12)
    bounds = zip(shapes[:, 0].tolist(), starts.tolist(), starts[1:].tolist(), strict=False)
    games = [(rows, scaled[start:end].tobytes()) for rows, start, end in bounds]
    distinct = list(dict.fromkeys(games))  # many states differ in nothing that counts
    solved: dict[tuple[int, bytes], Equilibrium] = {}
    for start in range(0, len(distinct), _GAMES):
        some = distinct[start : start + _GAMES]
        matrices = [np.frombuffer(game).reshape(rows, -1) for rows, game in some]
        solved.update(zip(some, equilibria(matrices), strict=True))
    values, rows, columns = zip(*map(solved.__getitem__, games), strict=True)
    return lows + spans * values, np.concatenate(rows), np.concatenate(columns)


@kernel
def _find_saddles(
    stages: Stages,
    scores: Reals,
    forbidden: Integers,
    starts: Integers,
    first: int,
    desk: _Desk,
    play: Play,
) -> int:
    """Settle the stages from `first` that need no mixing, and set out the others' games.

    Returns the stage at which the desk filled up.
    """
    used = 0
    for stage in range(first, len(stages.keys)):
        if used > _ROOM:
            return stage
        for side in range(2):
            _list_orders(stages, stages.menus[stage, side], forbidden[side], side, desk)
        _weigh_orders(stages, stage, scores, desk)
        row, floor = _safest_order(desk, 0)
        column, ceiling = _safest_order(desk, 1)
        if floor + ceiling >= -_NO_GAP:
            play.scores[stage] = floor
            play.mixtures[0][starts[0, stage] + row] = 1
            play.mixtures[1][starts[1, stage] + column] = 1
            continue
        while _drop_dominated(desk, 0) + _drop_dominated(desk, 1):
            pass
        for side in range(2):
            play.shapes[stage, side] = desk.counts[side]
            for order in desk.orders[side, : desk.counts[side]]:
                play.mixtures[side][starts[side, stage] + order] = _UNSETTLED
        for row in desk.orders[0, : desk.counts[0]]:
            for column in desk.orders[1, : desk.counts[1]]:
                desk.games[used] = desk.payoffs[0, row, column]
                used += 1
    return len(stages.keys)


@jit
def _list_orders(stages: Stages, menu: int, forbidden: int, side: int, desk: _Desk) -> None:
    start, count = stages.pick_starts[menu], 0
    for order in range(stages.pick_starts[menu + 1] - start):
        if is_whole(stages, start + order):
            pick = order
            while pick > 0 and not forbidden >> stages.actions[start + pick] & 1:
                pick = stages.parents[start + pick]
            if pick == 0:
                desk.orders[side, count] = order
                count += 1
    desk.counts[side] = count


@jit
def _weigh_orders(stages: Stages, stage: int, scores: Reals, desk: _Desk) -> None:
    first, second = stages.menus[stage, 0], stages.menus[stage, 1]
    width, cells = stages.widths[second], stages.cells[stages.cell_starts[stage] :]
    for row in desk.orders[0, : desk.counts[0]]:
        pick = stages.pick_starts[first] + row
        for result in range(width):
            desk.by_result[result] = 0
        for k in range(stages.result_starts[pick], stages.result_starts[pick + 1]):
            for result in range(width):
                node = cells[stages.results[k] * width + result]
                desk.by_result[result] += stages.chances[k] * scores[node]
        for column in desk.orders[1, : desk.counts[1]]:
            score = expected(stages, stages.pick_starts[second] + column, desk.by_result)
            desk.payoffs[0, row, column], desk.payoffs[1, column, row] = score, -score


@jit
def expected(stages: Stages, pick: int, by_result: Reals) -> float:
    """The worth of a whole order, given that of each of its side's results."""
    worth = 0.0
    for k in range(stages.result_starts[pick], stages.result_starts[pick + 1]):
        worth += stages.chances[k] * by_result[stages.results[k]]
    return worth


@jit
def _safest_order(desk: _Desk, side: int) -> tuple[int, float]:
    """The order with the best worst case, and that. Ties go to what gains most from mistakes."""
    safest, floor, best_sum = 0, -np.inf, -np.inf
    for order in desk.orders[side, : desk.counts[side]]:
        worst, total = np.inf, 0.0
        for reply in desk.orders[1 - side, : desk.counts[1 - side]]:
            worst = min(worst, desk.payoffs[side, order, reply])
            total += desk.payoffs[side, order, reply]
        if worst > floor + _ROUNDING or (
            worst >= floor - _ROUNDING and total > best_sum + _ROUNDING
        ):
            safest, floor, best_sum = order, max(floor, worst), total
    return safest, floor


@jit
def _drop_dominated(desk: _Desk, side: int) -> int:
    """Drop each order that another does as well as against every reply, and count them."""
    orders, before = desk.orders[side], desk.counts[side]
    for k in range(before - 1, -1, -1):
        for other in range(desk.counts[side]):
            if other != k and _does_as_well(desk, side, orders[other], orders[k]):
                desk.counts[side] -= 1
                for later in range(k, desk.counts[side]):
                    orders[later] = orders[later + 1]
                break
    return int(before - desk.counts[side])


@jit
def _does_as_well(desk: _Desk, side: int, order: int, other: int) -> bool:
    for reply in desk.orders[1 - side, : desk.counts[1 - side]]:
        if desk.payoffs[side, order, reply] < desk.payoffs[side, other, reply] - _ROUNDING:
            return False
    return True
