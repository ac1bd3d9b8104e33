"""Reads a voyage file, with the ship files and the scenario that it names."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from skyenv.engine.opening import openings
from skyenv.errors import SheetError
from skyenv.sheets.condition import Condition
from skyenv.sheets.deck import Deck, variants_of
from skyenv.sheets.layers import OF_THE_PLACE, Layer, name_after, ship_layer
from skyenv.sheets.loading import build, locate, read_layers
from skyenv.sheets.mistakes import Mistake, examine, refusal
from skyenv.sheets.reading import Tables, read_sheet
from skyenv.sheets.scenario import Scenario
from skyenv.sheets.shipyard import Ship
from skyenv.sheets.voyage import FORMAT, VoyageSheet
from skyenv.terms import Setting
from skyenv.voyage.state import OURS

_PLAIN_MEETING = {
    "sides": [{"ship": "galley", "name": "Pirate"}, {"ship": "galley", "role": "quarry"}]
}


@dataclass(frozen=True)
class Voyage:
    """What `load_voyage` reads."""

    sheet: VoyageSheet
    meeting: Scenario | Deck
    """The battle with pirates, for a full crew."""

    @property
    def ship(self) -> Ship:
        return variants_of(self.meeting)[0].ship(OURS)


def load_voyage(path: str | os.PathLike[str]) -> Voyage:
    """Read a voyage file. It raises `SheetError`, with a line for each mistake."""
    path = Path(path)
    tables = {"name": name_after(path)} | read_sheet(path, "voyage", FORMAT)
    sheet, mistakes = examine(VoyageSheet, tables)
    lines, meeting = [], None
    try:
        meeting = build(list(_meeting_layers(path, tables)))
    except SheetError as error:
        lines = str(error).splitlines()
    if sheet is not None and meeting is not None:
        mistakes = list(_faults(sheet, meeting))
        if not mistakes:
            return Voyage(sheet, meeting)
    raise refusal([*(mistake.line(path) for mistake in mistakes), *lines])


def _meeting_layers(path: Path, tables: Tables) -> Iterator[Layer]:
    """Whatever has the wrong type is passed over, since the sheet's check reports it."""
    pirates = tables["pirates"] if isinstance(tables.get("pirates"), dict) else {}
    if isinstance(scenario := pirates.get("scenario"), str):
        try:
            base = locate(scenario, path.parent)
        except SheetError as error:
            raise SheetError(Mistake(("pirates", "scenario"), str(error)).line(path)) from None
        yield from read_layers(base)
    else:
        yield Layer(_PLAIN_MEETING, None)
    yield from _ship_layers(pirates.get("ship"), 1 - OURS, "Pirate", path, ("pirates",))
    yield from _ship_layers(tables.get("ship"), OURS, "Voyager", path, ())
    if isinstance(tables.get("rules"), dict):
        yield Layer({"rules": tables["rules"]}, path)


def _ship_layers(
    ship: Any, side: int, name: str, path: Path, table: tuple[str, ...]
) -> Iterator[Layer]:
    if isinstance(ship, str | dict):
        names = ship.get("one_of") if isinstance(ship, dict) and len(ship) == 1 else [ship]
        by_name = isinstance(names, list) and all(isinstance(each, str) for each in names)
        keys: Any = {"ship": ship} if by_name else ship
        key = table if by_name else (*table, "ship")
        from_a_file = ".toml" in str(keys.get("ship")).lower()
        yield ship_layer(keys if from_a_file else {"name": name} | keys, side, path, key)


def _faults(sheet: VoyageSheet, meeting: Scenario | Deck) -> Iterator[Mistake]:
    ships = openings(meeting).records["ships"][:, OURS]
    sides = [variant.sides[OURS] for variant in variants_of(meeting)]
    if len({side.model_dump_json(exclude=set(OF_THE_PLACE)) for side in sides}) > 1:
        yield Mistake(("ship",), "a voyage has one ship and crew; take its choices out")
    if any(side.condition != Condition() for side in sides):
        yield Mistake(("ship",), "a ship sets out whole; take its condition out")
    if any(variant.setting is Setting.SEA for variant in variants_of(meeting)):
        yield Mistake(("pirates", "scenario"), "a voyage is in the sky, and this is at sea")
    for rank in ("sailors", "marines"):
        if getattr(sheet, f"native_{rank}") > ships[rank][0]:
            yield Mistake((f"native_{rank}",), f"the ship has only {ships[rank][0]} {rank}")
