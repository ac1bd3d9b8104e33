"""Finds a scenario by name or path, and follows its `extends`."""

import functools
import os
from pathlib import Path
from typing import Any

from skyenv.errors import SheetError, suggest
from skyenv.sheets import limits
from skyenv.sheets.fields import find_name
from skyenv.sheets.reading import check, merge, read_toml
from skyenv.sheets.scenario import FORMAT, Scenario

ScenarioLike = str | os.PathLike[str] | Scenario

_BUILT_IN = {path.stem: path for path in sorted(Path(__file__).parent.glob("scenarios/*.toml"))}
SCENARIOS = tuple(_BUILT_IN)
"""The names of the built-in scenarios."""

# What a side does not inherit when it names another class of ship.
_OF_THE_SHIP = frozenset(
    {"name", "speed", "facing", "sailors", "marines", "passengers", "ornithopters"}
    | {"customizations", "weapons", "waive_space"}
)


def load_scenario(scenario: ScenarioLike) -> Scenario:
    """A built-in scenario by its name, or a TOML file by its path. A `Scenario` passes through."""
    if isinstance(scenario, Scenario):
        return scenario
    if not isinstance(scenario, str | os.PathLike):
        raise SheetError(f"a scenario is a name, a path or a Scenario, not {scenario!r:.80}")
    if scenario in _BUILT_IN:
        return _load_built_in(scenario)
    return _load(_locate(scenario, Path()))


def _load(path: Path) -> Scenario:
    name = "".join(filter(str.isprintable, path.stem))[: limits.NAME_LENGTH] or "custom"
    chain: list[Path] = []
    tables = _read_with_bases(path, chain)
    # A base need not be a whole scenario, so only the sum is checked: a mistake may be in any file.
    bases = ", ".join(str(base) for base in chain[1:] if base not in _BUILT_IN.values())
    source = f"{path} (with {bases})" if bases else path
    return check(Scenario, {"name": name} | tables, source, also=["extends"])


@functools.cache
def _load_built_in(name: str) -> Scenario:
    return _load(_BUILT_IN[name])


def _locate(scenario: str | os.PathLike[str], folder: Path) -> Path:
    # Names are matched without their punctuation, which must not turn "../raid" into "raid".
    is_name = isinstance(scenario, str) and not set(scenario) & set("./\\")
    if is_name and (name := find_name(str(scenario), _BUILT_IN)):
        return _BUILT_IN[name]
    path = folder / scenario
    if os.path.isfile(path):  # noqa: PTH113  (Path.is_file raises on an overlong name)
        return path
    if not is_name:
        raise SheetError(f"there is no scenario file {path}")
    raise SheetError(f"unknown scenario {str(scenario)!r}; {suggest(str(scenario), _BUILT_IN)}")


def _read_with_bases(path: Path, chain: list[Path]) -> dict[str, Any]:
    """The file's tables laid over those of its bases. Each file that is read joins `chain`."""
    chain.append(path)
    tables = read_toml(path)
    if isinstance(written_as := tables.get("format"), int) and written_as > FORMAT:
        raise SheetError(
            f"{path}: this is scenario format {written_as}, and this skyenv reads "
            f"format {FORMAT}; upgrade skyenv"
        )
    base = tables.pop("extends", None)
    if base is None:
        return tables
    try:
        if not isinstance(base, str):
            raise SheetError("must be a scenario's name or path, in quotes")
        base_path = _locate(base, path.parent)
        if any(map(base_path.samefile, chain)):
            raise SheetError(f"{base!r} leads back to this file")
        if len(chain) > limits.EXTENDS_DEPTH:
            raise SheetError(f"the chain is past the limit of {limits.EXTENDS_DEPTH} files")
    except SheetError as error:
        raise SheetError(f"{path}: extends: {error}") from None
    inherited = _read_with_bases(base_path, chain)
    inherited.pop("name", None)
    merged: dict[str, Any] = merge(inherited, tables)
    if isinstance(inherited.get("sides"), list) and isinstance(tables.get("sides"), list):
        pairs = zip(inherited["sides"], tables["sides"], strict=False)
        sides = [_merge_side(*pair) for pair in pairs]
        merged["sides"] = sides + max(inherited["sides"], tables["sides"], key=len)[len(sides) :]
    return merged


def _merge_side(base: Any, changes: Any) -> Any:
    if isinstance(base, dict) and isinstance(changes, dict) and "ship" in changes:
        same_class = find_name(str(changes["ship"]), [str(base.get("ship"))])
        base = {key: value for key, value in base.items() if same_class or key not in _OF_THE_SHIP}
    return merge(base, changes)
