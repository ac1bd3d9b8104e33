"""Jobs on this machine's cores."""

import os
import time
from functools import partial
from types import SimpleNamespace

import joblib
import psutil
import pytest

from skyagents.jobs import Workers
from skyenv import SkyenvError


def test_news_comes_before_its_result_and_results_keep_their_order():
    def job(number, tell):
        tell(0.5, number * 10)
        time.sleep(0.3 * (number == 0))
        return number

    heard, done = [], []
    results = Workers(2).run(
        [partial(job, number) for number in range(5)], sizes=[2] * 5, on_progress=done.append,
        on_news=lambda *told: heard.append(told), on_result=lambda *told: heard.append(told[0]),
    )  # fmt: skip
    assert results == list(range(5)) and done == list(range(1, 11))
    assert all(heard.index((number, number * 10)) < heard.index(number) for number in range(5))


def test_ctrl_c_ends_the_workers():
    def job(tell):
        tell(0, os.getpid())
        time.sleep(60)

    def interrupt(number, pid):
        workers.append(psutil.Process(pid))
        raise KeyboardInterrupt

    workers = []
    with pytest.raises(KeyboardInterrupt):
        Workers(2).run([job, job], on_news=interrupt)
    assert not psutil.wait_procs(workers, 5)[1]


def test_a_worker_that_dies_is_told_of():
    with pytest.raises(SkyenvError, match="a worker process died"):
        Workers(2).run([lambda tell: os._exit(1)] * 2)


def test_ending_jobs_leaves_the_users_own_joblib_running():
    def slowly(number):
        time.sleep(1)
        return number

    theirs = joblib.Parallel(2, return_as="generator")(map(joblib.delayed(slowly), range(6)))
    assert Workers(2).run([lambda tell: 1] * 2) == [1, 1]
    assert list(theirs) == list(range(6))


def test_workers_share_the_cores_between_their_threads(monkeypatch):
    monkeypatch.delenv("NUMBA_NUM_THREADS", raising=False)
    monkeypatch.setattr(joblib, "cpu_count", lambda: 6)
    assert Workers(2).run([lambda tell: os.environ["NUMBA_NUM_THREADS"]] * 2) == ["3", "3"]


def test_a_process_that_may_have_no_children_runs_its_jobs_itself(monkeypatch):
    monkeypatch.setattr("multiprocessing.current_process", lambda: SimpleNamespace(daemon=True))
    assert Workers(2).run([lambda tell: os.getpid()] * 2) == [os.getpid()] * 2
