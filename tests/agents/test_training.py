"""Self-play: what a run writes, that it repeats, that it learns, and its recipes."""

import json
import signal
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import skyagents
from skyagents.training.arithmetic import quick_arithmetic
from skyagents.training.checkpoints import Checkpoints
from skyagents.training.muon import orthogonalised
from skyagents.training.recipe import load_recipe
from skyagents.training.rollout import Rollout
from skyagents.training.run_folder import claim_folder
from skyagents.training.self_play import resume, train
from skyagents.training.vec_env import BattleVecEnv
from skyenv import FEATURES, Action, BattleBatch, SkyenvError, load_scenario

CONFIGS = Path(__file__).parents[2] / "configs"


def test_a_run_writes_a_captain_and_checkpoints_and_no_pickles(trained):
    folder = trained.captain.parent
    files = [path for path in folder.rglob("*.*") if path.parent != trained.tensorboard]
    assert sorted(path.relative_to(folder).as_posix() for path in files) == [
        "captain.onnx",
        "checkpoints/000000001024.onnx",
        "checkpoints/000000002048.onnx",
        "recipe.json",
        "state.npz",
    ]
    with np.load(folder / "state.npz", allow_pickle=False) as state:
        assert all(state[name].dtype != object for name in state)


def test_scores_against_the_judges_are_logged(trained):
    logged = EventAccumulator(str(trained.tensorboard)).Reload().Scalars("score/random")
    assert [point.step for point in logged] == [1024, 2048]
    assert all(0 <= point.value <= 1 for point in logged)


def test_the_curves_show_seats_endings_orders_entropy_and_speed(trained):
    tags = EventAccumulator(str(trained.tensorboard)).Reload().Tags()["scalars"]
    assert set(tags) >= {
        "score_as_side_0/random", "score_as_side_1/random", "endings/escape", "orders/ram",
        "play/entropy", "play/steps_per_second", "league_share/rammer",
    }  # fmt: skip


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


def test_a_vec_env_seats_its_learner_on_both_sides():
    hunter = [feature.name for feature in FEATURES].index("own_hunter")
    envs = BattleVecEnv("raid", 200)
    envs.seed(0)
    assert 70 < envs.reset()[:, hunter].sum() < 130


def test_advantages_follow_each_seats_own_decisions_and_wait_for_the_next():
    rollout = Rollout(battles=1, decisions=2, inputs=1)

    def step(seats, values, rewards=(0, 0), done=False):
        rollout.add(np.array(seats), 0, 0, 0, np.array(values), 0)
        rollout.pay(np.array([rewards]), np.array([done]))

    step([0, 1], [0.1, -0.2])
    step([0], [0.3], rewards=(0.5, 0.25))
    assert not rollout.is_full
    step([0], [0.6])
    assert rollout.is_full
    rollout.settle(gamma=1, gae_lambda=0.5)
    assert rollout.returns == pytest.approx([0.3 + 0.5 * (0.5 + 0.6 - 0.3), 0.5 + 0.6])
    rollout.carry_over()
    step(np.zeros(0, int), [], rewards=(-1, 1), done=True)
    rollout.settle(gamma=1, gae_lambda=0.5)
    assert rollout.returns == pytest.approx([-1, 0.25 + 1])


def test_sifting_keeps_the_surprising_decisions_and_the_mean_of_the_advantages():
    torch.manual_seed(0)
    rewards = np.tile([-1, 0.1, 0.1, 0.1, 0.1, 0], 2000)
    rollout = Rollout(battles=len(rewards) // 2, decisions=len(rewards), inputs=1)
    rollout.add(np.arange(len(rewards)), rewards[:, None], 0, 0, 0, 0)
    rollout.pay(rewards, np.ones(len(rewards) // 2, bool))
    rollout.settle(gamma=1, gae_lambda=1)
    rollout.sift(4000)
    (kept,) = rollout.get(4000)
    first = kept.observations[:, 0]
    assert ((first == -1).sum(), (first == 0).sum()) == (2000, 0)
    assert kept.advantages.sum() == pytest.approx(rewards.sum(), rel=0.05)


def test_learning_keeps_to_one_thread_and_puts_torchs_settings_back():
    torch.set_num_threads(1)
    matrix, usual = torch.ones(512, 512), torch.backends.mkldnn.matmul.fp32_precision
    with quick_arithmetic():
        in_all, in_this = time.process_time(), time.thread_time()
        for _ in range(100):
            matrix @ matrix
        assert time.process_time() - in_all < 1.5 * (time.thread_time() - in_this)
    assert torch.backends.mkldnn.matmul.fp32_precision == usual


def test_battles_with_nothing_to_decide_are_refused(tiny_recipe, tmp_path, monkeypatch):
    monkeypatch.setattr("skyagents.training.learner.MOST_IDLE_STEPS", 100)
    orders = json.dumps([order.name for order in Action])
    (path := tmp_path / "idle.toml").write_text(f'extends = "raid"\n[[sides]]\nforbid = {orders}')
    with pytest.raises(SkyenvError, match="never ask the learner"):
        train(load_recipe(tiny_recipe, scenario=str(path), seat=0), tmp_path / "run")


def test_ctrl_c_leaves_a_captain(tiny_recipe, tmp_path):
    def interrupt(share):
        if share > 0.6:
            signal.raise_signal(signal.SIGINT)

    stopped = train(load_recipe(tiny_recipe), tmp_path, on_progress=interrupt)
    assert stopped.interrupted
    assert skyagents.load(stopped.captain).manifest.steps <= stopped.steps < 2048
    assert resume(tmp_path).steps == 2048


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


def test_the_last_checkpoint_that_is_near_the_best_is_written_out(
    tiny_recipe, tmp_path, monkeypatch
):
    merits = iter([0.3, 0.9, 0.85, 0.4])
    monkeypatch.setattr(Checkpoints, "merit", lambda *_: next(merits))
    done = train(load_recipe(tiny_recipe, checkpoints=4), tmp_path)
    assert skyagents.load(tmp_path).manifest.steps == done.captain_steps == 1536


def test_only_judges_that_it_has_not_met_choose_the_checkpoint(tiny_recipe):
    recipe = load_recipe(tiny_recipe, judges=["random", "rammer"])
    scores = {"random": SimpleNamespace(score=0.9), "rammer": SimpleNamespace(score=0.1)}
    assert Checkpoints(recipe, load_scenario("raid"), scores, Path()).merit(scores) == 0.9


def test_a_budget_of_minutes_ends_the_run(tiny_recipe, tmp_path):
    assert train(load_recipe(tiny_recipe, minutes=1e-6), tmp_path).steps == 512


def test_an_adapted_captain_begins_as_the_one_that_it_came_from(tiny_recipe, tmp_path):
    ppo = load_recipe(tiny_recipe).ppo.model_dump() | {"learning_rate": 1e-12}
    recipe = load_recipe(tiny_recipe, start_from="lieutenant", scenario="blockade", ppo=ppo)
    adapted, first = skyagents.load(train(recipe, tmp_path).captain), skyagents.load("lieutenant")
    observations, masks = BattleBatch("blockade", 50, seed=0).reset()
    given = observations[:, 0], masks[:, 0]
    np.testing.assert_allclose(
        adapted.probabilities(*given), first.probabilities(*given), atol=1e-4
    )
    np.testing.assert_allclose(adapted.values(given[0]), first.values(given[0]), atol=1e-4)


def test_only_a_network_can_be_adapted(skyenv):
    assert "'rammer' is not a trained captain" in skyenv("train --from rammer")[0]
    assert not Path("runs").exists()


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


def test_a_scratch_table_holds_only_without_a_captain_to_start_from(tmp_path):
    (path := tmp_path / "recipe.toml").write_text('[scratch]\nscenario = "a.toml"\nppo.epochs = 7')
    recipe = load_recipe(path)
    assert (recipe.scenario, recipe.ppo.epochs) == (str(tmp_path / "a.toml"), 7)
    assert load_recipe(path, start_from="admiral") == load_recipe(start_from="admiral")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("step = 5", "step: unknown key; did you mean 'steps'"),
        ("steps = -1", "steps: must be a whole number from 1"),
        ("[ppo]\ngamma = 2", "ppo.gamma: must be less than or equal to 1"),
        ("[ppo]\nbattles = 1\nrollout = 2\nminibatches = 2", "equal parts of 2 or more"),
        ("[ppo]\nsift = 0", "ppo.sift: must be greater than 0"),
        ("scratch = 1", "scratch: must be a table"),
        ("[opponents]\nself = 0", "one at least needs a share"),
        ("steps = 5\nminutes = 1", "give steps or minutes, not both"),
        ("[shaping]\nown = { ram = 1 }", "unknown tally 'ram'; did you mean 'rams'"),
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


def test_divergence_is_named(tiny_recipe, tmp_path):
    ppo = load_recipe(tiny_recipe).ppo.model_dump() | {"learning_rate": 1, "epochs": 20}
    with pytest.raises(SkyenvError, match="has diverged"):
        train(load_recipe(tiny_recipe, layers=[64] * 6, ppo=ppo), tmp_path)


def test_captains_names_are_read_as_people_type_them():
    recipe = load_recipe(opponents={"Self": 1, "RAMMER": 1}, judges=["Rammer"])
    assert (list(recipe.opponents), recipe.judges) == (["self", "rammer"], ("rammer",))
