"""How every speed is measured, ours and the peers'."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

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
    return side_by_side([play], seconds)[0]


def side_by_side(plays: Sequence[Play], seconds: float) -> list[list[float]]:
    """The `rates` of each, taken by turns, so that a slow spell of the machine falls on all."""
    for play in plays:
        play()
        _rate(play, seconds / 10)
    turns = [[_rate(play, seconds) for play in plays] for _ in range(RUNS)]
    return [list(each) for each in zip(*turns, strict=True)]


def _rate(play: Play, seconds: float) -> float:
    decisions, began = 0, time.perf_counter()
    while time.perf_counter() - began < seconds:
        decisions += play()
    return decisions / (time.perf_counter() - began)


def printed_by(code: str) -> list[float]:
    """The numbers that some code prints, in a fresh process."""
    return list(map(float, subprocess.check_output([sys.executable, "-c", code]).split()))


def seconds_to_run(command: Sequence[str | Path], runs: int = RUNS) -> float:
    """The median, after a run that warms any disk cache. `{fresh}` is a new folder each time."""

    def once() -> float:
        with tempfile.TemporaryDirectory() as fresh:
            words = [str(word).replace("{fresh}", fresh) for word in command]
            began = time.perf_counter()
            subprocess.run(words, cwd=Path(__file__).parents[1], check=True, capture_output=True)
            return time.perf_counter() - began

    once()
    return statistics.median(once() for _ in range(runs))
