"""Finds a scenario by name or path, with its bases and its ship files, and draws its choices."""

import functools
import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from skyenv.errors import SheetError, suggest
from skyenv.sheets import limits
from skyenv.sheets.choices import Pick, choice_faults, choose, draws, set_aside
from skyenv.sheets.deck import Deck
from skyenv.sheets.fields import find_name
from skyenv.sheets.layers import (
    BUILT_IN_FOLDER,
    Layer,
    blame,
    is_file,
    lay,
    name_after,
    ship_layer,
    stack,
)
from skyenv.sheets.mistakes import Mistake, examine, refusal
from skyenv.sheets.reading import Tables, read_sheet
from skyenv.sheets.scenario import FORMAT, Scenario

Source = str | os.PathLike[str]
ScenarioLike = Source | Scenario | Deck

_BUILT_IN = {path.stem: path for path in sorted(BUILT_IN_FOLDER.glob("*.toml"))}
SCENARIOS = tuple(_BUILT_IN)
"""The names of the built-in scenarios."""

_LINES_FOR_A_KEY = 3  # a bad range of numbers would otherwise have a line for each


def load_scenario(scenario: ScenarioLike) -> Scenario | Deck:
    """A built-in scenario by its name, or a TOML file by its path.

    A file with choices gives a `Deck`. A `Scenario` or a `Deck` passes through.
    """
    if isinstance(scenario, Scenario | Deck):
        return scenario
    if not isinstance(scenario, str | os.PathLike):
        raise SheetError(f"a scenario is a name, a path or a Scenario, not {scenario!r:.80}")
    path = locate(scenario, Path())
    return _load_built_in(path) if path.parent == BUILT_IN_FOLDER else build(read_layers(path))


def load_with_ships(
    scenario: Source, ships: Mapping[int, Tables], changes: Sequence[Tables] = ()
) -> Scenario | Deck:
    """A scenario in which each of these ships takes a side's place, with `changes` to each."""
    others = [ship_layer(ship, side, None) for side, ship in ships.items()]
    for side, keys in enumerate(changes):
        if keys:
            others.append(Layer({"sides": [*[{}] * side, keys]}, None, places={side: ()}))
    layers = read_layers(locate(scenario, Path()))
    if not has_sides(layers):
        layers.insert(0, Layer({"sides": [{"ship": "galley"}] * 2}, None))
    return build([*layers, *others])


def has_sides(layers: Sequence[Layer]) -> bool:
    """False for a file of house rules alone."""
    return any(layer.tables.keys() & {"sides", "one_of"} for layer in layers)


@functools.cache
def _load_built_in(path: Path) -> Scenario | Deck:
    return build(read_layers(path))


def summary_of(name: str) -> str:
    """The comment that heads a built-in scenario."""
    lines = _BUILT_IN[name].read_text(encoding="utf-8").splitlines()
    return " ".join(line[2:] for line in takewhile(lambda line: line.startswith("# "), lines))


def built_in_name(scenario: Source) -> str | None:
    return find_name(str(scenario), _BUILT_IN) if _is_a_name(scenario) else None


def _is_a_name(scenario: Source) -> bool:
    # Names are matched without their punctuation, which must not turn "../raid" into "raid".
    return isinstance(scenario, str) and not set(scenario) & set("./\\")


def locate(scenario: Source, folder: Path) -> Path:
    if name := built_in_name(scenario):
        return _BUILT_IN[name]
    if is_file(path := folder / scenario):
        return path
    if not _is_a_name(scenario):
        raise SheetError(_no_such("scenario", path))
    names = [*_BUILT_IN, *[f"{scenario}.toml"] * is_file(folder / f"{scenario}.toml")]
    raise SheetError(f"unknown scenario {str(scenario)!r}; {suggest(str(scenario), names)}")


def read_layers(path: Path, heirs: Sequence[Path] = ()) -> list[Layer]:
    """A layer for each of the file's bases, and then its own."""
    tables = read_sheet(path, "scenario", FORMAT)
    if heirs:
        tables.pop("name", None)
    else:
        tables.setdefault("name", name_after(path))
    own = Layer(tables, path)
    if (base := tables.pop("extends", None)) is None:
        return [own]
    chain = [*heirs, path]
    try:
        if not isinstance(base, str):
            raise SheetError("must be a scenario's name or path, in quotes")
        base_path = locate(base, path.parent)
        if any(map(base_path.samefile, chain)):
            raise SheetError(f"{base!r} leads back to this file; take one `extends` out")
        if len(chain) > limits.EXTENDS_DEPTH:
            raise SheetError(f"the chain is past the limit of {limits.EXTENDS_DEPTH} files")
    except SheetError as error:
        raise SheetError(f"{path}: extends: {error}") from None
    return [*read_layers(base_path, chain), own]


def build(layers: Sequence[Layer]) -> Scenario | Deck:
    """Check each draw of the choices. A base need not be whole, so only the sum is checked."""
    early = []
    for layer in layers:
        faults = list(choice_faults(layer.tables))
        early += [blame([layer], fault) for fault in faults]
        for fault in faults:
            set_aside(layer.tables, fault)
    read_ship = functools.cache(_read_ship)

    def draw(pick: Pick) -> list[Layer]:
        drawn = []
        for number, layer in enumerate(layers):
            own = replace(layer, tables=choose(layer.tables, pick, lay, (number,)))
            files = list(_take_ship_files(own, early))
            for side, path in files:
                ship = choose(read_ship(path), pick, lay, (number, side, str(path)))
                drawn.append(ship_layer(ship, side, path))
            drawn.append(replace(own, clears=own.clears - {side for side, _ in files}))
        return drawn

    try:
        built = _checked(draws(draw))
    except SheetError as error:
        lines = str(error).splitlines()
        raise (refusal([*early, *_unrelated(lines, early)]) if early else error) from None
    if early:
        raise refusal(early)
    return built


def _unrelated(lines: list[str], early: list[str]) -> Iterator[str]:
    """The mistakes that do not merely follow from the early ones."""
    places = tuple(f"{line.rpartition(': ')[0]}: " for line in early)
    return (line for line in lines if not line.startswith(places) and "required" not in line)


def _take_ship_files(layer: Layer, faults: list[str]) -> Iterator[tuple[int, Path]]:
    """Each side that names a ship file, and the file. The name is taken out of the layer."""
    sides = layer.tables.get("sides")
    for number, side in enumerate(sides[:2] if isinstance(sides, list) else ()):
        ship = side.get("ship") if isinstance(side, dict) else None
        if isinstance(ship, str) and ship.lower().endswith(".toml"):
            if is_file(path := layer.folder / ship):
                del side["ship"]
                yield number, path
            else:
                missing = Mistake(("sides", number, "ship"), _no_such("ship", path))
                faults.append(blame([layer], missing))


def _no_such(kind: str, path: Path) -> str:
    fault = f"there is no {kind} file {path}"
    if is_file(Path(f"{path}.txt")):
        return f"{fault}; take .txt off the end of {path.name}.txt"
    return fault if str(path).isprintable() else f"{fault!r}; write paths with /"


def _read_ship(path: Path) -> Tables:
    tables = read_sheet(path, "ship", FORMAT)
    tables.pop("format", None)
    if lines := [fault.line(path) for fault in choice_faults(tables)]:
        raise refusal(lines)
    return {"name": name_after(path).replace("_", " ").replace("-", " ").title()} | tables


def _checked(ways: Sequence[tuple[list[Layer], float]]) -> Scenario | Deck:
    variants: dict[str, Scenario] = {}
    chances: dict[str, float] = {}
    faulty: Counter[str] = Counter()
    for layers, chance in ways:
        tables = stack(layers)
        identity = repr(tables)  # a later file may set what an earlier one drew
        if (scenario := variants.get(identity)) is None:
            scenario, mistakes = examine(Scenario, tables, also=["extends", "one_of"])
            faulty.update(blame(layers, mistake) for mistake in mistakes)
        if scenario is not None:
            variants[identity] = scenario
            chances[identity] = chances.get(identity, 0) + chance
        if len(faulty) > limits.MISTAKES:
            break
    if faulty:
        raise refusal(_lines(faulty, some_are_sound=bool(variants)))
    first, *others = variants.values()
    if not others:
        return first
    name = first.name if all(other.name == first.name for other in others) else "varied"
    return Deck(name, (first, *others), tuple(chances.values()))


def _lines(faulty: Counter[str], some_are_sound: bool) -> Iterator[str]:
    told: Counter[tuple[str, ...]] = Counter()
    for line in faulty:
        told[place := tuple(line.split(": ")[:2])] += 1
        if told[place] <= _LINES_FOR_A_KEY:
            yield f"{line} (in some draws of the choices)" if some_are_sound else line
