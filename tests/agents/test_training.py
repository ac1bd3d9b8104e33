"""Self-play: what a run writes, that it repeats, that it learns, and its recipes."""

from pathlib import Path

import numpy as np
import pytest
import torch
from skyagents.training.opponents import Opponents
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import skyagents
from skyagents.training.muon import orthogonalised
from skyagents.training.recipe import load_recipe
from skyagents.training.run_folder import claim_folder
from skyagents.training.self_play import train
from skyagents.training.vec_env import BattleVecEnv
from skyenv import FEATURES, Action, BattleBatch, SkyenvError, load_scenario
from tests.game.support import preferring

CONFIGS = Path(__file__).parents[2] / "configs"


def test_a_run_writes_a_captain_and_checkpoints_and_no_pickles(trained):
    folder = trained.captain.parent
    files = [path for path in folder.rglob("*.*") if path.parent != trained.tensorboard]
    assert sorted(path.relative_to(folder).as_posix() for path in files) == [
        "captain.onnx",
        "checkpoints/000000001024.onnx",
        "checkpoints/000000002048.onnx",
        "recipe.json",
    ]


def test_scores_against_the_judges_are_logged(trained):
    logged = EventAccumulator(str(trained.tensorboard)).Reload().Scalars("score/random")
    assert [point.step for point in logged] == [1024, 2048]
    assert logged[-1].value == pytest.approx(trained.scores["random"].score)


def test_a_seed_fixes_the_whole_run(trained, tiny_recipe, tmp_path):
    again = train(load_recipe(tiny_recipe), tmp_path)
    assert again.captain.read_bytes() == trained.captain.read_bytes()


def test_the_captain_file_does_not_tell_where_things_are_kept(tiny_recipe, trained, tmp_path):
    scenario = tiny_recipe.with_name("own.toml")
    scenario.write_text('extends = "raid"')
    rival = str(trained.captain)
    recipe = load_recipe(tiny_recipe, scenario=str(scenario), judges=[rival], opponents={rival: 1})
    assert b"private-folder" not in train(recipe, tmp_path).captain.read_bytes()


def test_it_learns_to_beat_random_play_from_both_seats(tiny_recipe, tmp_path):
    ppo = load_recipe().ppo.model_dump() | {"battles": 512, "rollout": 16, "minibatches": 16}
    recipe = load_recipe(
        tiny_recipe, steps=250_000, layers=[64], opponents={"random": 1}, judging_games=600, ppo=ppo
    )
    learned = train(recipe, tmp_path).scores["random"].seats
    untaught = skyagents.match("random", "random", games=600).seats
    assert learned[0].ci95[0] > untaught[0].ci95[1]
    assert learned[1].score >= untaught[1].score


def test_the_learner_sits_in_both_seats():
    hunter = [feature.name for feature in FEATURES].index("own_hunter")
    envs = BattleVecEnv("raid", 200)
    envs.seed(0)
    assert 70 < envs.reset()[:, hunter].sum() < 130


def test_ctrl_c_leaves_a_captain(tiny_recipe, tmp_path):
    def interrupt(steps):
        if steps > 600:
            raise KeyboardInterrupt

    stopped = train(load_recipe(tiny_recipe), tmp_path, on_progress=interrupt)
    assert stopped.interrupted
    assert skyagents.load(stopped.captain).manifest.steps == stopped.steps < 2048


def test_training_never_overwrites(trained, tiny_recipe):
    before = trained.captain.read_bytes()
    with pytest.raises(SkyenvError, match="never overwrites"):
        train(load_recipe(tiny_recipe, seed=1), trained.captain.parent)
    assert trained.captain.read_bytes() == before


def test_each_run_gets_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    claimed = [claim_folder(None, name).as_posix() for name in ("raid", "raid", "../..")]
    assert claimed == ["runs/raid-1", "runs/raid-2", "runs/run-1"]


def test_a_mistake_is_found_before_a_folder_is_made(tiny_recipe, tmp_path):
    with pytest.raises(SkyenvError, match="unknown captain 'nobody'"):
        train(load_recipe(tiny_recipe, judges=["nobody"]), tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_each_opponent_keeps_its_share_of_the_battles():
    captains = {"near": preferring(Action.CLOSE), "far": preferring(Action.WITHDRAW)}
    batch = BattleBatch("duel", 8, seed=0)
    batch.reset()
    orders = batch.ask(Opponents(captains, {"near": 3, "far": 1}, 8), 0)
    assert np.array_equal(orders, [Action.CLOSE] * 6 + [Action.WITHDRAW] * 2)


def test_the_default_recipe_holds_a_doctrine_out():
    recipe = load_recipe()
    assert set(recipe.judges) - set(recipe.opponents) == {"gunner"}


def test_a_recipes_files_are_found_from_its_own_folder(tmp_path):
    path = tmp_path / "recipe.toml"
    path.write_text('scenario = "mine.toml"\n[opponents]\n"old.onnx" = 1')
    recipe = load_recipe(path, steps=5)
    assert recipe.scenario == str(tmp_path / "mine.toml")
    assert recipe.opponents == {str(tmp_path / "old.onnx"): 1}
    assert recipe.steps == 5


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("step = 5", "step: unknown key; did you mean 'steps'"),
        ("steps = -1", "steps: must be a whole number from 1"),
        ("[ppo]\ngamma = 2", "ppo.gamma: must be less than or equal to 1"),
        ("[ppo]\nbattles = 1\nrollout = 2\nminibatches = 2", "equal parts of 2 or more"),
        ("[opponents]\nself = 0", "one at least needs a share"),
    ],
)
def test_a_mistake_in_a_recipe_is_named(tmp_path, text, words):
    (tmp_path / "bad.toml").write_text(text)
    with pytest.raises(SkyenvError, match=f"bad.toml: .*{words}"):
        load_recipe(tmp_path / "bad.toml")


@pytest.mark.parametrize("path", sorted(CONFIGS.glob("recipes/*.toml")), ids=lambda path: path.name)
def test_the_recipes_in_configs_load(path):
    assert load_scenario(load_recipe(path).scenario).sides


@pytest.mark.parametrize("shape", [(16, 40), (40, 16)])
def test_muon_evens_out_the_singular_values_and_keeps_the_directions(shape):
    matrix = torch.randn(shape, generator=torch.Generator().manual_seed(0))
    left, _, right = torch.linalg.svd(matrix, full_matrices=False)
    values = left.T @ orthogonalised(matrix) @ right.T
    assert ((values.diag() > 0.6) & (values.diag() < 1.25)).all()
    assert torch.allclose(values, values.diag().diag(), atol=1e-4)
