"""One training run: its learner, its league and its folder."""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Self

import numpy as np
import torch
from stable_baselines3.common.logger import Logger, TensorBoardOutputFormat

from skyagents.captains.graph import Layer, layers_of
from skyagents.captains.loading import CAPTAIN_FILE, load_network, load_unattended
from skyagents.files import write_whole
from skyagents.training import curves, resumption
from skyagents.training.checkpoints import Checkpoints, Scores
from skyagents.training.league import League
from skyagents.training.league_drill import LeagueDrill
from skyagents.training.learner import Learner
from skyagents.training.recipe import PAST, SELF, Recipe
from skyagents.training.resumption import Standing, Tensors
from skyagents.training.run_folder import (
    CHECKPOINTS,
    LOGS,
    STATE,
    claim_folder,
    lock,
    read_recipe,
    write_recipe,
)
from skyagents.training.survey import survey
from skyenv import Captain, Deck, MemorylessCaptain, Scenario, SkyenvError
from skyenv.devices import CPU, device_named
from skyenv.sheets.deck import digest_of


class Run:
    @classmethod
    def begin(cls, recipe: Recipe, out: Path | None) -> Self:
        if inherited := _inheritance(recipe):
            widths = tuple(len(bias) for _, bias in inherited[:-2])
            recipe = recipe.model_copy(update={"layers": widths})

        def claim(scenario_name: str) -> Path:
            write_recipe(folder := claim_folder(out, scenario_name), recipe)
            return folder

        return cls(recipe, claim, inherited=inherited)

    @classmethod
    def resume(cls, folder: Path) -> Self:
        """One that was killed before its first whole checkpoint begins again."""
        recipe = read_recipe(folder)
        if (folder / STATE).exists():
            return cls(recipe, lambda _: folder, stored=resumption.read_state(folder / STATE))
        if len(list(folder.glob(f"{CHECKPOINTS}/*.onnx"))) > 1:
            raise SkyenvError(f"{folder} has lost its {STATE}; begin a new run --from its captain")
        return cls(recipe, lambda _: folder, inherited=_inheritance(recipe))

    def __init__(
        self,
        recipe: Recipe,
        folder_for: Callable[[str], Path],
        *,
        stored: tuple[Standing, Tensors] | None = None,
        inherited: list[Layer] | None = None,
    ) -> None:
        """All that the recipe names is loaded before `folder_for` is called to make a folder."""
        self.recipe, scenario = recipe, recipe.load_scenario()
        _require(recipe.device)
        judges, rivals = _judges_and_rivals(recipe, scenario)
        self.folder = folder_for(scenario.name)
        self._checkpoints = Checkpoints(recipe, scenario, judges, self.folder)
        self._standing = stored[0] if stored else Standing(scenario=digest_of(scenario))
        if self._standing.scenario != digest_of(scenario):
            raise SkyenvError(
                f"the scenario has changed since {self.folder} began; put it back, or begin a "
                "new run --from this one's captain"
            )

        seeds = np.random.SeedSequence(recipe.seed).generate_state(3).tolist()
        first_seed, self._choosing_seed, self._judging_seed = seeds
        seed = (first_seed + self.steps) % 2**32  # a resumed run must not meet the same dice
        self._league = League(recipe, rivals, seed)
        sample = survey(scenario, rivals.values(), first_seed)
        torch.set_num_threads(recipe.threads)
        drill = LeagueDrill(recipe, scenario, self._league, seed)
        self._model = Learner(drill, recipe.ppo, recipe.layers, sample, seed)
        self._policy = self._model.policy
        if stored:
            self._restore(stored[1])
        elif inherited:
            self._policy.adopt(inherited, sample.mean(axis=0))
        self._lock, self._saved_steps = lock(self.folder), self.steps if stored else None
        self._model.set_logger(Logger(None, [TensorBoardOutputFormat(str(self.folder / LOGS))]))
        self._began = time.perf_counter() - self._standing.seconds

    @property
    def steps(self) -> int:
        return self._standing.steps

    @property
    def spent(self) -> float:
        """The share of the budget."""
        if self.recipe.minutes is None:
            return self.steps / self.recipe.whole_steps
        return min(1.0, self._standing.seconds / 60 / self.recipe.minutes)

    @property
    def checkpoint_is_due(self) -> bool:
        return int(self.spent * self.recipe.checkpoints) > self._standing.checkpoints

    @property
    def is_saved(self) -> bool:
        return self._saved_steps == self.steps

    def update(self) -> None:
        """Play one rollout, and learn from it."""
        model, began = self._model, time.perf_counter()
        self._league.renew(lambda: self._checkpoints.snapshot(self._policy, self.steps))
        model.update(self.spent)
        self._standing.steps = model.num_timesteps
        self._standing.seconds = time.perf_counter() - self._began
        curves.record_update(model, self._league, time.perf_counter() - began)

    def checkpoint(self) -> Scores:
        """The state is written last, so that it never names a file that is not there."""
        standing, checkpoints, league = self._standing, self._checkpoints, self._league
        checkpoints.save(captain := checkpoints.snapshot(self._policy, self.steps))
        scores = checkpoints.score(captain, self._choosing_seed, roughly=True)
        # A later checkpoint is harder to exploit, so it gives way only to a clearly better one.
        leeway = self.recipe.judging_games**-0.5
        if (merit := checkpoints.merit(scores)) >= standing.best_score - leeway:
            standing.best_steps, standing.best_score = self.steps, max(merit, standing.best_score)
            write_whole(self.folder / CAPTAIN_FILE, captain.model)
        league.enlist(self.steps, captain)
        standing.checkpoints = int(self.spent * self.recipe.checkpoints)
        standing.league_scores, standing.past_steps = league.scores.tolist(), league.past_steps
        resumption.write_state(self.folder / STATE, standing, self._policy)
        self._saved_steps = self.steps
        curves.record_scores(self._model, scores)
        return scores

    def judge_the_best(self) -> tuple[int, Scores]:
        """Write out the best checkpoint, and give its steps and its scores on fresh seeds."""
        best = self._checkpoints.read(self._standing.best_steps or 0)
        write_whole(self.folder / CAPTAIN_FILE, best.model)
        return best.manifest.steps, self._checkpoints.score(best, self._judging_seed)

    def close(self) -> None:
        with suppress(OSError):  # a full disk has been reported, and only curves are at stake
            self._model.logger.close()
        self._lock.release()

    def _restore(self, tensors: Tensors) -> None:
        standing = self._standing
        try:
            self._policy.restore(tensors)
            self._league.scores[:] = standing.league_scores
        except (RuntimeError, KeyError, ValueError):
            raise resumption.damaged(self.folder / STATE) from None
        self._checkpoints.read(standing.best_steps or 0)  # a fault must show now, not at the end
        for place, steps in enumerate(standing.past_steps):
            if steps:
                self._league.enlist(steps, self._checkpoints.read(steps), place)
        self._model.num_timesteps = standing.steps


def _require(device: str) -> None:
    if device_named(device) is not CPU and not torch.cuda.is_available():
        raise SkyenvError(
            f'device "cuda" needs torch built for CUDA, not torch {torch.__version__}'
        )


def _inheritance(recipe: Recipe) -> list[Layer] | None:
    name = recipe.start_from
    return None if name is None else layers_of(load_network(name).model, name)


def _judges_and_rivals(
    recipe: Recipe, scenario: Scenario | Deck
) -> tuple[dict[str, Captain], dict[str, Captain]]:
    """A captain with a memory is loaded for each part, or judging would overwrite it."""
    judges = {name: load_unattended(name, scenario) for name in recipe.judges}
    shared = {name: each for name, each in judges.items() if isinstance(each, MemorylessCaptain)}
    named = [name for name in recipe.opponents if name not in (SELF, PAST)]
    return judges, {name: shared.get(name) or load_unattended(name, scenario) for name in named}
