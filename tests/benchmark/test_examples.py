"""Other people's libraries, on our environments. These need the `examples` extra."""

import importlib
import os
from pathlib import Path

import pytest

import skyagents
import skyenv as game

pytestmark = pytest.mark.filterwarnings("ignore:PettingZoo in TorchRL is tested using")
need = importlib.import_module if os.environ.get("CI") else pytest.importorskip


@pytest.mark.parametrize("flat", [False, True])
@pytest.mark.parametrize("form", [game.env, game.parallel_env])
def test_torchrl_plays_a_battle_to_its_end(form, flat):
    env = form(flat=flat, strict=True)
    wrapped = need("torchrl.envs").PettingZooWrapper(env, use_mask=True, seed=0)
    last = wrapped.rollout(10_000)[-1]["next"]
    paid = [reward for key in wrapped.reward_keys for reward in last[key].flatten().tolist()]
    assert env.battle.over and paid == pytest.approx(env.battle.rewards)


@pytest.mark.parametrize(
    ("name", "library"),
    [
        ("maskable_ppo", "sb3_contrib"),
        ("supersuit_self_play", "supersuit"),
        ("torchrl_self_play", "torchrl"),
    ],
)
def test_an_example_trains_a_captain_that_the_benchmark_takes(
    name, library, tiny_suite, skyenv, monkeypatch, capsys
):
    need(library)
    monkeypatch.syspath_prepend(Path(__file__).parents[2])
    importlib.import_module(f"examples.{name}").main(steps=1000, games=50)
    before, after = capsys.readouterr().out.splitlines()
    again = skyagents.match(f"examples.{name}:captain", "random", games=50)
    assert before.startswith("before") and after.startswith(f"after: {again.score:.3f}")
    scored = skyagents.benchmark(f"examples.{name}:captain", suite=tiny_suite, cores=1)
    assert 0 < scored.captains[0].exploitability < 0.5
