"""Plays imagined battles to their ends, with doctrines on both sides."""

import numpy as np
from numpy.typing import NDArray

from skyagents.captains.doctrines.standing_orders import next_order
from skyagents.captains.doctrines.tempers import TEMPERS
from skyenv.engine.endings import reward
from skyenv.engine.features import FEATURE_COUNT
from skyenv.engine.jit import jit, kernel
from skyenv.engine.observation import describe
from skyenv.engine.orders import give_order
from skyenv.engine.records import Records
from skyenv.engine.round import advance
from skyenv.engine.state import BattleState, Step
from skyenv.engine.streams import branch, throw_die
from skyenv.engine.table import Table

_TEMPERS = tuple(TEMPERS.values())
OWN = np.full(1, -1)


def rehearse(battles: Records, tables: Records, side: int, rewards: NDArray[np.float64]) -> None:
    """Each battle's seed draws a doctrine for each captain. `rewards` gets the side's."""
    _rehearse(battles, tables, side, np.empty(FEATURE_COUNT, np.float32), rewards, OWN[0])


@kernel
def _rehearse(
    battles: Records,
    tables: Records,
    side: int,
    scratch: NDArray[np.float32],
    rewards: NDArray[np.float64],
    own: int,
) -> None:
    for row in range(len(battles)):
        battle = battles[row]
        first, second = throw_die(battle, len(_TEMPERS)) - 1, throw_die(battle, len(_TEMPERS)) - 1
        if own >= 0:
            first, second = (own, second) if side == 0 else (first, own)
        _play_out(battle, tables[0], first, second, scratch)
        rewards[row] = reward(battle, side)


@jit
def _play_out(
    battle: BattleState, table: Table, first: int, second: int, scratch: NDArray[np.float32]
) -> None:
    while battle.step != Step.OVER:
        for side in range(2):
            ship, temper = battle.ships[side], _TEMPERS[second if side else first]
            while ship.orders.legal != 0:
                seen = describe(battle, side, scratch)
                give_order(battle, ship, next_order(temper, seen, ship.orders.legal))
        # Each stage has dice of its own, so that futures of one seed stay comparable.
        battle.stream = branch(battle.seed, battle.round_number * Step.OVER.value + battle.step)
        advance(battle, table)
