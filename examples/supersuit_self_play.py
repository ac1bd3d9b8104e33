"""Self-play on the Parallel env: SuperSuit makes each seat an env for one Stable-Baselines3 model.

python examples/supersuit_self_play.py
skyenv benchmark examples.supersuit_self_play:captain
"""

from pathlib import Path

import numpy as np
import supersuit
import torch
import typer
from sb3_contrib import MaskablePPO
from stable_baselines3.common.utils import set_random_seed
from stable_baselines3.common.vec_env import VecEnvWrapper

import skyagents
import skyenv

MODEL = Path("runs/examples/supersuit_self_play.zip")


class MasksFromInfos(VecEnvWrapper):
    """SuperSuit passes infos on, but not the calls by which MaskablePPO asks for masks."""

    def reset(self):
        observations = self.venv.reset()
        self.infos = self.venv.reset_infos
        return observations

    def step_wait(self):
        observations, rewards, dones, self.infos = self.venv.step_wait()
        return observations, rewards, dones, self.infos

    def has_attr(self, name):
        return name == "action_masks"

    def env_method(self, name, *args, **kwargs):
        return np.array([info["action_mask"] for info in self.infos])

    def get_attr(self, name, indices=None):
        return [getattr(self.venv, name)] * self.num_envs


class Captain(skyenv.MemorylessCaptain):
    def __init__(self, model):
        self.model = model

    @torch.no_grad()
    def probabilities(self, observations, masks):
        chances = self.model.policy.get_distribution(torch.tensor(observations), masks)
        return chances.distribution.probs.numpy()


def captain():
    return Captain(MaskablePPO.load(MODEL, device="cpu"))


def main(scenario: str = "raid", steps: int = 400_000, games: int = 2000, seed: int = 0):
    def report(when, agent):
        result = skyagents.match(agent, "random", scenario, games)
        low, high = result.ci95
        print(f"{when}: {result.score:.3f} ({low:.3f} to {high:.3f}) in {games} games")

    torch.set_num_threads(1)
    MODEL.parent.mkdir(parents=True, exist_ok=True)
    seats = supersuit.pettingzoo_env_to_vec_env_v1(skyenv.parallel_env(scenario, flat=True))
    envs = supersuit.concat_vec_envs_v1(seats, 16, base_class="stable_baselines3")
    # SuperSuit has no seed() for the model to call, so the dice and the model are seeded here.
    envs.venv.reset(seed=seed)
    set_random_seed(seed)
    model = MaskablePPO(
        "MlpPolicy",
        MasksFromInfos(envs),
        1e-3,
        n_steps=128,
        batch_size=512,
        n_epochs=4,
        device="cpu",
    )
    report("before", Captain(model))
    model.learn(steps).save(MODEL)
    report("after", captain())


if __name__ == "__main__":
    typer.run(main)
