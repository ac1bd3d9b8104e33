"""How every speed is measured, ours and the peers'."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable

Play = Callable[[], int]
"""Plays a little, and returns how many decisions that was."""

RUNS = 5


def use_one_core() -> None:
    """Call before importing a library that starts threads."""
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    os.environ |= {
        "OMP_NUM_THREADS": "1",
        "OPENBLAS_NUM_THREADS": "1",
        "JAX_PLATFORMS": "cpu",
        "XLA_FLAGS": "--xla_cpu_multi_thread_eigen=false intra_op_parallelism_threads=1",
    }


def rates(play: Play, seconds: float) -> list[float]:
    """Decisions a second in each of several runs, after compiling and warming up."""
    play()
    _rate(play, seconds / 10)
    return [_rate(play, seconds) for _ in range(RUNS)]


def _rate(play: Play, seconds: float) -> float:
    decisions, began = 0, time.perf_counter()
    while time.perf_counter() - began < seconds:
        decisions += play()
    return decisions / (time.perf_counter() - began)


def printed_by(code: str) -> float:
    """The number that some code prints last, in a fresh process."""
    with tempfile.TemporaryDirectory() as folder:
        printed = subprocess.check_output([sys.executable, "-c", code], cwd=folder, text=True)
    return float(printed.split()[-1])


def seconds_in_a_fresh_process(code: str) -> float:
    """The median, with imports, and with any disk cache warm."""
    timed = f"import time\nbegan = time.perf_counter()\n{code}\nprint(time.perf_counter() - began)"
    printed_by(timed)
    return statistics.median(printed_by(timed) for _ in range(RUNS))
