"""All that sets one doctrine apart from another."""

from enum import IntEnum, auto
from typing import NamedTuple


class Tactic(IntEnum):
    """How a captain would rather win."""

    BOARD = 0
    SHOOT = auto()
    RAM = auto()
    RUN = auto()


class Temper(NamedTuple):
    """A tactic, and what things are worth to the captain, in hits on the enemy's sails."""

    tactic: Tactic
    speed: float
    """A point of speed gained for good."""
    dive: float
    """A point of speed for one move."""
    position: float
    """A point on the next contest."""
    safety: float
    """An enemy hit avoided."""
    silence: float
    """An enemy weapon wrecked."""
    wreck: float
    """The whole of the enemy's hull."""
    patience: float
    """The least that a shot must be worth, for each round that it takes to reload."""
    boarding_odds: float
    """Own fighting strength over the enemy's, from which it seeks a melee."""


TEMPERS = {
    "boarder": Temper(
        Tactic.BOARD, speed=1.0, dive=0.5, position=0.2, safety=0.8,
        silence=0.5, wreck=3.0, patience=0.1, boarding_odds=0.95,
    ),
    "gunner": Temper(
        Tactic.SHOOT, speed=0.8, dive=0.3, position=0.1, safety=0.8,
        silence=1.0, wreck=5.0, patience=0.1, boarding_odds=1.1,
    ),
    "rammer": Temper(
        Tactic.RAM, speed=1.0, dive=0.5, position=0.3, safety=0.8,
        silence=0.5, wreck=5.0, patience=0.1, boarding_odds=1.1,
    ),
    "runner": Temper(
        Tactic.RUN, speed=2.0, dive=0.8, position=0.2, safety=1.5,
        silence=0.5, wreck=5.0, patience=0.1, boarding_odds=1.1,
    ),
}  # fmt: skip

# Two more for the search to imagine itself as, found by random search on `raid`. Each is too
# narrow for a doctrine: one never seeks a melee, and the other takes any.
ADVISERS = {
    "wrecker": Temper(
        Tactic.RAM, speed=0.45, dive=0.1, position=0.04, safety=0.5,
        silence=1.5, wreck=1.0, patience=0.1, boarding_odds=6.0,
    ),
    "brawler": Temper(
        Tactic.RAM, speed=1.0, dive=0.4, position=0.4, safety=0.9,
        silence=0.4, wreck=2.0, patience=0.01, boarding_odds=0.2,
    ),
}  # fmt: skip

# Kernels take a temper by its number, which Numba reads 100 times faster than a named tuple.
NUMBERS = {name: number for number, name in enumerate(TEMPERS | ADVISERS)}
BY_NUMBER = (*TEMPERS.values(), *ADVISERS.values())
