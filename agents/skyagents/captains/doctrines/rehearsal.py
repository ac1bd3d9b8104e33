"""Plays imagined battles to their ends, with doctrines on both sides."""

import numpy as np
from numpy.typing import NDArray

from skyagents.captains.doctrines.standing_orders import next_order
from skyagents.captains.doctrines.tempers import BY_NUMBER
from skyenv.engine.endings import reward
from skyenv.engine.features import FEATURE_COUNT
from skyenv.engine.jit import kernel
from skyenv.engine.observation import describe
from skyenv.engine.orders import give_order
from skyenv.engine.records import Records, blank
from skyenv.engine.round import can_resolve, resolve_step
from skyenv.engine.state import Step
from skyenv.engine.streams import branch
from skyenv.engine.table import Table

_MOST_PARTS = 4096  # of one step, such as its grapnels


def rehearse(battles: Records, doctrines: NDArray[np.int64], side: int) -> NDArray[np.float64]:
    """The side's reward in each battle. `doctrines` is [battles, side] of tempers' numbers."""
    rewards = np.empty(len(battles))
    _rehearse(battles, blank(Table), doctrines, side, np.empty(FEATURE_COUNT, np.float32), rewards)
    return rewards


@kernel
def _rehearse(
    battles: Records,
    tables: Records,
    doctrines: NDArray[np.int64],
    paid: int,
    scratch: NDArray[np.float32],
    rewards: NDArray[np.float64],
) -> None:
    for row in range(len(battles)):
        battle = battles[row]
        while battle.step != Step.OVER:
            for side in range(2):
                ship, temper = battle.ships[side], BY_NUMBER[doctrines[row, side]]
                while ship.orders.legal != 0:
                    seen = describe(battle, side, scratch)
                    give_order(battle, ship, next_order(temper, seen, ship.orders.legal))
            while can_resolve(battle):
                # Each step has dice of its own, so that futures of one seed stay comparable.
                moment = battle.round_number * Step.OVER.value + battle.step
                battle.stream = branch(battle.seed, moment * _MOST_PARTS + battle.cursor)
                resolve_step(battle, tables[0])
        rewards[row] = reward(battle, paid)
