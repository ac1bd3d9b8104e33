"""One pool of threads, over which kernels spread their rows. No result depends on its size.

Numba's own `parallel=True` is not used, since its layers abort in a forked child or under two
callers at once, unless TBB is installed.
"""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from itertools import pairwise
from typing import TypeVar

import numba

_Part = TypeVar("_Part")
_Result = TypeVar("_Result")


class _Thread(threading.local):
    in_pool = False
    """It has a part of some work that keeps the other threads busy, and so spreads no further."""


class _Pool:
    def __init__(self, threads: int) -> None:
        self.threads = threads
        joining = partial(setattr, _thread, "in_pool", True)
        self._executor = ThreadPoolExecutor(threads, "skyenv", joining)

    def offer(self, job: Callable[[], _Result]) -> Future[_Result]:
        try:
            return self._executor.submit(job)
        except RuntimeError:  # executors close when the main thread ends, though others go on
            done: Future[_Result] = Future()
            done.set_result(job())
            return done


_thread = _Thread()
# The cores that this process may use, unless NUMBA_NUM_THREADS is set, as joblib does in workers.
_pool = _Pool(numba.config.NUMBA_NUM_THREADS)


def resize(threads: int | None = None) -> int:
    """Take a new pool, by default of the same size, and give the old one's size."""
    global _pool
    before = _pool.threads
    _pool = _Pool(threads or before)
    return before


if hasattr(os, "register_at_fork"):  # a child has none of its parent's threads
    os.register_at_fork(after_in_child=resize)


def spread(loop: Callable[..., object], rows: int, least: int, *arguments: object) -> None:
    """Call `loop(start, stop, *arguments)` over all the rows, with `least` or more to a thread."""
    parts = min(_pool.threads, rows // least)
    if parts < 2 or _thread.in_pool:
        loop(0, rows, *arguments)
        return
    cuts = pairwise(rows * part // parts for part in range(parts + 1))
    own, *jobs = (partial(loop, start, stop, *arguments) for start, stop in cuts)
    offers = [_pool.offer(job) for job in jobs]
    try:
        own()
    finally:  # even on Ctrl-C, no thread may be left writing
        for job, offer in zip(jobs, offers, strict=True):
            job() if offer.cancel() else offer.result()


def each(job: Callable[[_Part], _Result], parts: Sequence[_Part]) -> Iterator[_Result]:
    """`map`, in threads. Only a few results are worked out ahead of the one that is taken."""
    if min(_pool.threads, len(parts)) < 2 or _thread.in_pool:
        yield from map(job, parts)
        return
    offers: deque[Future[_Result]] = deque()
    try:
        for part in parts:
            offers.append(_pool.offer(partial(job, part)))
            if len(offers) > 2 * _pool.threads:
                yield offers.popleft().result()
        while offers:
            yield offers.popleft().result()
    finally:
        for offer in offers:
            offer.cancel()
