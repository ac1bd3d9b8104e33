"""Kernels that are written for one row, and run over many: in threads, or on a GPU."""

import importlib
from collections.abc import Callable
from types import FunctionType
from typing import Any

from skyenv.engine import threads
from skyenv.engine.jit import jit, kernel

Rule = Callable[..., None]

NEVER = 2**62
"""As `least`, for a rule too light to repay a thread."""

rule: Rule
"""Each copy that `bound` makes of a template has its own."""


def _loop(start: int, stop: int, arguments: tuple[Any, ...]) -> None:
    for row in range(start, stop):
        rule(row, *arguments)  # noqa: F821


class RowKernel:
    """Runs `rule(row, *arguments)` for each row. No row may write what another one uses.

    Args:
        least: The fewest rows that repay a thread, at some 30 microseconds to hand them over.
        home: A function that the rule calls outside the engine, to name and date the compiled code.
    """

    def __init__(self, rule: Rule, least: int, home: Callable[..., Any] | None = None) -> None:
        self.home, self.least = home or rule, least
        self._name = self.home.__module__, self.home.__name__, rule.__name__
        _MADE[self._name] = self
        self._rule = jit(rule)
        self._loop = kernel(self.bound(_loop), self.home)

    def __call__(self, rows: int, *arguments: Any, least: int | None = None) -> None:
        if rows < 2 * (least := least or self.least):
            self._loop(0, rows, arguments)
        else:
            threads.spread(self._loop, rows, least, arguments)

    def __reduce__(self) -> tuple[Any, ...]:
        return _made, self._name

    def bound(self, template: Callable[..., None]) -> Callable[..., None]:
        """A copy of a function that calls `rule`. Numba could not cache a closure over it."""
        copy = FunctionType(template.__code__, template.__globals__ | {"rule": self._rule})
        copy.__qualname__ = "_".join(self._name).replace(".", "_")
        return copy


_MADE: dict[tuple[str, ...], RowKernel] = {}


def _made(*name: str) -> RowKernel:
    importlib.import_module(name[0])
    return _MADE[name]


def row_kernel(least: int) -> Callable[[Rule], RowKernel]:
    return lambda rule: RowKernel(rule, least)
