"""Lists each side's whole orders in the states where captains are asked.

A side's menu is the tree of its picks, whose leaves are whole orders. An order gives a result:
the ship with that order sealed. A stage is a grid with a cell for each pair of results.

Maneuvers have many plans and few outcomes, and touch only the ship that makes them. So each plan
is rolled alone, its results are the ships that it can leave, and no pair of plans is ever run.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from skyagents.solver.budget import MOST_PICKS, Budget, TooLargeError
from skyagents.solver.chance import Chance
from skyagents.solver.pool import Integers, Pool, Reals, contents, enter, new_pool
from skyagents.solver.states import (
    PART_BITS,
    PART_MASK,
    SCENE,
    States,
    by_moment,
    pack,
    part_of,
    unpack,
    with_part,
    withdraw_orders,
)
from skyenv.engine.jit import jit, kernel
from skyenv.engine.orders import give_order
from skyenv.engine.state import Step
from skyenv.terms import ACTION_COUNT

_BATCH = 2_000  # states between looks at the budget
_MENU_WORDS = 10_000_000
_PAIRS_A_RUN = 20  # pairs of orders that take as long to weigh as a step takes to run
_SHIP, _ACTION, _PARENT = range(3)  # a pick is packed like a key


class Stages(NamedTuple):
    """The states of one moment in which orders are asked for."""

    keys: Integers
    menus: NDArray[np.int32]
    """[stage, side]"""
    cell_starts: Integers
    cells: NDArray[np.int32]
    """The node that each pair of results leads to, by side 0's and then side 1's."""
    pick_starts: Integers
    """[menu] Its first pick stands for the stage's start, and each comes after its parent."""
    widths: Integers
    """[menu] How many results it has."""
    parents: Integers
    """[pick] Counted from the start of its menu."""
    actions: Integers
    ships: Integers
    """[pick] The part that is the ship once it is made."""
    result_starts: Integers
    """[pick] Only one that completes an order has results."""
    results: Integers
    chances: Reals


@jit
def is_whole(stages: Stages, pick: int) -> bool:
    return bool(stages.result_starts[pick + 1] > stages.result_starts[pick])


def starts_of(counts: Integers) -> Integers:
    return np.concatenate([[0], np.cumsum(counts)])


def lay_out(chance: Chance, budget: Budget, step: Step, keys: Integers) -> tuple[Stages, Integers]:
    """The stages, with their cells yet to be numbered, and the key of each cell."""
    menus, picks, pick_starts = _menus(chance.states, budget, step, keys)
    ships, actions, parents = (part_of(picks, field) for field in (_SHIP, _ACTION, _PARENT))
    menu_of = np.repeat(np.arange(len(pick_starts) - 1), np.diff(pick_starts))
    whole = np.ones(len(picks), bool)
    whole[(pick_starts[menu_of] + parents)[actions > 0]] = False
    orders = np.flatnonzero(whole)
    sealed, chances, scenes = ships[orders], np.ones(len(orders)), keys
    if step == Step.MANEUVERS:
        idle = _stand_by(chance.states, keys)
        sides = np.isin(menu_of[orders], menus[:, 1])
        plans = np.where(sides, with_part(idle[0], 1, sealed), with_part(idle[0], 0, sealed))
        rows, rolled, chances = _roll_plans(chance, plans)
        orders, sealed = orders[rows], np.where(sides[rows], part_of(rolled, 1), part_of(rolled, 0))
        scenes = chance.ways(idle).keys
    listed, results = np.unique(menu_of[orders] << PART_BITS | sealed, return_inverse=True)
    widths = np.bincount(listed >> PART_BITS)
    firsts, cell_starts = starts_of(widths), starts_of(widths[menus].prod(axis=1))
    pairs = np.bincount(menu_of[whole])[menus].prod(axis=1).sum()
    budget.spend(runs=pairs // _PAIRS_A_RUN, links=cell_starts[-1])
    cells = np.empty(cell_starts[-1], np.int64)
    _pair_results(scenes, menus, firsts, listed & PART_MASK, cells)
    result_starts = starts_of(np.bincount(orders, minlength=len(picks)))
    return Stages(
        keys, menus, cell_starts, np.empty(0, np.int32), pick_starts, widths, parents, actions,
        ships, result_starts, results - firsts[menu_of[orders]], chances,
    ), cells  # fmt: skip


def _menus(
    states: States, budget: Budget, step: Step, keys: Integers
) -> tuple[NDArray[np.int32], Integers, Integers]:
    pool, menus = new_pool(2 * len(keys) + 1, _MENU_WORDS), np.empty((len(keys), 2), np.int32)
    picks = np.empty(MOST_PICKS, np.int64)
    for start in range(0, len(keys), _BATCH):
        batch = slice(start, start + _BATCH)
        made = _list_picks(states, keys[batch], picks, pool, menus[batch])
        if made < 0 or pool.full[0]:
            what = "plans of maneuvers" if step == Step.MANEUVERS else "ways to aim its weapons"
            raise TooLargeError(
                f"a ship has too many {what}. Put more maneuvers and aims in its forbid, "
                "lower its Handling or rules.max_pressing, or mount fewer weapons"
            )
        budget.spend(runs=made)
    return menus, *contents(pool)


@kernel
def _list_picks(
    states: States, keys: Integers, picks: Integers, pool: Pool, menus: NDArray[np.int32]
) -> int:
    """Returns how many picks it has made, or -1 if a menu is too long."""
    made = 0
    for row in range(len(keys)):
        for side in range(2):
            # The first pick has no parent, and that field keeps the two sides' menus apart.
            picks[0] = with_part(part_of(keys[row], side), _PARENT, side)
            count, parent = 1, 0
            while parent < count and not states.parts.full[0]:
                key = with_part(keys[row], side, part_of(picks[parent], _SHIP))
                legal = unpack(states, key).ships[side].orders.legal
                for action in range(ACTION_COUNT):
                    if legal >> action & 1:
                        if count == len(picks):
                            return -1
                        battle = unpack(states, key)
                        give_order(battle, battle.ships[side], action)
                        pick = with_part(part_of(pack(states), side), _ACTION, action)
                        picks[count] = with_part(pick, _PARENT, parent)
                        count += 1
                parent += 1
            menus[row, side] = enter(pool, picks, count)
            made += count
    return made


def _stand_by(states: States, keys: Integers) -> Integers:
    """The same states with no maneuver planned by either side."""
    idle = keys.copy()
    _seal_nothing(states, idle)
    return idle


@kernel
def _seal_nothing(states: States, keys: Integers) -> None:
    for row in range(len(keys)):
        battle = unpack(states, keys[row])
        withdraw_orders(battle.ships[0])
        withdraw_orders(battle.ships[1])
        keys[row] = pack(states)


def _roll_plans(chance: Chance, plans: Integers) -> tuple[Integers, Integers, Reals]:
    """Each way that these states' maneuvers can end: the plan's row, the key and the chance."""
    keys, columns = np.unique(plans, return_inverse=True)
    odds = sparse.csr_array((np.ones(len(plans)), columns, np.arange(len(plans) + 1)))
    ended = []
    while len(keys):
        ways = chance.ways(keys)
        keys, columns = np.unique(ways.keys, return_inverse=True)
        odds = odds @ sparse.csr_array((ways.chances, columns, starts_of(ways.counts)))
        going = np.zeros(len(keys), bool)
        for moment, some in by_moment(chance.states, keys).items():
            going[np.searchsorted(keys, some)] = moment.step == Step.MANEUVERS
        over = odds[:, ~going].tocoo()
        ended.append((over.row, keys[~going][over.col], over.data))
        odds, keys = odds[:, going], keys[going]
    rows, rolled, chances = map(np.concatenate, zip(*ended, strict=True))
    in_order = np.argsort(rows, kind="stable")
    return rows[in_order], rolled[in_order], chances[in_order]


@kernel
def _pair_results(
    scenes: Integers, menus: NDArray[np.int32], firsts: Integers, ships: Integers, cells: Integers
) -> None:
    cell = 0
    for stage in range(len(scenes)):
        scene = with_part(0, SCENE, part_of(scenes[stage], SCENE))
        for first in ships[firsts[menus[stage, 0]] : firsts[menus[stage, 0] + 1]]:
            for second in ships[firsts[menus[stage, 1]] : firsts[menus[stage, 1] + 1]]:
                cells[cell] = with_part(with_part(scene, 0, first), 1, second)
                cell += 1
