"""Reading a bit set of legal orders."""

from skyenv.engine.jit import jit
from skyenv.engine.ship import bit


@jit
def allows(legal: int, order: int) -> bool:
    return legal & bit(order) != 0
