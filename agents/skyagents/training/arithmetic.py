"""The settings of torch under which a small network learns fastest."""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

import torch

_OPENMP = ctypes.CDLL(torch._C.__file__)  # symbols are found in the libraries that torch uses


@contextmanager
def quick_arithmetic() -> Iterator[None]:
    """Matrix products round their factors to bfloat16, where the processor is faster for it.

    Sums, weights and all else stay float32: torch is slow at any other work in bfloat16.
    """
    products = torch.backends.mkldnn.matmul  # type: ignore[attr-defined]
    usual, products.fp32_precision = products.fp32_precision, "bf16"
    try:
        with _no_more_threads() if torch.get_num_threads() == 1 else nullcontext():
            yield
    finally:
        products.fp32_precision = usual


@contextmanager
def _no_more_threads() -> Iterator[None]:
    """On Arm, products take a thread for each core, whatever `torch.set_num_threads` was told.

    Arm's library counts the cores as torch is imported. Its threads spin while they wait for
    each other, so on a busy machine they are far slower than one.
    """
    if not hasattr(_OPENMP, "omp_set_max_active_levels"):
        yield
        return
    usual = _OPENMP.omp_get_max_active_levels()
    _OPENMP.omp_set_max_active_levels(0)
    try:
        yield
    finally:
        _OPENMP.omp_set_max_active_levels(usual)
