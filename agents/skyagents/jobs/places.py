"""What a place must offer for jobs to run in it, and the usual place: this machine's cores."""

import itertools
import os
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import joblib
from joblib.externals.loky import ProcessPoolExecutor
from joblib.externals.loky.process_executor import TerminatedWorkerError

from skyenv import SkyenvError

Send = Callable[[bytes], object]
Shift = Callable[[int], AbstractContextManager[Send]]


class Backend(joblib.ParallelBackendBase):  # type: ignore[misc]
    """Lets joblib hand jobs to an executor."""

    supports_retrieve_callback = True

    def __init__(self, executor: Executor) -> None:
        super().__init__(nesting_level=0)
        self.executor = executor

    def effective_n_jobs(self, n_jobs: int) -> int:
        return max(2, n_jobs)  # given 1, joblib uses no backend; `pre_dispatch` keeps the limit

    def submit(self, func: Callable[[], object], callback: Callable[..., object]) -> Future[Any]:
        future = self.begin(func)
        future.add_done_callback(callback)
        return future

    def begin(self, job: Callable[[], object]) -> Future[Any]:
        return self.executor.submit(job)

    def retrieve_result_callback(self, out: Future[Any]) -> object:
        return out.result()


@dataclass(frozen=True)
class Place:
    """The context that gives one ends its jobs as it closes."""

    backend: Backend
    width: int
    """Jobs at once."""
    handed_out: int
    """Jobs that are running or waiting there."""
    shift: Shift
    """Is entered by a worker around the job of that number, and lets it send messages."""
    collect: Callable[[], list[bytes]]
    """The new messages, with each job's in the order sent."""


@contextmanager
def own_cores(count: int) -> Iterator[Place]:
    """joblib's usual processes are shared with its other users, and so could not be ended."""
    share = str(max(1, joblib.cpu_count() // count))
    threads = {name: os.environ.get(name, share) for name in Backend.MAX_NUM_THREADS_VARS}
    processes = ProcessPoolExecutor(count, env=threads)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        tray = Path(folder)
        try:
            shift, collect = partial(_shift, tray), partial(_collect, tray)
            yield Place(Backend(processes), count, 2 * count, shift, collect)
        except TerminatedWorkerError:
            raise SkyenvError(
                "a worker process died, perhaps for want of memory; try fewer --cores"
            ) from None
        finally:
            processes.shutdown(kill_workers=True)


@contextmanager
def _shift(tray: Path, number: int) -> Iterator[Send]:
    sent = itertools.count()

    def send(message: bytes) -> None:
        (draft := tray / f"{number}-{next(sent):012}").write_bytes(message)
        draft.rename(draft.with_suffix(".sent"))

    yield send


def _collect(tray: Path) -> list[bytes]:
    messages = []
    for path in sorted(tray.glob("*.sent")):
        messages.append(path.read_bytes())
        path.unlink()
    return messages
