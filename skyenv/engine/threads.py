"""One pool of threads, over which kernels spread their rows. No result depends on its size.

Numba's own `parallel=True` is not used, since its layers abort in a forked child or under two
callers at once, unless TBB is installed.
"""

import math
import os
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar

import numba

_Part = TypeVar("_Part")
_Result = TypeVar("_Result")


class _Thread(threading.local):
    in_pool = False


class _Pool:
    def __init__(self, threads: int) -> None:
        self.threads = threads
        joining = partial(setattr, _thread, "in_pool", True)
        self._executor = ThreadPoolExecutor(threads, "skyenv", joining)
        self._unfinished: set[Future[Any]] = set()

    @property
    def idle(self) -> int:
        """How many threads could help the one that asks."""
        return self.threads - len(self._unfinished) - (not _thread.in_pool)

    def offer(self, job: Callable[[], _Result]) -> Future[_Result]:
        try:
            offer = self._executor.submit(job)
        except RuntimeError:  # executors close when the main thread ends, though others go on
            offer = Future()
            offer.set_result(job())
        self._unfinished.add(offer)
        offer.add_done_callback(self._unfinished.discard)
        return offer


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
    threads = min(1 + _pool.idle, rows // least)
    if threads < 2:
        loop(0, rows, *arguments)
        return
    left = iter(list(_parts(rows, least, threads)))  # a list's iterator is safe to share

    def work() -> None:
        for start, stop in left:
            loop(start, stop, *arguments)

    loop(0, 0, *arguments)  # any compiling is done here, where Ctrl-C can stop it
    offers = [_pool.offer(work) for _ in range(threads - 1)]
    try:
        work()
    finally:  # a helper may be in the middle of a part
        for offer in offers:
            if not offer.cancel():
                offer.result()


def _parts(rows: int, least: int, threads: int) -> Iterator[tuple[int, int]]:
    """Ever smaller, so that the threads finish together though rows differ in cost."""
    start = 0
    while start < rows:
        share = (rows - start) / threads
        stop = min(rows, start + math.ceil(max(least / 4, share * 2 / 3)))
        yield start, stop
        start = stop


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
