"""What a place must offer for jobs to run in it, and the usual place: this machine's cores."""

import itertools
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import joblib
from joblib.externals.loky import get_reusable_executor
from joblib.externals.loky.process_executor import TerminatedWorkerError

from skyenv import SkyenvError

Send = Callable[[bytes], object]
Shift = Callable[[int], AbstractContextManager[Send]]


@dataclass(frozen=True)
class Place:
    """The context that gives one ends its jobs as it closes."""

    backend: str | joblib.ParallelBackendBase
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
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        tray = Path(folder)
        try:
            yield Place("loky", count, 2 * count, partial(_shift, tray), partial(_collect, tray))
        except TerminatedWorkerError:
            raise SkyenvError(
                "a worker process died, perhaps for want of memory; try fewer --cores"
            ) from None
        finally:
            # Kept for the next call, they would have this one's folder and the user's old code.
            get_reusable_executor(reuse=True).shutdown(kill_workers=True)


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
