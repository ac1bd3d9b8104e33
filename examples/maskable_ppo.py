"""Stock MaskablePPO on the Gymnasium env, against the random captain.

python examples/maskable_ppo.py
skyenv benchmark examples.maskable_ppo:captain
"""

from pathlib import Path

import gymnasium
import torch
import typer
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import DummyVecEnv

import skyagents
import skyenv

MODEL = Path("runs/examples/maskable_ppo.zip")


class Captain(skyenv.MemorylessCaptain):
    def __init__(self, model):
        self.policy = model.policy

    @torch.no_grad()
    def probabilities(self, observations, masks):
        chances = self.policy.get_distribution(torch.tensor(observations), masks).distribution
        return chances.probs.numpy()


def captain():
    return Captain(MaskablePPO.load(MODEL, device="cpu"))


def learner(scenario, seed):
    envs = DummyVecEnv([lambda: gymnasium.make("skyenv/Battle-v0", scenario=scenario)] * 8)
    return MaskablePPO("MlpPolicy", envs, n_steps=256, seed=seed, device="cpu")


def main(scenario: str = "raid", steps: int = 100_000, games: int = 2000, seed: int = 0):
    def report(when, agent):
        result = skyagents.match(agent, "random", scenario, games)
        low, high = result.ci95
        print(f"{when}: {result.score:.3f} ({low:.3f} to {high:.3f}) in {games} games")

    torch.set_num_threads(1)
    MODEL.parent.mkdir(parents=True, exist_ok=True)
    model = learner(scenario, seed)
    report("before", Captain(model))
    model.learn(steps).save(MODEL)
    report("after", captain())


if __name__ == "__main__":
    typer.run(main)
