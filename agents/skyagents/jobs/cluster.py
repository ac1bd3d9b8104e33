"""A Dask cluster as a place for jobs. Its workers share no files with the caller."""

import asyncio
import logging
import pickle
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from typing import Any

import cloudpickle
import distributed

from skyagents.files import program_digest
from skyagents.jobs.places import Backend, Place, Send
from skyenv import SkyenvError, set_threads

CONNECT_SECONDS = 10
PATIENCE = 300
"""Seconds to wait with no workers, since a batch system may be slow to grant them."""
LEAST_HANDED_OUT = 64  # a cluster that grows with its work must see some waiting

_log = logging.getLogger(__name__)
# A worker's threads share torch's seed, standard output and the loggers.
_one_at_a_time = threading.Lock()


@contextmanager
def dask_cluster(address: str, most: int | None) -> Iterator[Place]:
    """Closing the client makes the scheduler cancel its tasks."""
    with _connect(address) as client, closing(distributed.Queue(client=client)) as messages:
        watch = _Watch(address, client, messages)
        width = most or max(LEAST_HANDED_OUT, 2 * len(watch.threads()))
        backend = _DaskBackend(client.get_executor(pure=False))
        try:
            yield Place(backend, width, width, partial(_shift, messages.name), watch.collect)
        except distributed.KilledWorker as error:
            raise SkyenvError(
                f"every worker that took one of the jobs died, the last being "
                f"{error.last_worker.address}; see its log, and its memory limit"
            ) from None
        except CancelledError:
            raise _lost(address) from None


def _connect(address: str) -> distributed.Client:
    try:
        with ThreadPoolExecutor(1) as aside:  # a notebook's own thread has an event loop already
            aside.submit(asyncio.run, _greet(address)).result()
        return distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SkyenvError(
            f"cannot reach a Dask scheduler at {address}: {error}. Give the address that "
            "`dask scheduler` prints, as in tcp://host:8786"
        ) from None


async def _greet(address: str) -> None:
    """A client would hang on a malformed address, or on a silent port such as the dashboard's."""
    security = distributed.Security().get_connection_args("client")
    connecting = distributed.comm.connect(address, CONNECT_SECONDS, **security)
    try:
        connection = await asyncio.wait_for(connecting, 1.2 * CONNECT_SECONDS)
    except TimeoutError:
        raise OSError("nothing there answers as one") from None
    await connection.close()


def _lost(address: str) -> SkyenvError:
    return SkyenvError(f"the Dask scheduler at {address} was lost, or cancelled the jobs")


class _Watch:
    """Keeps the caller from waiting in silence on a cluster that cannot work."""

    def __init__(
        self, address: str, client: distributed.Client, messages: distributed.Queue
    ) -> None:
        self._address, self._client, self._messages = address, client, messages
        self._empty_since: float | None = None
        self._has_told_of_threads = False

    def threads(self) -> list[int]:
        """Of each worker."""
        return list(self._ask(self._client.nthreads).values())

    def collect(self) -> list[bytes]:
        if threads := self.threads():
            self._empty_since = None
        elif self._empty_since is None:
            self._empty_since = time.monotonic()
            _log.warning("Note: %s has no workers; waiting up to %d s.", self._address, PATIENCE)
        elif time.monotonic() - self._empty_since > PATIENCE:
            raise SkyenvError(
                f"the Dask scheduler at {self._address} has had no workers for {PATIENCE} s; "
                f"start some with: dask worker {self._address} --nworkers -1 --nthreads 1"
            )
        if max(threads, default=1) > 1 and not self._has_told_of_threads:
            self._has_told_of_threads = True
            _log.warning("Note: a worker runs one job at a time; start more, with --nthreads 1.")
        return list(self._ask(partial(self._messages.get, batch=True)))

    def _ask(self, question: Callable[[], Any]) -> Any:
        silence = "Note: the Dask scheduler at %s is not answering; still waiting."
        alarm = threading.Timer(CONNECT_SECONDS, _log.warning, (silence, self._address))
        alarm.start()
        try:
            return question()
        except Exception:  # Dask's errors differ with how far the client has got in closing
            raise _lost(self._address) from None
        finally:
            alarm.cancel()


class _DaskBackend(Backend):
    """Not joblib's own for Dask, which hangs when Dask gives up on a task, and runs the jobs in
    the caller when the cluster has one thread."""

    def begin(self, job: Callable[[], object]) -> Future[Any]:
        # Nested, so that it is sent as code: the scheduler needs no skyenv, and a worker that
        # lacks it can say so.
        def skyenv_job(parcel: bytes, digest: str) -> bytes | str:
            import pickle

            from distributed import get_worker

            worker = f"the worker at {get_worker().address}"
            try:
                from skyagents.files import program_digest

                if program_digest() != digest:
                    return f"{worker} has another version of skyenv than this one; see --version"
                return pickle.dumps(pickle.loads(parcel)())
            except ImportError as error:
                return f"{worker} cannot import what the job needs: {error}"

        return self.executor.submit(skyenv_job, cloudpickle.dumps(job), program_digest())

    def retrieve_result_callback(self, out: Future[bytes | str]) -> object:
        if isinstance(answer := out.result(), str):
            raise SkyenvError(
                f"{answer}. Install on every worker the same skyenv and extras as here, and any "
                "captain's own module, and then restart the workers"
            )
        return pickle.loads(answer)


class _Dismissed(BaseException):
    """Not an `Exception`, which would be taken for a captain's fault."""


@contextmanager
def _shift(queue_name: str, number: int) -> Iterator[Send]:
    worker = distributed.get_worker()
    task = worker.state.tasks[worker.get_current_task()]

    def check_wanted() -> None:
        if task.state == "cancelled":  # Dask cannot stop a thread, so the job must stop itself
            raise _Dismissed

    def send(message: bytes) -> None:
        check_wanted()
        messages.put(message)

    with _one_at_a_time, closing(distributed.Queue(queue_name)) as messages:
        check_wanted()
        usual = set_threads(worker.state.nthreads)  # the machine's other cores are other workers'
        try:
            yield send
        except SkyenvError as error:
            if isinstance(error.__cause__, ImportError):  # the caller could load it
                raise ImportError(error) from None
            raise
        finally:
            set_threads(usual)
