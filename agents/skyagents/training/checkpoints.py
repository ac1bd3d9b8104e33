"""Saves the captain as it stands, and scores it. Self-play's own reward says nothing."""

from dataclasses import dataclass
from pathlib import Path, PurePath
from statistics import mean
from typing import Any

from skyagents.arena.match import MatchResult, match
from skyagents.captains.manifest import Manifest
from skyagents.captains.network import NetworkCaptain
from skyagents.files import write_whole
from skyagents.training.export import captain_file, sample_vectors
from skyagents.training.policy import CaptainPolicy
from skyagents.training.recipe import Recipe
from skyagents.training.run_folder import CHECKPOINTS
from skyenv import Captain, Deck, Scenario

Scores = dict[str, MatchResult]
"""Against each judge."""

ROUGH = 10  # a checkpoint meets most judges for this fraction of the games


@dataclass(frozen=True)
class Checkpoints:
    recipe: Recipe
    scenario: Scenario | Deck
    judges: dict[str, Captain]
    folder: Path

    def snapshot(self, policy: CaptainPolicy, steps: int) -> NetworkCaptain:
        about = Manifest.of(
            self.scenario,
            recipe=public_recipe(self.recipe),
            steps=steps,
            test_vectors=list(sample_vectors(policy, self.scenario)),
        )
        return NetworkCaptain(captain_file(policy, about), at_home=True)

    def save(self, captain: NetworkCaptain) -> None:
        write_whole(self._path(captain.manifest.steps), captain.model)

    def read(self, steps: int) -> NetworkCaptain:
        return NetworkCaptain.read(self._path(steps))

    def score(self, captain: NetworkCaptain, seed: int, *, roughly: bool = False) -> Scores:
        """Even `roughly`, the judges that choose between checkpoints get every game."""
        games, scores = self.recipe.judging_games, {}
        for name, judge in self.judges.items():
            count = -(-games // ROUGH) if roughly and name not in self._choosers else games
            scores[name] = match(
                captain, judge, self.scenario, count, seed=seed, seat=self.recipe.seat
            )
        return scores

    def merit(self, scores: Scores) -> float:
        """What checkpoints are ranked by. Without any chooser, they all tie."""
        return mean(scores[name].score for name in self._choosers) if self._choosers else 0

    @property
    def _choosers(self) -> list[str]:
        unmet = [name for name in self.judges if not self.recipe.opponents.get(name)]
        return (unmet or list(self.judges)) if self.recipe.keep_best else []

    def _path(self, steps: int) -> Path:
        return self.folder / CHECKPOINTS / f"{steps:012}.onnx"


def public_recipe(recipe: Recipe) -> dict[str, Any]:
    """Captain files get passed around, and must not tell where their author keeps things."""
    return recipe.model_dump(mode="json") | {
        "seed": str(recipe.seed),  # JSON numbers lose integers above 2**53
        "scenario": PurePath(recipe.scenario).name,
        "start_from": recipe.start_from and PurePath(recipe.start_from).name,
        "judges": [PurePath(name).name for name in recipe.judges],
        **{
            key: [[PurePath(name).name, share] for name, share in getattr(recipe, key).items()]
            for key in ("opponents", "mix")
        },
    }
