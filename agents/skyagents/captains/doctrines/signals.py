"""Reading a bit set of legal orders."""

from skyenv.engine.jit import jit
from skyenv.engine.ship import bit
from skyenv.terms import ACTION_COUNT, Action


@jit
def allows(legal: int, order: int) -> bool:
    return legal & bit(order) != 0


@jit
def first_allowed(legal: int) -> int:
    for order in range(ACTION_COUNT):
        if allows(legal, order):
            return order
    return Action.WAIT.value
