"""The thin CUDA kernel that gives each row a thread."""

import functools
import warnings
from typing import Any

from numba import cuda

from skyenv.engine.jit import compiled
from skyenv.engine.rows import RowKernel, Rule

BLOCK = 64

rule: Rule


def _thread(rows: int, arguments: tuple[Any, ...]) -> None:
    row = cuda.grid(1)
    if row < rows:
        rule(row, *arguments)  # noqa: F821


@functools.cache
def for_gpu(kernel: RowKernel) -> Any:
    return compiled(kernel.bound(_thread), kernel.home, cuda.jit, cuda.config)


def launch(kernel: RowKernel, rows: int, arguments: tuple[Any, ...]) -> None:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*Grid size .* under-utilization")
        for_gpu(kernel)[-(-rows // BLOCK), BLOCK](rows, arguments)
