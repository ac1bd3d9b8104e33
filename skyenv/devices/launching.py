"""The thin CUDA kernel that gives each row a thread."""

import functools
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from numba import cuda
from numba.cuda.cudadrv import nvvm

from skyenv.engine.jit import compiled
from skyenv.engine.rows import RowKernel, Rule

BLOCK = 64

_one_at_a_time = threading.Lock()

rule: Rule


def _thread(rows: int, arguments: tuple[Any, ...]) -> None:
    row = cuda.grid(1)
    if row < rows:
        rule(row, *arguments)  # noqa: F821


@functools.cache
def for_gpu(kernel: RowKernel) -> Any:
    compiler = functools.partial(cuda.jit, lto=False)  # the linker would round in its own way
    return compiled(kernel.bound(_thread), kernel.home, compiler, cuda.config)


@contextmanager
def rounding_as_the_processor() -> Iterator[None]:
    """Forbid fused multiply-adds, with which a doctrine would break some ties another way.

    NVVM has an option for this, but `cuda.jit` cannot pass it on.
    """
    with _one_at_a_time:
        usual = nvvm.compile_ir
        nvvm.compile_ir = functools.partial(usual, fma=False)
        try:
            yield
        finally:
            nvvm.compile_ir = usual


def launch(kernel: RowKernel, rows: int, arguments: tuple[Any, ...], stream: int) -> None:
    on = cuda.external_stream(stream) if stream else 0
    with rounding_as_the_processor(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*Grid size .* under-utilization")
        for_gpu(kernel)[-(-rows // BLOCK), BLOCK, on](rows, arguments)
