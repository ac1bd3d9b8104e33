"""The description that a captain file carries in its metadata."""

import functools
import json
from typing import Any, Self

import numpy as np
from pydantic import BaseModel

from skyenv import FEATURES, Action, Deck, Rules, Scenario, SkyenvError
from skyenv.sheets.deck import fixed_keys
from skyenv.sheets.mistakes import check

FORMAT = 1
KEY = "skyenv"
NOT_WHOLE = "this is not a whole ONNX captain file"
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
    """The scenario that it learned, rules included, less any other key that varied."""
    varied_rules: list[str] = []
    recipe: dict[str, Any]
    steps: int
    test_vectors: list[Vector] = []

    @classmethod
    def of(cls, scenario: Scenario | Deck, **others: Any) -> Self:
        first, *rest = _rule_sets(scenario)
        varied = [name for name, value in first if any(getattr(r, name) != value for r in rest)]
        learned = fixed_keys(scenario) | {"rules": first.model_dump(mode="json")}
        return cls(scenario=learned, varied_rules=varied, **others)

    def unfamiliar(self, scenario: Scenario | Deck) -> str:
        """The keys in which a scenario differs from the one learned, names apart; or ""."""
        given, learned = fixed_keys(scenario), self.scenario

        def differs(key: str) -> bool:
            if key == "rules":
                return any(map(self.has_other_rules, _rule_sets(scenario)))
            return bool(_unnamed(given, key) != _unnamed(learned, key))

        keys = learned if "sides" in learned else [key for key in _UNOBSERVED if key in learned]
        return ", ".join(filter(differs, keys)).replace("sides", "ships")

    def has_other_rules(self, rules: Rules) -> bool:
        """`rules` may also be a battle's record of them."""
        learned = check(Rules, self.scenario.get("rules", {}), "the captain's rules")
        return not all(
            name in self.varied_rules or np.array_equal(getattr(rules, name), value)
            for name, value in learned
        )


@functools.lru_cache(maxsize=16)
def _rule_sets_of(deck: Deck) -> list[Rules]:
    return list(dict.fromkeys(variant.rules for variant in deck.variants))


def _rule_sets(scenario: Scenario | Deck) -> list[Rules]:
    return _rule_sets_of(scenario) if isinstance(scenario, Deck) else [scenario.rules]


def _unnamed(scenario: dict[str, Any], key: str) -> Any:
    if key == "sides":
        return [side | {"name": None} for side in scenario.get(key, ())]
    return None if key == "name" else scenario.get(key)


def read_manifest(metadata: dict[str, str], source: object) -> Manifest:
    """The manifest of a captain that can play this version of the game."""
    try:
        tables = json.loads(metadata[KEY])
        written_as = tables["format"]
    except (KeyError, TypeError, ValueError, RecursionError):
        raise SkyenvError(f"{source}: this ONNX model is not a skyenv captain") from None
    if written_as != FORMAT:
        raise SkyenvError(
            f"{source}: this is captain format {written_as!r:.20}, and this skyenv reads "
            f"format {FORMAT}; upgrade skyenv"
        )
    manifest = check(Manifest, {"features": [], "actions": []} | tables, source)
    learned = [(feature.get("name"), feature.get("scale")) for feature in manifest.features]
    if learned != [(feature.name, feature.scale) for feature in FEATURES]:
        raise SkyenvError(f"{source}: it learned other features than this skyenv's; train it again")
    if manifest.actions != [action.name for action in Action]:
        raise SkyenvError(f"{source}: it learned other actions than this skyenv's; train it again")
    return manifest
