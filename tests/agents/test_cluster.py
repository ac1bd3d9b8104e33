"""Jobs on a real Dask cluster on loopback, whose worker is in another folder than the test."""

import os
import shutil
import socket
import sys
import time
from pathlib import Path

import psutil
import pytest
from distributed import Client, LocalCluster

import skyagents
from skyagents.captains import roster
from skyagents.files import program_digest
from skyagents.jobs import Workers
from skyagents.lab.compare import sweep
from skyagents.lab.parts import Effort
from skyagents.lab.sweeps import Sweep
from skyagents.training.recipe import load_recipe
from skyagents.training.self_play import resume, train
from skyenv import SkyenvError
from tests.agents.conftest import TINY
from tests.benchmark.agents import Raises

FIELD = ["rammer", "mine.onnx", "search@2+mine.onnx"]


def on_loopback(workers, **options):
    return LocalCluster(
        n_workers=workers, host="127.0.0.1", dashboard_address=None, silence_logs=50,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"}, **options,
    )  # fmt: skip


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    """The worker has two threads, so that jobs which shared a process's state would differ."""
    elsewhere = f"import os\nos.chdir({str(tmp_path_factory.mktemp('worker'))!r})"
    with (
        on_loopback(1, threads_per_worker=2, memory_limit=0, preload=[elsewhere]) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture
def address(client):
    return client.scheduler.address


@pytest.fixture(autouse=True)
def own_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(roster.file_of("midshipman"), "mine.onnx")
    Path("base.toml").write_text('extends = "raid"\nrounds = 2')
    Path("mine.toml").write_text('extends = "base.toml"\nrules.climb_bonus = 3')


@pytest.fixture
def closed_port(monkeypatch):
    monkeypatch.setattr("skyagents.jobs.cluster.CONNECT_SECONDS", 0.1)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"tcp://127.0.0.1:{reserved.getsockname()[1]}"


def test_a_tournament_of_files_is_the_local_one_though_a_worker_is_killed(client, address):
    (before,), ended = client.run(os.getpid).values(), []

    def kill_at_first(games):
        if not ended:
            psutil.Process(before).kill()
        ended.append(games)

    there = skyagents.tournament(
        FIELD, "mine.toml", 4, cores=1, cluster=address, on_progress=kill_at_first
    )
    assert there == skyagents.tournament(FIELD, "mine.toml", 4, cores=1) and sum(ended) == 12
    assert before not in client.run(os.getpid).values()
    assert os.getcwd() not in client.run(os.getcwd).values()  # noqa: PTH109


def test_the_benchmark_prints_the_same(skyenv, address, caplog):
    line = "benchmark mine.onnx --only duel --games 4 --json"
    status, printed, _ = skyenv(f"{line} --cluster {address}")
    assert not status and printed == skyenv(f"{line} --cores 1")[1]
    assert caplog.text.count("--nthreads 1") == 1


def test_a_captains_fault_is_the_local_one(address):
    faults = []
    for where in ({"cores": 1}, {"cluster": address}):
        with pytest.raises(skyagents.CaptainFaultError) as caught:
            skyagents.tournament(["gunner", Raises, "random"], games=40, **where)
        faults.append((str(caught.value), caught.value.saved))
    assert faults[0] == faults[1]


def test_seeds_come_back_as_their_lone_runs(skyenv, address):
    own = TINY.replace('["random"]', '["mine.onnx"]').replace("rammer", '"mine.onnx"')
    Path("recipe.toml").write_text(f'scenario = "mine.toml"\nstart_from = "mine.onnx"\n{own}')
    status, printed, _ = skyenv(f"train recipe.toml --seeds 4,5 --out all --cluster {address}")
    assert not status
    for seed in (4, 5):
        alone, folder = train(load_recipe("recipe.toml", seed=seed)), Path(f"all/seed-{seed}")
        for file in alone.captain.parent.rglob("*.onnx"):
            twin = folder / file.relative_to(alone.captain.parent)
            assert twin.read_bytes() == file.read_bytes()
        assert f"{alone.scores['mine.onnx'].score:.3f}" in printed
        assert any((folder / "tensorboard").iterdir())
    assert resume(folder).steps == alone.steps


def test_a_sweep_is_the_local_one_and_its_parts_are_kept_here(address, lab_parts, closed_port):
    def swept(**where):
        return sweep(Sweep("mine.toml", "rounds"), [1, 2], Effort(0.003, 2, **where)).scenarios

    there = swept(cluster=address)
    assert len(list(lab_parts.glob("*/*.npz"))) == 2 and swept(cluster=closed_port) == there
    shutil.rmtree(lab_parts)
    assert swept(cores=1) == there


def test_ctrl_c_stops_the_running_job_and_begins_no_other(client, address, tmp_path):
    def endless(tell):
        with (tmp_path / "begun").open("a") as begun:
            begun.write("x")
        for _ in range(3000):
            tell(0.5)
            time.sleep(0.01)

    def interrupt(done):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Workers(cluster=address).run([endless] * 4, on_progress=interrupt)
    began = time.monotonic()
    assert Workers(cluster=address).run([lambda tell: "free"]) == ["free"]
    assert time.monotonic() - began < 10 and Path("begun").read_text() == "x"


@pytest.mark.parametrize("as_object", [False, True])
def test_a_captains_module_that_a_worker_lacks_is_named(address, monkeypatch, tmp_path, as_object):
    Path("only_here.py").write_text("import skyenv\nclass Agent(skyenv.RandomCaptain): pass")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "only_here", raising=False)
    captain = skyagents.load("only_here:Agent") if as_object else "only_here:Agent"
    with pytest.raises(SkyenvError, match=r"worker at tcp.* cannot import .*'only_here'"):
        skyagents.tournament([captain, "random"], games=2, cluster=address)


def test_a_worker_with_another_skyenv_is_refused(address, monkeypatch):
    monkeypatch.setattr("skyagents.jobs.cluster.program_digest", lambda: "edited")
    with pytest.raises(SkyenvError, match=r"worker at tcp.* has another version of skyenv"):
        skyagents.tournament(["rammer", "random"], games=2, cluster=address)


def test_a_job_that_kills_every_worker_is_an_error(client, address, monkeypatch):
    monkeypatch.setattr(client.cluster.scheduler, "allowed_failures", 0)
    with pytest.raises(SkyenvError, match="every worker that took one of the jobs died"):
        Workers(cluster=address).run([lambda tell: os._exit(1)])
    client.wait_for_workers(1)


def test_a_scheduler_with_no_workers_is_told_of_and_then_given_up(monkeypatch, caplog):
    monkeypatch.setattr("skyagents.jobs.cluster.PATIENCE", 0)
    with on_loopback(0) as empty, pytest.raises(SkyenvError, match="start some with: dask worker"):
        skyagents.tournament(["rammer", "random"], cluster=empty.scheduler_address)
    assert "has no workers; waiting" in caplog.text


@pytest.mark.parametrize(
    "line",
    [
        "tournament rammer random",
        "benchmark rammer --only raid",
        "tactics mine.toml",
        "compare raid duel",
        "train --seeds 1,2",
    ],
)
def test_an_unreachable_scheduler_is_named_and_leaves_no_run(skyenv, closed_port, lab_parts, line):
    status, _, _ = skyenv(f"{line} --cluster {closed_port}")
    assert f"cannot reach a Dask scheduler at {closed_port}" in status
    assert not list(Path().glob("runs/*"))


def test_a_port_that_is_open_and_silent_is_no_scheduler(skyenv, monkeypatch):
    monkeypatch.setattr("skyagents.jobs.cluster.CONNECT_SECONDS", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        assert "nothing there answers" in skyenv(f"tournament rammer random --cluster {address}")[0]


def test_the_version_names_the_source_that_workers_must_share(skyenv):
    assert program_digest()[:12] in skyenv("--version")[1]


@pytest.mark.parametrize(
    ("typed", "cause"), [("127.0.0.1:abc", "'abc'"), ("127.0.0.1", "missing port"), ("''", "host:")]
)
def test_a_malformed_address_is_named(skyenv, typed, cause):
    assert cause in skyenv(f"tournament rammer random --cluster {typed}")[0]


def test_the_missing_extra_is_named(skyenv, closed_port, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert '".[cluster]"' in skyenv(f"tournament rammer random --cluster {closed_port}")[0]
