"""Captains in a form from which each pairing, in any process, makes one of its own."""

import os
import pickle
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import cloudpickle

from skyagents.captains.loading import CaptainLike, load_unattended
from skyagents.captains.names import SEARCH, names_a_file
from skyenv import Captain, SkyenvError
from skyenv.sheets.loading import ScenarioLike

Entry = CaptainLike | Callable[[], Captain]
"""What `load` takes, or a function or class that makes a captain."""
Entries = Iterable[Entry] | Mapping[str, Entry]


@dataclass(frozen=True)
class Entrant:
    name: str
    source: str | os.PathLike[str] | bytes = field(repr=False)
    """What to `load`, or a caller's own object as `enter` pickled it."""

    def muster(self, scenario: ScenarioLike | None) -> Captain:
        """A new captain, which remembers nothing of other pairings."""
        if not isinstance(self.source, bytes):
            return load_unattended(self.source, scenario)
        entry = pickle.loads(self.source)
        is_factory = isinstance(entry, type) or (callable(entry) and not hasattr(entry, "decide"))
        return load_unattended(entry() if is_factory else entry, scenario)

    def packed(self) -> "Entrant":
        """With any file that it is read from, for a worker on another machine."""
        if isinstance(self.source, bytes) or not file_in(self.source):
            return self
        return Entrant(self.name, _pickled(self.name, self.muster(None)))


def file_in(captain: str | os.PathLike[str]) -> str | None:
    """The path with which a name ends: a captain's own, or that of a search's guide."""
    if not isinstance(captain, str):
        return os.fspath(captain)
    path = search["guide"] if (search := SEARCH.fullmatch(captain)) else captain
    return path if path and names_a_file(path) else None


def enter(
    entries: Entry | Entries, scenario: ScenarioLike | None, least: int, most: int
) -> list[Entrant]:
    """Each is loaded once here, so that a mistake shows before any game. No two share a name."""
    if isinstance(entries, Mapping):
        named = [(str(name), entry) for name, entry in entries.items()]
    else:
        alone = isinstance(entries, str) or not isinstance(entries, Iterable)
        listed: Any = [entries] if alone else entries
        named = [(_name_of(entry), entry) for entry in listed]
    if not least <= len(named) <= most:
        raise SkyenvError(f"give from {least} to {most} captains, not {len(named)}")
    entrants: dict[str, Entrant] = {}
    for typed, entry in named:
        name = plain = "".join(letter if letter.isprintable() else "?" for letter in typed)
        copies = 1
        while name in entrants:
            name = f"{plain} ({(copies := copies + 1)})"
        source = entry if isinstance(entry, str | os.PathLike) else _pickled(name, entry)
        entrants[name] = Entrant(name, source)
        entrants[name].muster(scenario)
    return list(entrants.values())


def _name_of(entry: object) -> str:
    if isinstance(entry, str | os.PathLike):
        return str(os.fspath(entry))
    return str(getattr(entry, "__name__", type(entry).__name__))


def _pickled(name: str, entry: object) -> bytes:
    try:
        return bytes(cloudpickle.dumps(entry))
    except Exception as error:  # an object's own __reduce__ may raise anything
        raise SkyenvError(
            f"{name} cannot be copied for each pairing ({error}); give a function that makes it"
        ) from None
