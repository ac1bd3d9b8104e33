"""The files that make up one scenario, each laid over those before it."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import starmap, zip_longest
from pathlib import Path
from typing import Any

from skyenv.sheets import limits
from skyenv.sheets.fields import find_name
from skyenv.sheets.mistakes import MISPLACED, Key, Mistake
from skyenv.sheets.reading import Tables, merge

BUILT_IN_FOLDER = Path(__file__).with_name("scenarios")

# What a side does not inherit when it names another class of ship.
_OF_THE_SHIP = frozenset(
    {"name", "speed", "facing", "sailors", "marines", "passengers", "ornithopters"}
    | {"customizations", "weapons", "waive_space", "condition"}
)
# All that it inherits when another ship, with its own crew, takes its place.
OF_THE_PLACE = frozenset({"role", "escorts", "forbid", "speed", "facing"})


@dataclass(frozen=True)
class Layer:
    """One file's part in a scenario."""

    tables: Tables
    """In a scenario's shape, whatever the file's own."""
    path: Path | None
    """None for what was not in a file."""
    places: Mapping[int, Key] = field(default_factory=dict)
    """Where a side's table stands in the file, if not under `sides`."""
    clears: frozenset[int] = frozenset()
    """The sides whose place its own ships take."""

    @property
    def folder(self) -> Path:
        return self.path.parent if self.path else Path()

    @property
    def is_built_in(self) -> bool:
        return self.folder.is_relative_to(BUILT_IN_FOLDER)


def ship_layer(ship: Any, side: int, path: Path | None, key: Key = ()) -> Layer:
    """A ship's table that takes one side's place."""
    return Layer({"sides": [*[{}] * side, ship]}, path, {side: key}, frozenset({side}))


def stack(layers: Sequence[Layer]) -> Tables:
    tables: Tables = {}
    for layer in layers:
        if layer.clears and isinstance(sides := tables.get("sides"), list):
            tables["sides"] = [
                _keep(side, OF_THE_PLACE) if number in layer.clears else side
                for number, side in enumerate(sides)
            ]
        tables = dict(lay(tables, layer.tables))
    return tables


def lay(base: Any, changes: Any) -> Any:
    """Like `merge`, but sides merge by position."""
    merged = merge(base, changes)
    both = [tables.get("sides") if isinstance(tables, dict) else None for tables in (base, changes)]
    if isinstance(both[0], list) and isinstance(both[1], list):
        merged["sides"] = list(starmap(_lay_side, zip_longest(both[0], both[1], fillvalue={})))
    return merged


def _lay_side(base: Any, changes: Any) -> Any:
    both_name_one = all(isinstance(side, dict) and "ship" in side for side in (base, changes))
    if both_name_one and not find_name(str(changes["ship"]), [str(base["ship"])]):
        base = _keep(base, base.keys() - _OF_THE_SHIP)
    return merge(base, changes)


def _keep(side: Any, keys: frozenset[str]) -> Any:
    return {key: side[key] for key in side if key in keys} if isinstance(side, dict) else side


def blame(layers: Sequence[Layer], mistake: Mistake) -> str:
    """The mistake's line, for the file that says most about its key."""
    key = mistake.key
    side = key[1] if key[:1] == ("sides",) and len(key) > 1 else None
    last_ship = max((n for n, layer in enumerate(layers) if side in layer.clears), default=0)
    layer = max(
        reversed(layers[last_ship:]),
        key=lambda each: (not each.is_built_in, _depth(each.tables, key), side in each.clears),
    )
    if isinstance(side, int) and side in layer.places:
        in_a_ship_file = mistake.fault == MISPLACED and not layer.places[side]
        fault = "this key belongs in a scenario" if in_a_ship_file else mistake.fault
        mistake = Mistake((*layer.places[side], *key[2:]), fault)
    return mistake.line(layer.path)


def _depth(tables: Any, key: Key) -> int:
    for depth, part in enumerate(key):
        try:
            tables = tables[part]
        except (LookupError, TypeError):
            return depth
    return len(key)


def is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113  (Path.is_file raises on an overlong name)


def name_after(path: Path) -> str:
    return "".join(filter(str.isprintable, path.stem))[: limits.NAME_LENGTH] or "custom"
