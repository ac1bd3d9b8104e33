import multiprocessing
import subprocess
import sys
import threading
import time
import warnings
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest

import skyagents
import skyenv
from skyagents.arena import games
from skyenv.engine import threads


@pytest.fixture(autouse=True)
def usual_threads():
    before = skyenv.set_threads(2)
    yield
    skyenv.set_threads(before)


def fingerprint(count=None):
    if count:
        skyenv.set_threads(count)
    batch, rng = skyenv.BattleBatch("open-skies", 3001, seed=5), np.random.default_rng(0)
    masks, seen = batch.reset()[1], []
    for _ in range(60):
        actions = skyenv.random_orders(masks, rng.random((batch.size, 2)))
        observations, masks, rewards, done = batch.step(actions)
        seen.append((observations.sum(dtype=float), rewards.sum(axis=0)[0], done.sum()))
    return seen, batch.records.tobytes(), batch.final_observations.tobytes()


def test_a_batch_is_the_same_on_any_number_of_threads():
    assert fingerprint(1) == fingerprint(2) == fingerprint(7)


@pytest.mark.parametrize(
    ("first", "second", "count"),
    [("rammer", "random", 300), ("admiral", "boarder", 300), ("search@40", "gunner", 4)],
)
def test_a_match_is_the_same_on_any_number_of_threads(monkeypatch, first, second, count):
    monkeypatch.setattr(games, "BATCH", 32)
    results, ended = [], []
    for threads_used in (1, 3):
        skyenv.set_threads(threads_used)
        results.append(skyagents.match(first, second, games=count, on_progress=ended.append))
    assert results[0] == results[1]
    assert sum(ended) == 2 * count


def test_a_users_captain_is_asked_only_from_the_callers_thread(monkeypatch):
    class Watcher(skyenv.RandomCaptain):
        def decide(self, request):
            askers.add(threading.current_thread())
            return super().decide(request)

    askers = set()
    monkeypatch.setattr(games, "BATCH", 8)
    skyagents.match(Watcher(), "random", games=40)
    assert askers == {threading.current_thread()}


def test_ctrl_c_stops_the_batches_that_other_threads_are_playing(monkeypatch):
    class Dawdler(skyenv.RandomCaptain):
        thread_safe = True

        def decide(self, request):
            if interrupted.is_set():
                late.append(request)
            time.sleep(0.002)
            return super().decide(request)

    def interrupt(ended):
        interrupted.set()
        raise KeyboardInterrupt

    interrupted, late = threading.Event(), []
    monkeypatch.setattr(games, "BATCH", 64)
    with pytest.raises(KeyboardInterrupt):
        skyagents.match(Dawdler(), "random", games=640, on_progress=interrupt)
    threads._pool._executor.shutdown()
    assert len(late) < 20  # a batch asks hundreds of times


@pytest.mark.parametrize(
    "method", sorted({"fork", "spawn"} & {*multiprocessing.get_all_start_methods()})
)
def test_workers_of_a_process_with_threads_have_their_own(method):
    expected = fingerprint()
    with (
        warnings.catch_warnings(),
        ProcessPoolExecutor(1, multiprocessing.get_context(method)) as pool,
    ):
        warnings.filterwarnings("ignore", ".*fork", DeprecationWarning)
        assert pool.submit(squares).result(timeout=120) == squares()
        assert pool.submit(fingerprint).result(timeout=120) == expected


def squares():
    return list(threads.each(np.square, range(20)))


def test_several_callers_share_the_pool():
    with ThreadPoolExecutor(3) as callers:
        assert list(callers.map(fingerprint, [None] * 3)) == [fingerprint()] * 3


def test_rows_really_run_in_two_threads_at_once():
    assert rows_after_two_threads_meet() == list(range(101))


def test_the_last_of_several_jobs_gets_help_from_a_thread_that_has_finished():
    def job(last):
        deadline = time.monotonic() + 30
        while last and threads._pool.idle < 1 and time.monotonic() < deadline:
            time.sleep(0.01)
        return rows_after_two_threads_meet() if last else None

    assert list(threads.each(job, [False, True])) == [None, list(range(101))]


def rows_after_two_threads_meet():
    meeting, met, rows = threading.Barrier(2, timeout=30), set(), []

    def loop(start, stop):
        if start < stop and threading.get_ident() not in met:
            met.add(threading.get_ident())
            meeting.wait()
        rows.extend(range(start, stop))

    threads.spread(loop, 101, 5)
    return sorted(rows)


def test_a_jobs_error_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        list(threads.each(lambda n: 1 / n, [2, 1, 0, 3]))


def test_a_thread_that_outlives_the_main_one_can_still_step():
    script = """
import threading, skyenv
def late():
    threading.main_thread().join()
    print(skyenv.BattleBatch("raid", 2000).reset()[1].shape)
skyenv.set_threads(2)
threading.Thread(target=late).start()
"""
    assert "(2000, 2," in subprocess.check_output([sys.executable, "-c", script], text=True)


@pytest.mark.parametrize("count", [0, 1.5, "2", 10**6])
def test_a_bad_count_is_refused(count):
    with pytest.raises(skyenv.SkyenvError, match="threads must be"):
        skyenv.set_threads(count)
