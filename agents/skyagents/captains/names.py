"""What a captain's name stands for: one that is built in, a search, a file or a user's code."""

import os
import re
from pathlib import Path

from skyagents.captains.doctrines import DOCTRINES
from skyagents.captains.roster import ROSTER
from skyenv import SkyenvError
from skyenv.sheets.fields import find_name

CAPTAINS = ("random", *DOCTRINES, *ROSTER, "search")
"""The names of the built-in captains who can fight any battle.

`load` also takes "human", who is asked at the terminal, and "perfect", who solves a small battle.
"""

NAMES = (*CAPTAINS, "human", "perfect")
SEARCH = re.compile(r"\s*search\s*(@(?P<simulations>[^+]*))?(\+(?P<guide>.+))?", re.IGNORECASE)
_FACTORY = re.compile(r"[^\W\d][\w.]*:\w+")


def built_in_name(typed: str) -> str | None:
    # Names are matched without their punctuation, which must not turn "./rammer" into "rammer".
    return None if set(typed) & set("./\\:") else find_name(typed, NAMES)


def is_factory(captain: str) -> bool:
    return bool(_FACTORY.fullmatch(captain)) and not os.path.exists(captain)  # noqa: PTH110


def names_a_file(captain: str, folder: Path = Path()) -> bool:
    """Whether a name is a path, as seen from `folder`."""
    if built_in_name(captain) or SEARCH.fullmatch(captain) or is_factory(captain):
        return False
    return bool(set(captain) & set("./\\")) or os.path.exists(folder / captain)  # noqa: PTH110


def seen_from_outside(folder: Path, captain: str) -> str:
    """A name that was given in `folder`, with any path in it made to work from here."""
    if (search := SEARCH.fullmatch(captain)) and search["guide"]:
        return captain[: search.start("guide")] + seen_from_outside(folder, search["guide"])
    return str(folder / captain) if names_a_file(captain, folder) else captain


def refuse_code(captain: str) -> str:
    """For a name that was read from a file, which must never make code run."""
    if _FACTORY.fullmatch(captain):
        raise SkyenvError(f"{captain!r} would run code, so only the command line can name it")
    return captain
