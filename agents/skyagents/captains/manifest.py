"""The description that a captain file carries in its metadata."""

import json
from typing import Any

import numpy as np
from pydantic import BaseModel, field_validator

from skyenv import FEATURES, Action, Deck, Rules, Scenario, SkyenvError
from skyenv.sheets.deck import fixed_keys
from skyenv.sheets.mistakes import check

FORMAT = 1
KEY = "skyenv"
_UNOBSERVED = ("rules", "rewards", "objective")  # all that is new to one who learned many ships


class Vector(BaseModel):
    """One decision, with which a frontend can check that it runs the network rightly."""

    observation: list[float]
    action_mask: list[int]
    probabilities: list[float]


class Manifest(BaseModel):
    format: int = FORMAT
    features: list[dict[str, Any]] = [feature._asdict() for feature in FEATURES]
    actions: list[str] = [action.name for action in Action]
    scenario: dict[str, Any]
    """The scenario that it learned, rules included, less any key that varied."""
    recipe: dict[str, Any]
    steps: int
    test_vectors: list[Vector] = []

    @field_validator("scenario")
    @classmethod
    def _with_every_rule(cls, scenario: dict[str, Any]) -> dict[str, Any]:
        """A rule that the file does not name was at its default."""
        if "rules" not in scenario:
            return scenario
        return scenario | {"rules": check(Rules, scenario["rules"], None).model_dump(mode="json")}

    def unfamiliar(self, scenario: Scenario | Deck) -> str:
        """The keys in which a scenario differs from the one learned, names apart; or ""."""
        given, learned = fixed_keys(scenario), self.scenario
        keys = learned if "sides" in learned else [key for key in _UNOBSERVED if key in learned]
        return ", ".join(key for key in keys if _unnamed(given, key) != _unnamed(learned, key))

    def has_other_rules(self, record: Any) -> bool:
        """Whether a battle's record has rules that differ from those learned."""
        if "rules" not in self.scenario:
            return False
        learned = Rules(**self.scenario["rules"])
        return not all(np.array_equal(record[name], value) for name, value in learned)


def _unnamed(scenario: dict[str, Any], key: str) -> Any:
    if key == "sides":
        return [side | {"name": None} for side in scenario.get(key, ())]
    return None if key == "name" else scenario.get(key)


def read_manifest(metadata: dict[str, str], source: object) -> Manifest:
    """The manifest of a captain that can play this version of the game."""
    try:
        tables = json.loads(metadata[KEY])
        written_as = tables["format"]
    except (KeyError, TypeError, ValueError):
        raise SkyenvError(f"{source}: this ONNX model is not a skyenv captain") from None
    if written_as != FORMAT:
        raise SkyenvError(
            f"{source}: this is captain format {written_as!r:.20}, and this skyenv reads "
            f"format {FORMAT}; upgrade skyenv"
        )
    manifest = check(Manifest, tables, source)
    learned = [(feature.get("name"), feature.get("scale")) for feature in manifest.features]
    if learned != [(feature.name, feature.scale) for feature in FEATURES]:
        raise SkyenvError(f"{source}: it learned other features than this skyenv's; train it again")
    if manifest.actions != [action.name for action in Action]:
        raise SkyenvError(f"{source}: it learned other actions than this skyenv's; train it again")
    return manifest
