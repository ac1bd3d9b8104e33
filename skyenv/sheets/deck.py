"""A scenario with choices, as the scenarios that it can draw."""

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


def fixed_keys(scenario: Scenario | Deck) -> dict[str, Any]:
    """As JSON, the top-level keys that are the same in every battle."""
    first, *others = variants_of(scenario)
    fixed = {key for key, value in first if all(getattr(each, key) == value for each in others)}
    return first.model_dump(mode="json", include=fixed)
