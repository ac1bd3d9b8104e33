"""Plays imagined battles to their ends, with doctrines on both sides."""

import numpy as np
from numpy.typing import NDArray

from skyagents.captains.doctrines.doctrine import by_doctrine
from skyenv.engine.endings import reward
from skyenv.engine.orders import give_order
from skyenv.engine.records import Records, blank
from skyenv.engine.round import can_resolve, resolve_step
from skyenv.engine.rows import row_kernel
from skyenv.engine.state import Step
from skyenv.engine.streams import branch
from skyenv.engine.table import Table

_MOST_PARTS = 4096  # of one step, such as its grapnels
_TABLE = blank(Table)


def rehearse(battles: Records, doctrines: NDArray[np.int64], side: int) -> NDArray[np.float64]:
    """The side's reward in each battle. `doctrines` is [battles, side] of tempers' numbers."""
    rewards = np.empty(len(battles))
    _rehearse(len(battles), battles, _TABLE, doctrines, side, rewards)
    return rewards


@row_kernel(least=12)
def _rehearse(
    row: int,
    battles: Records,
    tables: Records,
    doctrines: NDArray[np.int64],
    paid: int,
    rewards: NDArray[np.float64],
) -> None:
    battle = battles[row]
    while battle.step != Step.OVER:
        for side in range(2):
            while battle.ships[side].orders.legal != 0:
                order = by_doctrine(doctrines[row, side], battle, side)
                give_order(battle, battle.ships[side], order)
        while can_resolve(battle):
            # Each step has dice of its own, so that futures of one seed stay comparable.
            moment = battle.round_number * Step.OVER.value + battle.step
            battle.stream = branch(battle.seed, moment * _MOST_PARTS + battle.cursor)
            resolve_step(battle, tables[0])
    rewards[row] = reward(battle, paid)
