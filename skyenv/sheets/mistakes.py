"""Checks tables against a sheet, and words every mistake: the file, the key and the mend."""

from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from typing import Any, NamedTuple, TypeVar, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from skyenv.errors import SheetError, nearest, suggest
from skyenv.sheets import limits

_Model = TypeVar("_Model", bound=BaseModel)

Key = tuple[int | str, ...]
"""The way from the top of a file to one of its values."""

CHOICES = ("one_of", "between")
MISPLACED = "unknown key in this table; a key of the whole file goes above the first table"

_FURTHER_LOOKS = 4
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
    "too_long": "this takes at most {max_length} items",
}


class Mistake(NamedTuple):
    key: Key
    fault: str

    def line(self, source: object) -> str:
        key = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in self.key)[1:]
        key = key.removesuffix(".[key]")  # pydantic's mark for a fault in a key itself
        parts = str(source or ""), key if key.isprintable() else repr(key), self.fault
        return ": ".join(filter(None, parts))

    def under(self, *table: int | str) -> "Mistake":
        return Mistake((*table, *self.key), self.fault)


class Mistakes(ValueError):  # noqa: N818
    """Several findings of one validator, with keys below its own sheet."""

    def __init__(self, found: Sequence[Mistake]) -> None:
        super().__init__("\n".join(mistake.line(None) for mistake in found))
        self.found = found


def refusal(lines: Iterable[str]) -> SheetError:
    """One error with a line for each mistake."""
    lines = list(dict.fromkeys(lines))
    if (more := len(lines) - limits.MISTAKES) > 0:
        lines[limits.MISTAKES :] = [f"and {more:,} more"]
    return SheetError("\n".join(lines))


def check(model: type[_Model], tables: object, source: object) -> _Model:
    """Validate `tables`, or raise one error that has a line for each mistake."""
    sheet, mistakes = examine(model, tables)
    if sheet is None:
        raise refusal(mistake.line(source) for mistake in mistakes)
    return sheet


def examine(
    model: type[_Model], tables: object, also: Sequence[str] = ()
) -> tuple[_Model | None, list[Mistake]]:
    """The sheet, or else its mistakes.

    `also` names top-level keys that the caller has taken out, so that they can be suggested.
    """
    try:
        return model.model_validate(tables), []
    except ValidationError as failure:
        errors = failure.errors()
    found = [each for error in _without_echoes(errors) for each in _explain(model, error, also)]
    if len(errors) <= limits.MISTAKES:
        found += _look_further(model, deepcopy(tables), errors)
    return None, list(dict.fromkeys(found))


def _look_further(
    model: type[BaseModel], tables: Any, errors: list[ErrorDetails]
) -> Iterator[Mistake]:
    """Pydantic judges a sheet as a whole only once its keys are sound, so set bad keys aside."""
    set_aside: set[str] = set()
    for _ in range(_FURTHER_LOOKS):
        for error in _without_echoes(errors):
            if not isinstance(_cause(error), Mistakes):
                set_aside.add(repr(_set_aside(model, tables, error)))
        try:
            model.model_validate(tables)
            return
        except ValidationError as failure:
            errors = failure.errors()
        for error in errors:
            if isinstance(_cause(error), Mistakes):
                for mistake in _explain(model, error, ()):
                    if not any(name in mistake.fault for name in set_aside):
                        yield mistake


def _set_aside(model: type[BaseModel], tables: Any, error: ErrorDetails) -> int | str | None:
    """Take out the key that is at fault, or mend its spelling. Gives the key if it is gone."""
    holder = key = None
    for part in error["loc"]:
        if isinstance(tables, dict) and part in tables:
            holder, key = tables, part
        elif not (isinstance(tables, list) and isinstance(part, int) and part < len(tables)):
            break
        tables = tables[part]
    if holder is None or (error["type"] == "extra_forbidden" and key != error["loc"][-1]):
        return None
    value = holder.pop(key)
    if error["type"] == "extra_forbidden":
        if meant := nearest(str(key), _keys_at(model, error["loc"][:-1])):
            holder.setdefault(meant, value)
        return None
    return key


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
        if error["type"] != "too_short" or not error["input"]:
            yield error


def _cause(error: ErrorDetails) -> Exception | None:
    return error.get("ctx", {}).get("error")


def _explain(model: type[BaseModel], error: ErrorDetails, also: Sequence[str]) -> Iterator[Mistake]:
    key, cause = error["loc"], _cause(error)
    if isinstance(cause, Mistakes):
        yield from (mistake.under(*key) for mistake in cause.found)
    elif _is_a_misspelt_choice(error):
        yield Mistake(key, "to draw a value, write { one_of = [...] } or { between = [low, high] }")
    elif cause is not None:
        yield Mistake(key, str(cause))
    elif error["type"] == "extra_forbidden":
        yield Mistake(key, _unknown_key(model, key, also))
    elif error["type"] == "missing" and isinstance(key[-1], int):
        yield Mistake(key[:-1], f"the list needs {key[-1] + 1} items, not {len(error['input'])}")
    elif error["type"] == "tuple_type" and isinstance(error["input"], dict):
        yield Mistake(key, "must be a list; head each table of a list with [[double brackets]]")
    elif error["type"] == "model_type" and key:
        yield Mistake(key, _not_a_table(model, key))
    elif error["type"] in _WORDING:
        yield Mistake(key, _WORDING[error["type"]].format_map(error.get("ctx", {})))
    else:
        yield Mistake(key, error["msg"].replace("Input should", "must"))


def _is_a_misspelt_choice(error: ErrorDetails) -> bool:
    keys = list(error["input"]) if isinstance(error["input"], dict) else []
    close = len(keys) == 1 and keys[0] not in CHOICES and nearest(str(keys[0]), CHOICES)
    return bool(close) and error["type"] not in ("missing", "extra_forbidden")


def _unknown_key(model: type[BaseModel], key: Key, also: Sequence[str]) -> str:
    *table, typed = key
    top_keys = [*also, *model.model_fields]
    if table and typed in top_keys:  # TOML gives a line to the table above it
        return MISPLACED
    return f"unknown key; {suggest(str(typed), _keys_at(model, table) if table else top_keys)}"


def _not_a_table(model: type[BaseModel], key: Key) -> str:
    if key[-2:-1] in (("weapon_kinds",), ("hulls",)):
        return "must be a table; any other key goes above this table's heading"
    fields = _fields_at(model, key)
    example = ", ".join(f"{name} = ..." for name in fields if fields[name].is_required())
    return f"must be a table, as in {{ {example} }}" if example else "must be a table"


def _keys_at(kind: Any, table: Sequence[int | str]) -> list[str]:
    return list(_fields_at(kind, table))


def _fields_at(kind: Any, table: Sequence[int | str]) -> Any:
    for part in table:
        fields = getattr(kind, "model_fields", None)  # None for a list or a table of names
        kind = _model_in(kind) if fields is None else fields[part].annotation
    return _model_in(kind).model_fields


def _model_in(kind: Any) -> Any:
    if hasattr(kind, "model_fields"):
        return kind
    return next(filter(None, map(_model_in, get_args(kind))), None)
