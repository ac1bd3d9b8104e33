"""Hands out jobs, and passes their progress and results to the caller, in the caller's thread."""

import multiprocessing
import pickle
import queue
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from typing import Any, Generic, Protocol, TypeVar

import joblib

from skyagents.jobs.places import Place, Shift, own_cores
from skyenv import SkyenvError
from skyenv.errors import missing_extra
from skyenv.inputs import whole_number

MAX_CORES = 1024
BEAT = 0.25
"""Seconds between a job's reports of progress, and between looks at them."""

Result = TypeVar("Result")


class Tell(Protocol):
    def __call__(self, share: float, news: Any = None, /) -> None:
        """The share of the job that is done, with anything that the caller must hear at once."""


Job = Callable[[Tell], Result]
"""It may be run again if its worker dies, and on a cluster it has none of the caller's files."""


@dataclass(frozen=True)
class Workers:
    cores: int | None = None
    """The most jobs at once."""
    cluster: str | None = None
    """The address of a Dask scheduler."""
    usual_cores: int = MAX_CORES
    """The most of this machine's to take, unless `cores` is given."""

    def __post_init__(self) -> None:
        if self.cores is not None:
            whole_number(self.cores, "cores", 1, MAX_CORES)
        if self.cluster is None:
            return
        if not isinstance(self.cluster, str) or not self.cluster.strip():
            raise SkyenvError(
                f"a cluster is its scheduler's address, as in tcp://host:8786, not {self.cluster!r}"
            )
        if not find_spec("distributed"):
            raise missing_extra("a cluster", "cluster")

    def run(
        self,
        jobs: Sequence[Job[Result]],
        *,
        sizes: Sequence[int] | None = None,
        on_progress: Callable[[float], object] = lambda done: None,
        on_news: Callable[[int, Any], object] = lambda number, news: None,
        on_result: Callable[[int, Result], object] = lambda number, result: None,
    ) -> list[Result]:
        """Results are in the jobs' order, and so is the choice of which `SkyenvError` to raise.

        `on_progress` is told how much is done in all, where each job counts as its size, or as 1.
        Any exception, Ctrl-C included, ends the jobs that are left.
        """
        tally = _Tally(sizes or [1] * len(jobs), on_progress, on_news, on_result)
        if place := self._place_for(len(jobs)):
            with place as there:
                _run_in(there, jobs, tally)
        else:
            for number, job in enumerate(jobs):
                tally.end(number, job(partial(tally.hear, number)))
        return tally.results

    def _place_for(self, count: int) -> AbstractContextManager[Place] | None:
        """None for this process itself."""
        if count and self.cluster is not None:
            from skyagents.jobs.cluster import dask_cluster

            return dask_cluster(self.cluster, self.cores)
        if multiprocessing.current_process().daemon:  # which may have no children
            return None
        cores = min(count, self.cores or min(joblib.cpu_count(), self.usual_cores))
        return own_cores(cores) if cores > 1 else None


class _Tally(Generic[Result]):
    def __init__(
        self,
        sizes: Sequence[int],
        on_progress: Callable[[float], object],
        on_news: Callable[[int, Any], object],
        on_result: Callable[[int, Result], object],
    ) -> None:
        self._sizes, self._done = sizes, [0.0] * len(sizes)
        self._on_progress, self._on_news, self._on_result = on_progress, on_news, on_result
        self._early: dict[int, Result | SkyenvError] = {}
        self.results: list[Result] = []

    def hear(self, number: int, share: float, news: Any = None) -> None:
        if news is not None:
            self._on_news(number, news)
        if (done := share * self._sizes[number]) > self._done[number]:  # not so, if it began again
            self._done[number] = done
            self._on_progress(sum(self._done))

    def end(self, number: int, outcome: Result | SkyenvError) -> None:
        if not isinstance(outcome, SkyenvError):
            self._on_result(number, outcome)
            self.hear(number, 1)
        self._early[number] = outcome
        while len(self.results) in self._early:
            if isinstance(outcome := self._early.pop(len(self.results)), SkyenvError):
                raise outcome
            self.results.append(outcome)


def _run_in(place: Place, jobs: Sequence[Job[Result]], tally: _Tally[Result]) -> None:
    parallel = joblib.Parallel(
        place.width, place.backend, return_as="generator_unordered",
        batch_size=1, pre_dispatch=place.handed_out,
    )  # fmt: skip
    outcomes = parallel(joblib.delayed(_attempt)(place.shift, *each) for each in enumerate(jobs))
    ended: queue.SimpleQueue[Any] = queue.SimpleQueue()
    # joblib blocks until a job ends, and this thread must hear of progress meanwhile.
    threading.Thread(target=_pass_on, args=(outcomes, ended), daemon=True).start()
    while len(tally.results) < len(jobs):
        outcome = None
        with suppress(queue.Empty):
            outcome = ended.get(timeout=BEAT)
        for message in place.collect():  # before the result, since its job sent them first
            tally.hear(*pickle.loads(message))
        if isinstance(outcome, BaseException):
            raise outcome
        if outcome:
            tally.end(*outcome)


def _pass_on(outcomes: Iterator[object], ended: queue.SimpleQueue[Any]) -> None:
    try:
        for outcome in outcomes:
            ended.put(outcome)
    except BaseException as error:
        ended.put(error)


def _attempt(shift: Shift, number: int, job: Job[Result]) -> tuple[int, Result | SkyenvError]:
    """In a worker. Raised, an error would end the earlier jobs before they could give theirs."""
    told = time.monotonic()

    def tell(share: float, news: Any = None) -> None:
        nonlocal told
        if news is not None or time.monotonic() - told > BEAT:
            send(pickle.dumps((number, share, news)))
            told = time.monotonic()

    try:
        with shift(number) as send:
            return number, job(tell)
    except SkyenvError as error:
        return number, error
