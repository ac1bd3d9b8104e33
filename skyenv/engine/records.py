"""Derives NumPy record types from annotated classes, so that each record is declared once."""

import functools
from enum import Enum
from typing import Annotated, Any, TypeVar, cast, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray

_Item = TypeVar("_Item")

Records = NDArray[Any]
"""An array whose items are records."""

Row = list[_Item]
"""A fixed-length array inside a record. Declare it as `Annotated[Row[int], 4]`."""


Small = Annotated[int, np.int16]
"""A number that the limits keep, with all its sums and products, within 16 bits."""
Flag = Annotated[bool, np.int16]
Wide = Annotated[int, np.int64]
"""A number that needs more than 32 bits, such as a set of actions."""


def fields_of(record: type) -> dict[str, Any]:
    hints = get_type_hints(record, include_extras=True)
    return {name: hints[name] for name in record.__annotations__}


@functools.cache
def dtype_of(record: type) -> np.dtype[Any]:
    """The record type of an annotated class.

    Whole numbers and flags have 32 bits unless marked: the smaller a battle, the more of a batch
    stays in the processor's cache. Enumerations have 64, as they do in kernels.
    """
    fields = fields_of(record)
    if shadowed := [name for name in fields if hasattr(np.record, name)]:
        raise TypeError(f"{record.__name__}: np.record has attributes named {shadowed}")
    layout: list[tuple[str, Any]] = []

    def pad_for(kind: np.dtype[Any]) -> None:
        # Copies do not keep padding that has no name, and like records must have like bytes.
        if gap := -sum(each.itemsize for _, each in layout) % _alignment(kind):
            layout.append((f"_gap_{len(layout)}", np.dtype((np.uint8, gap))))

    for name, hint in fields.items():
        pad_for(kind := np.dtype(_field_dtype(hint)))
        layout.append((name, kind))
    pad_for(np.dtype(layout))
    return np.dtype((np.record, np.dtype(layout, align=True)))


def _alignment(kind: np.dtype[Any]) -> int:
    """NumPy forgets it for a record."""
    item = kind.base
    return max(_alignment(item[name]) for name in item.names) if item.names else item.alignment


def _field_dtype(hint: Any) -> Any:
    if get_args(hint)[1:] in ((np.int16,), (np.int64,)):
        return get_args(hint)[1]
    if get_origin(hint) is Annotated:
        hint, length, *_ = get_args(hint)
        if get_origin(hint) is list:
            item = np.dtype(_field_dtype(get_args(hint)[0]))
            return item.base, (length, *item.shape)
    if get_origin(hint) is tuple:
        return _field_dtype(get_args(hint)[0]), (len(get_args(hint)),)
    if issubclass(hint, int):
        return np.int64 if issubclass(hint, Enum) else np.int32
    if issubclass(hint, float | np.generic):
        return hint
    return dtype_of(hint)


def blank(record: type, count: int = 1) -> Records:
    """`count` records of zeros."""
    return np.zeros(count, dtype_of(record))


def canonical(memory: NDArray[Any], record: type) -> Records:
    """The same memory with the one dtype object. Numba is slow to recognise an unpickled one."""
    return memory.view(dtype_of(record))


def read_only(records: Records) -> Records:
    """The same memory, safe to hand out: kernels trust what is in it."""
    window = records.view()
    window.flags.writeable = False
    return window


def words(records: Records) -> NDArray[np.int64]:
    """The same memory as rows of integers. Numba copies these far faster than records."""
    return np.ndarray((len(records), records.itemsize // 8), np.int64, records)


def copies(records: Records, rows: NDArray[np.int64]) -> Records:
    """`records[rows]`, which NumPy would copy a field at a time."""
    return np.ndarray(len(rows), records.dtype, words(records).take(rows, axis=0))


def draft(record: type[_Item]) -> _Item:
    """A plain object to fill in and `pack`, which is many times faster than setting a record's."""
    plain = record()
    for name, inner in _inner_records(cast(type, record)):
        setattr(plain, name, draft(inner))
    return plain


@functools.cache
def _inner_records(record: type) -> list[tuple[str, type]]:
    fields, layout = fields_of(record), dtype_of(record)
    inner = [(name, hint) for name, hint in fields.items() if layout[name].names]
    return [(name, hint) for name, hint in inner if hint.__module__ == record.__module__]


def pack(plain: object, record: Any) -> None:
    """Write the attributes that have been set into a blank record."""
    for name, value in vars(plain).items():
        if isinstance(value, int):
            if value:
                np.void.__setitem__(record, name, value)
        elif not isinstance(value, list | tuple):
            pack(value, record[name])
        elif record.dtype[name].base.names:
            for item, place in zip(value, record[name], strict=False):
                pack(item, place)
        else:
            record[name] = value
