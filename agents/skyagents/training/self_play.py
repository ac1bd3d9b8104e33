"""MaskablePPO self-play: one network learns both seats, against itself and fixed captains."""

import json
import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Any

import numpy as np
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import Logger, TensorBoardOutputFormat

from skyagents.arena.match import MatchResult, match
from skyagents.captains.loading import CAPTAIN_FILE, load
from skyagents.captains.manifest import Manifest
from skyagents.captains.network import NetworkCaptain
from skyagents.training.export import captain_file, sample_vectors
from skyagents.training.opponents import Opponents
from skyagents.training.policy import CaptainPolicy
from skyagents.training.recipe import SELF, Recipe
from skyagents.training.run_folder import claim_folder, write_whole
from skyagents.training.survey import survey
from skyagents.training.vec_env import BattleVecEnv
from skyenv import Captain, RandomCaptain, Scenario, load_scenario
from skyenv.captain import Observations

PATIENCE = 5

Progress = Callable[[int, int], object]
"""Is told the steps done and the steps in all."""


@dataclass(frozen=True)
class Trained:
    folder: Path
    captain: Path
    steps: int
    interrupted: bool
    scores: dict[str, MatchResult]
    """Against each judge, on seeds that training did not use."""


def train(recipe: Recipe, out: Path | None = None, on_progress: Progress | None = None) -> Trained:
    """Train a captain into a new folder. Ctrl-C stops early and keeps what has been learned."""
    scenario = load_scenario(recipe.scenario)
    judges = {name: load(name) for name in recipe.judges}
    captains = {name: RandomCaptain() if name == SELF else load(name) for name in recipe.opponents}
    opponents = Opponents(captains, recipe.opponents, recipe.ppo.battles)
    folder = claim_folder(out, scenario.name)
    write_whole(folder / "recipe.json", recipe.model_dump_json(indent=2).encode())
    learning_seed, checkpoint_seed, judging_seed = (
        np.random.SeedSequence(recipe.seed).generate_state(3).tolist()
    )

    sample = survey(scenario, list(captains.values()), learning_seed)
    env = BattleVecEnv(
        scenario, recipe.ppo.battles, opponent=opponents, strict=True, patience=PATIENCE
    )
    model = _learner(recipe, env, sample, learning_seed)
    model.set_logger(Logger(None, [TensorBoardOutputFormat(str(folder / "tensorboard"))]))
    coach = _Coach(recipe, scenario, opponents, judges, checkpoint_seed, folder, on_progress)
    interrupted = False
    try:
        model.learn(coach.total_steps, callback=coach)
    except KeyboardInterrupt:
        interrupted = True

    scores = coach.checkpoint(model, recipe.judging_games, judging_seed)
    model.logger.dump(model.num_timesteps)
    model.logger.close()
    return Trained(folder, folder / CAPTAIN_FILE, model.num_timesteps, interrupted, scores)


def _learner(recipe: Recipe, env: BattleVecEnv, sample: Observations, seed: int) -> MaskablePPO:
    ppo = recipe.ppo
    return MaskablePPO(
        CaptainPolicy,
        env,
        learning_rate=lambda remaining: ppo.learning_rate * max(remaining, 0.02),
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


class _Coach(BaseCallback):
    """Between updates: renews the self-play opponent, eases the entropy, saves and scores."""

    model: MaskablePPO

    def __init__(
        self,
        recipe: Recipe,
        scenario: Scenario,
        opponents: Opponents,
        judges: dict[str, Captain],
        seed: int,
        folder: Path,
        on_progress: Progress | None,
    ) -> None:
        super().__init__()
        self.recipe, self.scenario, self.opponents, self.judges = (
            recipe,
            scenario,
            opponents,
            judges,
        )
        self.seed, self.folder, self.on_progress = seed, folder, on_progress
        self.total_steps = (
            math.ceil(recipe.steps / recipe.ppo.update_steps) * recipe.ppo.update_steps
        )
        self._checkpoints = 0

    def _on_rollout_start(self) -> None:
        ppo, done = self.recipe.ppo, self.model.num_timesteps / self.total_steps
        self.model.ent_coef = ppo.entropy + (ppo.final_entropy - ppo.entropy) * done
        about = self._manifest(self.model)
        self.opponents.captains[SELF] = NetworkCaptain(captain_file(self.model.policy, about))
        if int(done * self.recipe.checkpoints) > self._checkpoints:
            self._checkpoints = int(done * self.recipe.checkpoints)
            self.checkpoint(self.model, math.ceil(self.recipe.judging_games / 10), self.seed)

    def _on_step(self) -> bool:
        if self.on_progress is not None:
            self.on_progress(self.num_timesteps, self.total_steps)
        return True

    def checkpoint(self, model: MaskablePPO, games: int, seed: int) -> dict[str, MatchResult]:
        """Save the captain as it stands, and log its scores. Self-play's reward says nothing."""
        about = self._manifest(model)
        about.test_vectors = list(sample_vectors(model.policy, self.scenario))
        content = captain_file(model.policy, about)
        write_whole(self.folder / "checkpoints" / f"{model.num_timesteps:012}.onnx", content)
        write_whole(self.folder / CAPTAIN_FILE, content)
        captain = NetworkCaptain(content)
        scores = {
            name: match(captain, judge, self.scenario, games, seed=seed)
            for name, judge in self.judges.items()
        }
        for name, result in scores.items():
            model.logger.record(f"score/{name}", result.score)
        return scores

    def _manifest(self, model: MaskablePPO) -> Manifest:
        return Manifest(
            scenario=self.scenario.model_dump(mode="json"),
            recipe=_without_folders(self.recipe),
            steps=model.num_timesteps,
        )


def _without_folders(recipe: Recipe) -> dict[str, Any]:
    """Captain files get passed around, and must not tell where their author keeps things."""
    tables: dict[str, Any] = json.loads(recipe.model_dump_json())
    return tables | {
        "seed": str(recipe.seed),  # JSON numbers lose integers above 2**53
        "scenario": PurePath(recipe.scenario).name,
        "judges": [PurePath(name).name for name in recipe.judges],
        "opponents": [[PurePath(name).name, share] for name, share in recipe.opponents.items()],
    }
