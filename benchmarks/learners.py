"""The two learners of the baseline table. A finished run is kept, and is not trained again."""

import json
import sys
from functools import partial
from pathlib import Path

import numpy as np

import skyagents
import skyenv
from skyagents.files import write_whole
from skyagents.suite.protocol import STANDARD
from skyenv.sheets.deck import mixed

sys.path.insert(0, str(Path(__file__).parents[1]))  # for the examples

LESSONS = [name for name in (STANDARD.exact, *STANDARD.scenarios) if name != "held-out"]
JUDGE = "gunner"  # neither learner trains against it
POINTS = 10
BASELINE = Path(__file__).parents[1] / "configs" / "recipes" / "baseline.toml"


def lessons():
    return mixed("mix", [(skyenv.load_scenario(name), 1) for name in LESSONS])


def judged(captain, games):
    return skyagents.match(captain, JUDGE, lessons(), games, seed=101).score


def stock_ppo(folder, steps, seed, games):
    """As in the example. Gives each point of its learning curve as steps and score."""
    import torch

    from examples.maskable_ppo import Captain, learner

    torch.set_num_threads(1)
    model, curve = learner(lessons(), seed), []
    for goal in np.linspace(0, steps, POINTS + 1)[1:]:
        if (more := int(goal) - model.num_timesteps) > 0:
            model.learn(more, reset_num_timesteps=False)
            curve.append((model.num_timesteps, judged(Captain(model), games)))
    model.save(folder / "model.zip")
    return curve


def load_stock_ppo(folder):
    from sb3_contrib import MaskablePPO

    from examples.maskable_ppo import Captain

    return Captain(MaskablePPO.load(folder / "model.zip", device="cpu"))


def recipe(folder, steps, seed, games):
    from skyagents.training.recipe import load_recipe
    from skyagents.training.run_folder import CHECKPOINTS, RECIPE
    from skyagents.training.self_play import resume, train

    if ((run := folder / "run") / RECIPE).exists():
        trained = resume(run)
    else:
        mix = dict.fromkeys(LESSONS, 1)
        trained = train(load_recipe(BASELINE, mix=mix, steps=steps, seed=seed), run)
    if trained.interrupted:
        raise KeyboardInterrupt
    return [
        (int(file.stem), judged(file, games)) for file in sorted(run.glob(f"{CHECKPOINTS}/*.onnx"))
    ]


def load_recipe_captain(folder):
    return skyagents.load(folder / "run")


LEARNERS = {"ppo": (stock_ppo, load_stock_ppo), "recipe": (recipe, load_recipe_captain)}


def taught(learner, out, steps, seed, games):
    """A function that makes the trained captain, and its learning curve."""
    teach, load = LEARNERS[learner]
    (folder := out / f"{learner}-{steps}-steps-seed-{seed}").mkdir(exist_ok=True)
    if not (kept := folder / "curve.json").exists():
        print(f"Training {folder.name}", file=sys.stderr, flush=True)
        write_whole(kept, json.dumps(teach(folder, steps, seed, games)).encode())
    return partial(load, folder), json.loads(kept.read_text())
