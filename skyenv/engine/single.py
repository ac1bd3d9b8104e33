"""The kernels behind `Battle`. Each takes arrays of one record."""

import numpy as np
from numpy.typing import NDArray

from skyenv.engine.endings import reward
from skyenv.engine.jit import jit, kernel
from skyenv.engine.masks import write_mask
from skyenv.engine.observation import observe, show
from skyenv.engine.orders import give_order, is_legal
from skyenv.engine.records import Records
from skyenv.engine.round import advance, can_resolve, resolve_step, seed_battle
from skyenv.engine.state import BattleState, Step

# A status has a bit for each side that must decide, or one of these.
OVER, UNRESOLVED, REFUSED = 4, 8, 16
NO_ORDER = -1
NO_ORDERS = NO_ORDER, NO_ORDER


@kernel
def begin(battles: Records, tables: Records, seed: np.uint64, taped: bool) -> None:
    seed_battle(battles[0], seed)
    tables[0].taped = taped
    tables[0].logged = 0


@kernel
def play(battles: Records, tables: Records, first: int, second: int) -> int:
    """Give each side's order, if any, and resolve what follows. On a tape: orders, or one step."""
    battle, table, actions = battles[0], tables[0], (first, second)
    for side in range(2):
        if actions[side] != NO_ORDER and not is_legal(battle.ships[side], actions[side]):
            return REFUSED
    for side in range(2):
        if actions[side] != NO_ORDER:
            give_order(battle, battle.ships[side], actions[side])
    if not table.taped:
        advance(battle, table)
    elif first == second == NO_ORDER and can_resolve(battle):
        resolve_step(battle, table)
    return _status(battle)


@jit
def _status(battle: BattleState) -> int:
    if battle.step == Step.OVER:
        return OVER
    if can_resolve(battle):
        return UNRESOLVED
    return (battle.ships[0].orders.legal != 0) + 2 * (battle.ships[1].orders.legal != 0)


@kernel
def look(
    battles: Records, side: int, observation: NDArray[np.float32], mask: NDArray[np.int8]
) -> None:
    observe(battles[0], side, observation)
    write_mask(battles[0].ships[side], mask)


@kernel
def look_at_both(
    battles: Records, observations: NDArray[np.float32], masks: NDArray[np.int8]
) -> None:
    show(battles[0], observations, masks)


@kernel
def rewards(battles: Records) -> tuple[float, float]:
    return float(reward(battles[0], 0)), float(reward(battles[0], 1))
