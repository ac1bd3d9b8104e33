"""A scenario with choices, as the scenarios that it can draw."""

import functools
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from skyenv.sheets.scenario import Scenario


@dataclass(frozen=True, eq=False)
class Deck:
    """What `load_scenario` gives for a file with choices. Each battle's seed draws a variant."""

    name: str
    variants: tuple[Scenario, ...]
    chances: tuple[float, ...]

    def __deepcopy__(self, _: object) -> Self:
        return self

    def __repr__(self) -> str:
        return f"<Deck {self.name!r} of {len(self.variants)} variants>"


def variants_of(scenario: Scenario | Deck) -> tuple[Scenario, ...]:
    return scenario.variants if isinstance(scenario, Deck) else (scenario,)


def digest_of(scenario: Scenario | Deck) -> str:
    """Changes whenever its battles do, and not with its own name."""
    digest = hashlib.sha256(repr(getattr(scenario, "chances", None)).encode())
    for variant in variants_of(scenario):
        digest.update(variant.model_dump_json(exclude={"name"}, exclude_defaults=True).encode())
    return digest.hexdigest()


def mixed(name: str, parts: Sequence[tuple[Scenario | Deck, float]]) -> Deck:
    """One deck of loaded scenarios, each drawn by its share."""
    whole = sum(share for _, share in parts)
    cards = [
        (variant, chance * share / whole)
        for part, share in parts
        if share
        for variant, chance in zip(variants_of(part), getattr(part, "chances", [1]), strict=True)
    ]
    return Deck(name, *zip(*cards, strict=True))


def fixed_keys(scenario: Scenario | Deck) -> dict[str, Any]:
    """As JSON, the top-level keys that are the same in every battle."""
    return _fixed_in(scenario) if isinstance(scenario, Deck) else scenario.model_dump(mode="json")


@functools.lru_cache(maxsize=16)
def _fixed_in(deck: Deck) -> dict[str, Any]:
    first, *others = deck.variants
    fixed = {key for key, value in first if all(getattr(each, key) == value for each in others)}
    return first.model_dump(mode="json", include=fixed)
