"""MaskablePPO self-play: one network learns both seats, against itself and fixed captains."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import cast

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import Logger, TensorBoardOutputFormat

from skyagents.captains.loading import CAPTAIN_FILE, load_unattended
from skyagents.captains.network import NetworkCaptain
from skyagents.files import write_whole
from skyagents.training.checkpoints import Checkpoints, Scores
from skyagents.training.opponents import Opponents
from skyagents.training.policy import CaptainPolicy
from skyagents.training.recipe import SELF, Recipe
from skyagents.training.run_folder import LOGS, claim_folder
from skyagents.training.survey import survey
from skyagents.training.vec_env import BattleVecEnv
from skyenv import load_scenario
from skyenv.captain import Observations

PATIENCE = 5
LAST_LEARNING_RATE = 0.02  # of the first


@dataclass(frozen=True)
class Trained:
    captain: Path
    tensorboard: Path
    steps: int
    interrupted: bool
    scores: Scores
    """On seeds that training did not use."""


def train(
    recipe: Recipe,
    out: Path | None = None,
    *,
    on_progress: Callable[[int], object] = lambda steps: None,
    on_checkpoint: Callable[[int, Scores], object] = lambda steps, scores: None,
) -> Trained:
    """Train a captain into a new folder. Ctrl-C stops early and keeps what has been learned."""
    scenario = load_scenario(recipe.scenario)
    judges = {name: load_unattended(name, scenario) for name in recipe.judges}
    # Random play holds the network's place until there is one.
    rivals = {
        name: load_unattended("random" if name == SELF else name, scenario)
        for name in recipe.opponents
    }
    folder = claim_folder(out, scenario.name)
    write_whole(folder / "recipe.json", recipe.model_dump_json(indent=2).encode())
    seeds = np.random.SeedSequence(recipe.seed).generate_state(3).tolist()
    learning_seed, checkpoint_seed, judging_seed = seeds

    opponents = Opponents(rivals, recipe.opponents, recipe.ppo.battles)
    env = BattleVecEnv(
        scenario, recipe.ppo.battles, opponent=opponents, strict=True, patience=PATIENCE
    )
    sample = survey(scenario, list(rivals.values()), learning_seed)
    model = _learner(recipe, env, sample, learning_seed)
    model.set_logger(Logger(None, [TensorBoardOutputFormat(str(folder / LOGS))]))
    checkpoints = Checkpoints(recipe, scenario, judges, folder)
    coach = _Coach(opponents, checkpoints, checkpoint_seed, on_progress, on_checkpoint)
    coach.init_callback(model)
    interrupted = False
    try:
        model.learn(recipe.whole_steps, callback=coach)
    except KeyboardInterrupt:
        interrupted = True

    scores = coach.checkpoint(recipe.judging_games, judging_seed)
    model.logger.close()
    return Trained(folder / CAPTAIN_FILE, folder / LOGS, model.num_timesteps, interrupted, scores)


def _learner(recipe: Recipe, env: BattleVecEnv, sample: Observations, seed: int) -> MaskablePPO:
    torch.set_num_threads(recipe.threads)
    ppo = recipe.ppo
    return MaskablePPO(
        CaptainPolicy,
        env,
        learning_rate=lambda remaining: ppo.learning_rate * max(remaining, LAST_LEARNING_RATE),
        n_steps=ppo.rollout,
        batch_size=ppo.update_steps // ppo.minibatches,
        n_epochs=ppo.epochs,
        gamma=ppo.gamma,
        gae_lambda=ppo.gae_lambda,
        clip_range=ppo.clip_range,
        policy_kwargs={"sample": sample, "layers": recipe.layers},
        stats_window_size=2000,
        seed=seed,
        device="cpu",
    )


@dataclass
class _Coach(BaseCallback):
    """Between updates: renews the self-play opponent, eases the entropy, saves and scores."""

    opponents: Opponents
    checkpoints: Checkpoints
    seed: int
    on_progress: Callable[[int], object]
    on_checkpoint: Callable[[int, Scores], object]
    saved: int = 0

    def __post_init__(self) -> None:
        super().__init__()

    def _on_rollout_start(self) -> None:
        model, recipe = cast(MaskablePPO, self.model), self.checkpoints.recipe
        ppo, done = recipe.ppo, model.num_timesteps / recipe.whole_steps
        model.ent_coef = ppo.entropy + (ppo.final_entropy - ppo.entropy) * done
        self.opponents.captains[SELF] = self._snapshot()
        if (due := int(done * recipe.checkpoints)) > self.saved:
            self.saved = due
            scores = self.checkpoint(math.ceil(recipe.judging_games / 10), self.seed)
            self.on_checkpoint(model.num_timesteps, scores)

    def _on_step(self) -> bool:
        self.on_progress(self.num_timesteps)
        return True

    def checkpoint(self, games: int, seed: int) -> Scores:
        captain = self._snapshot()
        self.checkpoints.save(captain)
        scores = self.checkpoints.score(captain, games, seed)
        for judge, result in scores.items():
            self.logger.record(f"score/{judge}", result.score)
        self.logger.dump(self.model.num_timesteps)
        return scores

    def _snapshot(self) -> NetworkCaptain:
        policy = cast(CaptainPolicy, self.model.policy)
        return self.checkpoints.snapshot(policy, self.model.num_timesteps)
