"""Reads a user's file into a sheet, and words its mistakes: the file, the key and the mend."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from skyenv.errors import SheetError, suggest
from skyenv.sheets import limits

_Model = TypeVar("_Model", bound=BaseModel)

_WORDING = {
    "missing": "this key is required",
    "tuple_type": "must be a list, written [like, this]",
    "model_type": "must be a table",
    "dict_type": "must be a table",
    "bool_type": "must be true or false",
    "bool_parsing": "must be true or false",
    "float_type": "must be a number",
    "float_parsing": "must be a number",
    "string_type": "must be text, in quotes",
    "string_too_short": "must not be empty",
    "string_too_long": "must be at most {max_length} characters long",
    "too_short": "the list needs at least {min_length}, not {actual_length}",
    "too_long": "the list takes at most {max_length} items",
}


class Mistakes(ValueError):  # noqa: N818
    """Several findings of one validator, each a key below that sheet and what is wrong."""

    def __init__(self, found: Sequence[tuple[str, str]]) -> None:
        super().__init__("\n".join(f"{key}: {fault}" for key, fault in found))
        self.found = found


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


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        place = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1].strip() if place else ""
        quoted = f": {line!r:.120}" if line else ""  # repr shows a no-break space for what it is
        raise SheetError(f"{path}: this is not valid TOML: {error}{quoted}") from None


def merge(base: Any, changes: Any) -> Any:
    """`changes` laid over `base`, table by table. Lists and values are replaced."""
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return changes
    return base | {key: merge(base.get(key), value) for key, value in changes.items()}


def check(model: type[_Model], tables: object, source: object, also: Sequence[str] = ()) -> _Model:
    """Validate `tables`, or raise one error that has a line for each mistake.

    `also` names top-level keys that the caller has taken out, so that they can be suggested.
    """
    try:
        return model.model_validate(tables)
    except ValidationError as failure:
        errors = failure.errors()
    lines = [
        ": ".join(filter(None, (str(source), key, fault)))
        for error in _without_echoes(errors)
        for key, fault in _explain(model, error, also)
    ]
    raise SheetError("\n".join(lines))


def _without_echoes(errors: list[ErrorDetails]) -> Iterator[ErrorDetails]:
    """Pydantic reports some mistakes more than once."""
    misspelt_in = {error["loc"][:-1] for error in errors if error["type"] == "extra_forbidden"}
    missing = {error["loc"] for error in errors if error["type"] == "missing"}
    for error in errors:
        if error["type"] == "missing":
            table, last = error["loc"][:-1], error["loc"][-1]
            if table in misspelt_in or (isinstance(last, int) and (*table, last + 1) in missing):
                continue
        # A list is also called too short when only its items are at fault.
        if error["type"] != "too_short" or len(errors) == 1:
            yield error


def _explain(
    model: type[BaseModel], error: ErrorDetails, also: Sequence[str]
) -> Iterator[tuple[str, str]]:
    path = error["loc"]
    key = _key(path)
    context = error.get("ctx", {})
    cause = context.get("error")
    if isinstance(cause, Mistakes):
        yield from ((f"{key}.{inner}".lstrip("."), fault) for inner, fault in cause.found)
    elif cause is not None:
        yield key, str(cause)
    elif error["type"] == "extra_forbidden":
        yield key, _unknown_key(model, path, also)
    elif error["type"] == "missing" and isinstance(path[-1], int):
        yield _key(path[:-1]), f"the list needs {path[-1] + 1} items, not {len(error['input'])}"
    elif error["type"] == "tuple_type" and isinstance(error["input"], dict):
        yield key, "must be a list; head each table of a list with [[double brackets]]"
    elif error["type"] in _WORDING:
        yield key, _WORDING[error["type"]].format_map(context)
    else:
        yield key, error["msg"].replace("Input should", "must")


def _key(path: Sequence[int | str]) -> str:
    key = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in path)[1:]
    return key if key.isprintable() else repr(key)


def _unknown_key(model: type[BaseModel], path: Sequence[int | str], also: Sequence[str]) -> str:
    *table, typed = path
    top_keys = [*also, *model.model_fields]
    if table and typed in top_keys:  # TOML gives a line to the table above it
        return "unknown key in this table; a key of the whole file goes above the first table"
    return f"unknown key; {suggest(str(typed), _keys_at(model, table) if table else top_keys)}"


def _keys_at(kind: Any, path: Sequence[int | str]) -> list[str]:
    """The keys of the table at `path`."""
    for part in path:
        fields = getattr(kind, "model_fields", None)  # None for a list or a table of names
        kind = _model_in(kind) if fields is None else fields[part].annotation
    return list(_model_in(kind).model_fields)


def _model_in(kind: Any) -> Any:
    if hasattr(kind, "model_fields"):
        return kind
    return next(filter(None, map(_model_in, get_args(kind))), None)
