"""Saves the captain as it stands, and scores it. Self-play's own reward says nothing."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePath
from typing import Any

from skyagents.arena.match import MatchResult, match
from skyagents.captains.loading import CAPTAIN_FILE
from skyagents.captains.manifest import Manifest
from skyagents.captains.network import NetworkCaptain
from skyagents.files import write_whole
from skyagents.training.export import captain_file, sample_vectors
from skyagents.training.policy import CaptainPolicy
from skyagents.training.recipe import Recipe
from skyagents.training.run_folder import CHECKPOINTS
from skyenv import Captain, Deck, Scenario
from skyenv.sheets.deck import fixed_keys

Scores = dict[str, MatchResult]
"""Against each judge."""


@dataclass(frozen=True)
class Checkpoints:
    recipe: Recipe
    scenario: Scenario | Deck
    judges: dict[str, Captain]
    folder: Path

    @cached_property
    def _learned(self) -> dict[str, Any]:
        return fixed_keys(self.scenario)

    def snapshot(self, policy: CaptainPolicy, steps: int) -> NetworkCaptain:
        about = Manifest(
            scenario=self._learned,
            recipe=_without_folders(self.recipe),
            steps=steps,
            test_vectors=list(sample_vectors(policy, self.scenario)),
        )
        return NetworkCaptain(captain_file(policy, about))

    def save(self, captain: NetworkCaptain) -> None:
        write_whole(self.folder / CHECKPOINTS / f"{captain.manifest.steps:012}.onnx", captain.model)
        write_whole(self.folder / CAPTAIN_FILE, captain.model)

    def score(self, captain: NetworkCaptain, games: int, seed: int) -> Scores:
        return {
            name: match(captain, judge, self.scenario, games, seed=seed)
            for name, judge in self.judges.items()
        }


def _without_folders(recipe: Recipe) -> dict[str, Any]:
    """Captain files get passed around, and must not tell where their author keeps things."""
    return recipe.model_dump(mode="json") | {
        "seed": str(recipe.seed),  # JSON numbers lose integers above 2**53
        "scenario": PurePath(recipe.scenario).name,
        "judges": [PurePath(name).name for name in recipe.judges],
        "opponents": [[PurePath(name).name, share] for name, share in recipe.opponents.items()],
    }
