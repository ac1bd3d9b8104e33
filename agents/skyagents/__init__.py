"""All that plays the game: captains, matches, training and the command line."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from skyagents.arena.faults import CaptainFaultError
    from skyagents.arena.match import match
    from skyagents.arena.tournament import tournament
    from skyagents.captains.loading import load
    from skyagents.captains.names import CAPTAINS
    from skyagents.suite.benchmark import benchmark

__all__ = ["CAPTAINS", "CaptainFaultError", "benchmark", "load", "match", "tournament"]

_HOMES = {
    "CAPTAINS": "captains.names",
    "CaptainFaultError": "arena.faults",
    "benchmark": "suite.benchmark",
    "load": "captains.loading",
    "match": "arena.match",
    "tournament": "arena.tournament",
}


def __getattr__(name: str) -> Any:
    # On demand, so that `skyenv --help` does not wait for Numba.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
