"""A study's figures as JSON's plain values, and as the rows of a spreadsheet."""

import csv
import io
from collections.abc import Iterator
from dataclasses import is_dataclass
from typing import Any

from pydantic import BaseModel

from skyagents.files import as_cell
from skyagents.lab.compare import Comparison
from skyagents.lab.estimates import Estimate
from skyagents.lab.tactics import Tactics

FORMAT = 1
_UNTABLED = "format", "findings", "typical_battle", "value"


def as_json(study: Tactics | Comparison, findings: list[str]) -> dict[str, Any]:
    figures, effort = _plain(study), study.effort
    settings = {
        "seed": str(effort.seed),
        "effort": effort.effort,
        "adaptations": effort.adaptations,
    }
    del figures["effort"]
    return {"format": FORMAT, **settings, "findings": findings, **figures}


def as_csv(figures: dict[str, Any]) -> bytes:
    """A row for each figure that has an interval."""
    rows = list(_rows(figures, {}, ""))
    last = "figure", "value", "low", "high"
    labels = dict.fromkeys(key for row in rows for key in row if key not in last)
    writer = csv.DictWriter(written := io.StringIO(), [*labels, *last])
    writer.writeheader()
    writer.writerows({key: as_cell(cell) for key, cell in row.items()} for row in rows)
    return written.getvalue().encode("utf-8-sig")  # spreadsheets need the mark to read UTF-8


def _plain(value: Any) -> Any:
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json")
    if is_dataclass(value) or isinstance(value, Estimate):
        fields = value._asdict() if isinstance(value, Estimate) else vars(value)
        return {name: _plain(field) for name, field in fields.items()}
    return [_plain(each) for each in value] if isinstance(value, list | tuple) else value


def _rows(record: dict[str, Any], outer: dict[str, Any], table: str) -> Iterator[dict[str, Any]]:
    """A record's own figure comes just before its `ci95`. Its other plain values label it."""
    keys = list(record)
    own = keys[keys.index("ci95") - 1] if "ci95" in record else None
    fields = {key: record[key] for key in keys if key not in (own, "ci95", *_UNTABLED)}
    labels = outer | {"table": table}
    labels |= {key: field for key, field in fields.items() if isinstance(field, str | int | float)}
    if own:
        yield labels | _figure(own, record[own], record["ci95"])
    for key, field in fields.items():
        if isinstance(field, dict) and list(field) == list(Estimate._fields):
            yield labels | _figure(key, **field)
            continue
        for inner in field if isinstance(field, list) else [field]:
            if isinstance(inner, dict):
                yield from _rows(inner, labels, key)


def _figure(name: str, value: float, ci95: list[float]) -> dict[str, Any]:
    return {"figure": name, "value": value, "low": ci95[0], "high": ci95[1]}
