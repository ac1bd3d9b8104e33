"""Several training seeds on this machine. `test_cluster.py` has them on a cluster."""

import json
import statistics
from pathlib import Path

import pytest

from skyagents.training.recipe import load_recipe
from skyagents.training.seeds import train_seeds
from skyagents.training.self_play import resume


def test_each_seed_is_its_lone_run_and_the_spread_is_over_them(skyenv, tiny_recipe, trained):
    status, printed, notices = skyenv(f"train {tiny_recipe} --seeds 1,0 --cores 1 --json")
    result = json.loads(printed)
    assert not status and "seed 1: " in notices and result["folder"] == "runs/raid-seeds-1"
    one, zero = (Path(run["captain"]).read_bytes() for run in result["runs"])
    assert zero == trained.captain.read_bytes() != one
    scores = [run["scores"]["random"]["score"] for run in result["runs"]]
    assert result["spread"]["random"] == {
        "mean": statistics.mean(scores), "deviation": statistics.stdev(scores),
        "least": min(scores), "most": max(scores),
    }  # fmt: skip


def test_a_seed_that_had_not_begun_resumes_as_a_lone_run(tiny_recipe, trained, tmp_path):
    def interrupt(seed, steps, scores):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train_seeds(load_recipe(tiny_recipe), [1, 0], tmp_path, cores=1, on_checkpoint=interrupt)
    assert (tmp_path / "seed-1/state.npz").exists()
    assert resume(tmp_path / "seed-0").captain.read_bytes() == trained.captain.read_bytes()


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("--seeds 1", "from 2 to 100 seeds"),
        ("--seeds 1..999999999", "from 2 to 100 seeds"),
        ("--seeds 1,2,1", "seed 1 is given twice"),
        ("--seeds 1,two", "a seed must be"),
        ("--seeds 1,2 --seed 3", "not both"),
        ("--seeds 1,2 --cores 0", "cores must be"),
        ("--seeds 1,2 --from nobody", "not a trained captain"),
        ("--seeds 1,2 --resume run", "its own recipe"),
        ("--cluster tcp://127.0.0.1:0", "add --seeds"),
    ],
)
def test_a_mistake_is_named_and_leaves_nothing(skyenv, line, words):
    assert words in skyenv(f"train {line}")[0] and not list(Path().iterdir())
