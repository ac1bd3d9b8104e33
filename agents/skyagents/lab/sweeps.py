"""The scenarios to compare: several files, or one with a field set to each of some values."""

import json
import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from skyenv import Deck, Rules, Scenario, SheetError, SkyenvError, load_scenario
from skyenv.sheets.layers import Layer
from skyenv.sheets.limits import NESTING
from skyenv.sheets.loading import Source, build, has_sides, locate, read_layers
from skyenv.sheets.reading import nests_past
from skyenv.sheets.side import Side

MOST_TEXT = 10_000
_TOP = Scenario.model_fields.keys()
_NUMBER = r"\s*([+-]?\d{1,9})\s*"
_SPAN = re.compile(rf"{_NUMBER}(?:\.\.|to|-){_NUMBER}(?:by{_NUMBER})?")


def load_subject(scenario: Source) -> Scenario | Deck:
    if not has_sides(read_layers(locate(scenario, Path()))):
        raise SheetError(f'{scenario} has no ships; begin it with a line such as extends = "raid"')
    return load_scenario(scenario)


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
        of_a_side = keys[0] == "sides"
        if any(map(str.isdigit, inner := keys[2 * of_a_side :])):
            raise SkyenvError(f"{self.field}: sweep a list whole, with values such as [], [...]")
        if keys[0] in Rules.model_fields or keys[0] in Side.model_fields.keys() - _TOP:
            table = "rules" if keys[0] in Rules.model_fields else "sides.0"
            raise SkyenvError(f"write the field with its table, as in {table}.{self.field}")
        for key in reversed(inner):
            value = {key: value}
        return {"sides": [*[{}] * int(keys[1]), value]} if of_a_side else dict(value)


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
