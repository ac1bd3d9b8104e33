"""The scenarios to compare: several files, or one with a field set to each of some values."""

import json
import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from skyenv import Deck, Scenario, SheetError, SkyenvError
from skyenv.sheets.layers import Layer
from skyenv.sheets.limits import NESTING
from skyenv.sheets.loading import Source, build, has_sides, locate, read_layers
from skyenv.sheets.reading import nests_past

MOST_TEXT = 10_000
_NUMBER = r"\s*([+-]?\d{1,9})\s*"
_SPAN = re.compile(rf"{_NUMBER}(?:\.\.|to){_NUMBER}(?:by{_NUMBER})?")


def load_beside(first: Source, other: Source) -> Scenario | Deck:
    """A file of house rules, with no sides of its own, is laid over the first scenario."""
    layers = read_layers(locate(other, Path()))
    return build(layers if has_sides(layers) else [*read_layers(locate(first, Path())), *layers])


@dataclass(frozen=True)
class Sweep:
    scenario: Source
    field: str
    """As in `rules.climb_bonus`, and `sides.1.marines` or `sides[1].marines`."""

    def label(self, value: Any) -> str:
        return f"{self.field} = {json.dumps(value, ensure_ascii=False, default=str)}"

    def load(self, value: Any) -> Scenario | Deck:
        layers = read_layers(locate(self.scenario, Path()))
        try:
            return build([*layers, Layer(self._tables(value), None)])
        except SheetError as error:
            raise SheetError(f"with {self.label(value):.200}: {error}") from None

    def _tables(self, value: Any) -> dict[str, Any]:
        keys = re.findall(r"[^.\[\]\s]+", self.field)
        if not 0 < len(keys) < NESTING:
            raise SkyenvError("a field is written as rules.climb_bonus or sides.1.marines")
        if keys[0] == "sides" and (len(keys) < 3 or keys[1] not in ("0", "1")):
            raise SkyenvError("a side's field is written as sides.0.marines or sides.1.marines")
        for key in reversed(keys[1:]):
            is_side = keys[0] == "sides" and key in ("0", "1")
            value = [*[{}] * int(key), value] if is_side else {key: value}
        return {keys[0]: value}


def read_values(text: str) -> Sequence[Any]:
    """`0,2,12`, `6..18`, `6..18 by 3`, bare words, or anything that a TOML list can hold."""
    if len(text) > MOST_TEXT:
        raise SkyenvError(f"the values are past the limit of {MOST_TEXT:,} characters")
    if span := _SPAN.fullmatch(text):
        first, last, stride = (int(number) for number in span.groups(default="1"))
        if first > last or stride < 1:
            raise SkyenvError(f"write the values {text!r} upwards, as in 6..18 or '6..18 by 3'")
        return range(first, last + 1, stride)
    if not set(text) & set("[{\"'"):
        return [_one_value(word) for word in re.split(r"[,;\s]+", text) if word]
    try:
        values: list[Any] = tomllib.loads(f"values = [{text}]")["values"]
    except (ValueError, RecursionError):
        values = []
    if not values or nests_past(values, NESTING):
        raise SkyenvError(f'cannot read the values {text!r:.80}; write lists as in [], ["ram"]')
    return values


def _one_value(word: str) -> Any:
    try:
        return tomllib.loads(f"value = {word.lower()}")["value"]
    except ValueError:
        return word
