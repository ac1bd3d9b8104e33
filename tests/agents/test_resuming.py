"""A run survives a kill and a full disk, and a damaged one is refused."""

import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import skyagents
from skyagents.training.recipe import load_recipe
from skyagents.training.resumption import read_state
from skyagents.training.run import Run
from skyagents.training.self_play import resume, train
from skyenv import SkyenvError

FULL_DISK = Path("/dev/full")


def test_a_killed_run_goes_on_from_its_last_checkpoint(tiny_recipe, tmp_path, skyenv):
    Path("long.toml").write_text(
        tiny_recipe.read_text().replace("checkpoints = 2", "checkpoints = 20")
    )
    command = [Path(sys.executable).with_name("skyenv"), "train", "long.toml", "--out", "run"]
    with subprocess.Popen(
        [*command, "--steps", "20480"], stderr=subprocess.PIPE, text=True
    ) as child:
        next(line for line in child.stderr if "2,048 steps" in line)
        child.kill()
    killed_at = read_state(Path("run/state.npz"))[0].steps
    assert 2048 <= killed_at < 20_480 and skyagents.load("run").manifest.steps
    status, out, notices = skyenv("train --resume run")
    assert status == 0 and "Trained for 20,480 steps" in out
    assert notices.splitlines()[1].split()[0] == f"{killed_at + 1024:,}"


def test_the_weights_the_optimiser_and_the_league_come_back(trained, tmp_path):
    folder = shutil.copytree(trained.captain.parent, tmp_path / "run")
    before, tensors = read_state(folder / "state.npz")
    assert any("exp_avg" in name for name in tensors) and any("momentum" in n for n in tensors)
    run = Run.resume(folder)
    restored = run._policy.whole_state()
    assert restored.keys() == tensors.keys()
    assert all(np.array_equal(restored[name], tensors[name]) for name in tensors)
    assert run._league.past_steps == before.past_steps != [0] * len(before.past_steps)
    assert run._league.scores.tolist() == before.league_scores
    run.close()


@pytest.mark.skipif(not FULL_DISK.exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("file", ["state.npz", "checkpoints/000000002048.onnx"])
def test_a_full_disk_is_named_and_spoils_no_checkpoint(tiny_recipe, tmp_path, file):
    def fill_the_disk(steps, scores):
        (tmp_path / f"{file}.part").symlink_to(FULL_DISK)

    with pytest.raises(SkyenvError, match=r"No space left on device.*--resume"):
        train(load_recipe(tiny_recipe), tmp_path, on_checkpoint=fill_the_disk)
    assert read_state(tmp_path / "state.npz")[0].steps == 1024
    assert resume(tmp_path).steps == 2048


@pytest.mark.parametrize(
    ("file", "words"),
    [
        ("state.npz", "checkpoint is damaged"),
        ("checkpoints/000000001024.onnx", "not a whole ONNX"),
        ("recipe.json", "not valid JSON"),
    ],
)
@pytest.mark.parametrize("kept", [0, 0.5])
def test_a_damaged_run_is_refused(trained, tmp_path, file, words, kept):
    folder = shutil.copytree(trained.captain.parent, tmp_path / "run")
    content = (folder / file).read_bytes()
    (folder / file).write_bytes(content[: int(kept * len(content))])
    with pytest.raises(SkyenvError, match=words):
        resume(folder)


def test_a_changed_scenario_is_refused(tiny_recipe, tmp_path):
    (own := tmp_path / "own.toml").write_text('extends = "raid"')
    train(load_recipe(tiny_recipe, scenario=str(own)), tmp_path / "run")
    own.write_text('extends = "raid"\nrounds = 5')
    with pytest.raises(SkyenvError, match="the scenario has changed"):
        resume(tmp_path / "run")


@pytest.mark.parametrize(
    ("line", "words"),
    [("--resume .", "is not a training run"), ("--resume . --steps 5", "its own recipe")],
)
def test_a_mistaken_resume_is_named(skyenv, line, words):
    assert words in skyenv(f"train {line}")[0]


def test_ctrl_c_just_after_a_checkpoint_leaves_it_as_it_was(tiny_recipe, trained, tmp_path):
    stopped = train(
        load_recipe(tiny_recipe), tmp_path,
        on_checkpoint=lambda *_: signal.raise_signal(signal.SIGINT),
    )  # fmt: skip
    unbroken = trained.captain.with_name("checkpoints") / "000000001024.onnx"
    assert stopped.interrupted and stopped.captain.read_bytes() == unbroken.read_bytes()


def test_a_run_without_its_state_is_not_begun_again(trained, tmp_path):
    folder = shutil.copytree(trained.captain.parent, tmp_path / "run")
    (folder / "state.npz").unlink()
    with pytest.raises(SkyenvError, match="has lost its state"):
        resume(folder)


def test_a_run_that_is_still_training_cannot_be_resumed(tiny_recipe, tmp_path):
    with pytest.raises(SkyenvError, match="still training"):
        train(load_recipe(tiny_recipe), tmp_path, on_checkpoint=lambda *_: resume(tmp_path))


def test_a_run_outlives_the_captain_that_it_came_from(tiny_recipe, trained, tmp_path):
    parent = shutil.copy(trained.captain, tmp_path)
    train(load_recipe(tiny_recipe, start_from=parent, layers=[7, 7]), tmp_path / "run")
    Path(parent).unlink()
    assert resume(tmp_path / "run").recipe.layers == (16,)
