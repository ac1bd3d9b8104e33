"""Without a GPU the kernels are only compiled. With one, they must match the processor's bits."""

import pickle
from pathlib import Path
from types import SimpleNamespace

import numba
import numpy as np
import pytest
from numba import cuda

import skyagents
import skyenv
from skyenv import Action, BattleBatch, SkyenvError, devices
from skyenv.devices import launching

needs_a_gpu = pytest.mark.skipif(not cuda.is_available(), reason="there is no GPU")
PROPERTIES = "seeds", "next_seeds", "masked", "endings", "winners", "rounds", "tallies"


def tour(device, scenario="open-skies", size=1000, steps=150):
    """All that a batch gives, through every method."""
    batch, rng = BattleBatch(scenario, size, seed=7, device=device), np.random.default_rng(0)
    observations, masks = batch.reset()
    yield observations
    for step in range(steps):
        actions = skyenv.random_orders(masks, rng.random((size, 2)))
        actions[step % size] = Action.RAM.value  # which is seldom legal
        observations, masks, *rest = batch.step(actions)
        yield from (actions, observations, masks, *rest, batch.final_observations)
    yield from (getattr(batch, name) for name in PROPERTIES)
    batch, some = pickle.loads(pickle.dumps(batch)), np.arange(1, size, 3)
    batch.set_scenario("duel", slots=some)
    batch.forbid(np.eye(len(Action))[[Action.CLOSE, Action.DIVE]], slots=some)
    yield from batch.reset(11, slots=some)
    batch.entrust(skyenv.RandomCaptain(), 0, slots=some)
    for _ in range(steps):
        orders = batch.ask(skyenv.RandomCaptain(), 1, slots=some)
        yield from batch.advance(np.stack([orders, orders], axis=1), slots=some)
    there = devices.device_named(device).put
    yield from batch.observe(there(some % 2), slots=there(some))
    yield from (*batch.observe(1), batch.asked(0), batch.state(), batch.final_observations)
    yield from (batch.views(1, slots=some), batch.entrusted_orders, batch.records)


def test_every_kernel_that_a_batch_runs_compiles_to_ptx(monkeypatch):
    launched = {}

    def run(kernel, rows, *arguments, least=None):
        launched[kernel] = numba.int64, numba.typeof(arguments)
        kernel(rows, *arguments)

    monkeypatch.setattr(devices.Device, "run", staticmethod(run))
    list(tour("cpu", "raid", 4, 100))
    skyagents.match("rammer", "random", games=2)
    assert len(launched) == 9
    # numba-cuda asks the device which code to make for each rule, even with `cc` given.
    h100 = SimpleNamespace(compute_capability=(9, 0))
    monkeypatch.setattr(cuda.dispatcher, "get_current_device", lambda: h100)
    for kernel, signature in launched.items():
        with launching.rounding_as_the_processor():
            ptx, _ = cuda.compile_ptx(launching.for_gpu(kernel).py_func, signature, cc=(9, 0))
        # The assembler may fuse any product that is not marked with its rounding.
        assert "mul.f64" not in ptx and not launching.for_gpu(kernel).targetoptions["lto"]
        assert ".target sm_90" in ptx and ".entry" in ptx


@pytest.mark.skipif(cuda.is_available(), reason="there is a GPU")
def test_asking_for_a_gpu_that_is_not_there_is_a_clear_error(skyenv):
    with pytest.raises(SkyenvError, match="needs an NVIDIA GPU and its driver"):
        BattleBatch(device="cuda")
    assert "needs an NVIDIA GPU" in skyenv("match rammer random --device cuda")[0]
    assert "needs an NVIDIA GPU" in skyenv("train --device cuda --out run")[0]
    assert not Path("run").exists()


def test_a_missing_extra_and_an_unknown_device_are_named(monkeypatch):
    monkeypatch.setattr(devices, "find_spec", lambda name: None)
    with pytest.raises(SkyenvError, match=r'pip install ".\[cuda\]"'):
        devices._gpu.__wrapped__()
    with pytest.raises(SkyenvError, match="must be 'cpu' or 'cuda', not 'cuda:1'"):
        BattleBatch(device="cuda:1")


@needs_a_gpu
@pytest.mark.parametrize("scenario", ["raid", "blockade", "open-skies"])
def test_a_gpu_gives_the_same_battles_bit_for_bit(scenario):
    for here, there in zip(tour("cpu", scenario), tour("cuda", scenario), strict=True):
        there = devices.device_of(there).get(there)
        assert (here.dtype, here.shape) == (there.dtype, there.shape)
        assert here.tobytes() == there.tobytes()


@needs_a_gpu
@pytest.mark.parametrize(
    "pairing", [("rammer", "boarder"), ("gunner", "runner"), ("admiral", "random")]
)
def test_a_match_on_a_gpu_is_the_same(pairing):
    results = [skyagents.match(*pairing, "open-skies", 3000, device=on) for on in ("cpu", "cuda")]
    assert results[0] == results[1]


@needs_a_gpu
def test_torch_takes_the_observations_without_a_copy_and_gives_actions():
    import torch

    batch = BattleBatch("raid", 64, seed=0, strict=True, device=torch.device("cuda"))
    observations, masks = batch.reset()
    assert torch.as_tensor(observations, device="cuda").data_ptr() == observations.data.ptr
    actions = torch.from_dlpack(masks).argmax(dim=-1)
    batch.step(actions)
    with pytest.raises(SkyenvError, match="slot 5: action 99 is outside"):
        actions[:5], actions[5] = torch.from_dlpack(batch.reset()[1])[:5].argmax(dim=-1), 99
        batch.step(actions)


@needs_a_gpu
def test_a_captain_learns_on_a_gpu_and_its_run_resumes(tmp_path):
    from skyagents.training.recipe import load_recipe
    from skyagents.training.run import Run
    from skyagents.training.self_play import resume

    recipe = load_recipe(device="cuda", steps=1_000_000, judges=["random"])
    run = Run.begin(recipe, tmp_path)
    run.update()
    run.checkpoint()
    run.close()
    assert resume(tmp_path).scores["random"].score > 0.8
