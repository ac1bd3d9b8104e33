"""Reads a user's file into a sheet, and words its mistakes: the file, the key and the mend."""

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
        raise SheetError(f"{path}: this is not valid TOML: {error}") from None


def merge(base: Any, changes: Any) -> Any:
    """`changes` laid over `base`, table by table. Lists and values are replaced."""
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return changes
    return base | {key: merge(base.get(key), value) for key, value in changes.items()}


def check(model: type[_Model], tables: object, source: object) -> _Model:
    """Validate `tables`, or raise one error that has a line for each mistake."""
    try:
        return model.model_validate(tables)
    except ValidationError as failure:
        errors = failure.errors()
    # Pydantic also calls a list too short when only its items are at fault.
    lines = [
        ": ".join(filter(None, (str(source), key, fault)))
        for error in errors
        if error["type"] != "too_short" or len(errors) == 1
        for key, fault in _explain(model, error)
    ]
    raise SheetError("\n".join(lines))


def _explain(model: type[BaseModel], error: ErrorDetails) -> Iterator[tuple[str, str]]:
    path = error["loc"]
    key = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in path)[1:]
    key = key if key.isprintable() else repr(key)
    context = error.get("ctx", {})
    cause = context.get("error")
    if isinstance(cause, Mistakes):
        yield from ((f"{key}.{inner}".lstrip("."), fault) for inner, fault in cause.found)
    elif cause is not None:
        yield key, str(cause)
    elif error["type"] == "extra_forbidden":
        yield key, f"unknown key; {suggest(str(path[-1]), _keys_at(model, path[:-1]))}"
    elif error["type"] == "missing" and isinstance(path[-1], int):
        yield key, "the list is too short, and needs this item"
    elif error["type"] == "tuple_type" and isinstance(error["input"], dict):
        yield key, "must be a list; head each table of a list with [[double brackets]]"
    elif error["type"] in _WORDING:
        yield key, _WORDING[error["type"]].format_map(context)
    else:
        yield key, error["msg"].replace("Input should", "must")


def _keys_at(kind: Any, path: Sequence[int | str]) -> list[str]:
    """The keys of the table at `path`."""
    for part in path:
        fields = getattr(kind, "model_fields", None)
        if fields is not None:
            kind = fields[part].annotation
        else:  # an item of a list or of a table of names
            kind = _model_in(kind)
    return list(_model_in(kind).model_fields)


def _model_in(kind: Any) -> Any:
    if hasattr(kind, "model_fields"):
        return kind
    return next(filter(None, map(_model_in, get_args(kind))), None)
