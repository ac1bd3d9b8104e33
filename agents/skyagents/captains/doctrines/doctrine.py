"""A doctrine as a captain: from rows of observations to rows of orders."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from skyagents.captains.doctrines.standing_orders import next_order
from skyagents.captains.doctrines.tempers import BY_NUMBER, NUMBERS, TEMPERS
from skyenv.captain import Actions, Autopilot, Masks, MemorylessCaptain, Observations, Request
from skyenv.engine import many
from skyenv.engine.features import FEATURE_COUNT, situations_of
from skyenv.engine.jit import jit
from skyenv.engine.observation import describe
from skyenv.engine.records import Records
from skyenv.engine.rows import row_kernel
from skyenv.engine.scratch import room_for_a_situation
from skyenv.engine.ship import bit
from skyenv.engine.state import BattleState
from skyenv.errors import SkyenvError
from skyenv.terms import ACTION_COUNT

DOCTRINES = tuple(TEMPERS)


@dataclass(frozen=True)
class Doctrine(MemorylessCaptain):
    """The scripted captain with one of the names in `DOCTRINES`. It leaves nothing to chance."""

    name: str
    thread_safe = True

    def __post_init__(self) -> None:
        if self.name not in DOCTRINES:
            raise SkyenvError(f"{self.name!r} is not a doctrine; use one of {', '.join(DOCTRINES)}")

    @property
    def autopilot(self) -> Autopilot:
        return Autopilot(_KERNELS, many.FIRST_SCRIPT + NUMBERS[self.name])

    def probabilities(self, observations: Observations, masks: Masks) -> NDArray[np.float32]:
        return np.eye(ACTION_COUNT, dtype=np.float32)[orders_of(self.name, observations, masks)]

    def decide(self, request: Request) -> Actions:
        return orders_of(self.name, request.observations, request.masks)


def orders_of(temper: str, observations: Observations, masks: Masks) -> Actions:
    seen, legal = np.asarray(observations, np.float32), np.ascontiguousarray(masks, np.int8)
    if seen.shape[1:] != (FEATURE_COUNT,) or legal.shape != (len(seen), ACTION_COUNT):
        raise SkyenvError(
            f"expected observations of shape (rows, {FEATURE_COUNT}) and masks of shape "
            f"(rows, {ACTION_COUNT}), not {seen.shape} and {legal.shape}"
        )
    orders = np.empty(len(seen), np.int64)
    _give_orders(len(seen), NUMBERS[temper], situations_of(seen), legal, orders)
    return orders


@row_kernel(least=512)
def _give_orders(row: int, number: int, situations: Records, masks: Masks, orders: Actions) -> None:
    legal = 0
    for action in range(ACTION_COUNT):
        if masks[row, action]:
            legal |= bit(action)
    orders[row] = next_order(BY_NUMBER[number], situations[row], legal)


@jit
def by_doctrine(number: int, battle: BattleState, side: int) -> int:
    """The order of the temper with this number, from no more than its observation holds."""
    seen = describe(battle, side, room_for_a_situation())
    return next_order(BY_NUMBER[number], seen, battle.ships[side].orders.legal)


_KERNELS = many.Autopilots(by_doctrine)
