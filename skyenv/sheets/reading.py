"""Reads a user's file."""

import re
import tomllib
from pathlib import Path
from typing import Any

from skyenv.errors import SheetError
from skyenv.sheets import limits

Tables = dict[str, Any]
"""A file's contents, not yet checked."""


def read_bytes(path: Path, most: int) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(most + 1)
    except OSError as error:
        raise SheetError(f"{path}: {error.strerror}") from None
    if len(content) > most:
        raise SheetError(f"{path}: the file is past the limit of {most:,} bytes")
    return content


def read_text(path: Path, most_bytes: int = limits.FILE_BYTES) -> str:
    try:
        return read_bytes(path, most_bytes).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise SheetError(f"{path}: this is not UTF-8 text; save it as UTF-8") from None


def read_toml(path: Path) -> Tables:
    text = read_text(path)
    try:
        tables = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        place = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1].strip() if place else ""
        quoted = f": {line!r:.120}" if line else ""  # repr shows a no-break space for what it is
        raise SheetError(f"{path}: this is not valid TOML: {error}{quoted}{_mend(line)}") from None
    if nests_past(tables, limits.NESTING):
        raise SheetError(f"{path}: its tables and lists are over {limits.NESTING} deep")
    return tables


def _mend(line: str) -> str:
    """The usual slips of those who are new to TOML."""
    if "\N{NO-BREAK SPACE}" in line:
        return "; it has a no-break space, so type its spaces again"
    if line.startswith("{"):
        return "; it looks like JSON, and a saved battle goes to --resume"
    if re.search(r"=\s*(True|False)", line):
        return "; write true and false in lower case"
    if re.search(r"=\s*(?!true|false)[^\s\d\"'[{+-]", line):
        return '; text goes in "straight quotes"'
    return "; write paths with /" if "\\" in line else ""


def nests_past(value: Any, depth: int) -> bool:
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return depth < 0 or any(nests_past(each, depth - 1) for each in inner)


def kind_of(tables: Tables) -> str | None:
    """Whether a file is a scenario, a ship or a voyage, if its keys tell."""
    if tables.keys() & {"legs", "leg", "navigator", "pirates"}:
        return "voyage"
    if tables.keys() & {"sides", "extends"}:
        return "scenario"
    return "ship" if "ship" in tables else "scenario" if "rules" in tables else None


def read_sheet(path: Path, kind: str, newest_format: int) -> Tables:
    """A file that is not plainly of another kind, or of a later format."""
    tables = read_toml(path)
    if isinstance(written_as := tables.get("format"), int) and written_as > newest_format:
        raise SheetError(
            f"{path}: this is {kind} format {written_as}, and this skyenv reads "
            f"format {newest_format}; upgrade skyenv"
        )
    if (found := kind_of(tables)) not in (None, kind):
        raise SheetError(f"{path}: this is a {found} file, and a {kind} is needed here")
    return tables


def merge(base: Any, changes: Any) -> Any:
    """`changes` laid over `base`, table by table. Lists and values are replaced."""
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return changes
    return base | {key: merge(base.get(key), value) for key, value in changes.items()}
