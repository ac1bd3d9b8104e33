"""JSON Schemas for editors, from the same models that check the files."""

from typing import Any

from pydantic import BaseModel

from skyenv.sheets.scenario import Scenario
from skyenv.sheets.side import Side
from skyenv.sheets.voyage import VoyageSheet

MODELS: dict[str, type[BaseModel]] = {"scenario": Scenario, "ship": Side, "voyage": VoyageSheet}

Schema = dict[str, Any]

_EXTENDS = {"type": "string", "description": "A scenario to start from: a name, or a path."}
_BETWEEN = {
    "description": "Draw a whole number for each battle, ends included.",
    "type": "array",
    "items": {"type": "integer"},
    "minItems": 2,
    "maxItems": 2,
}


def schema(kind: str) -> Schema:
    """It takes all that the loader does, so it requires no key: a base may give any of them."""
    top = MODELS[kind].model_json_schema()
    tables = top.setdefault("$defs", {})
    if kind == "scenario":
        top["properties"]["extends"] = _EXTENDS
    elif kind == "ship":
        top["properties"]["format"] = Scenario.model_json_schema()["properties"]["format"]
    else:
        side = Side.model_json_schema()
        tables |= side.pop("$defs") | {"Side": side}
        for table in (top, tables["Pirates"]):
            table["properties"]["ship"] = {
                "description": table["properties"]["ship"]["description"],
                "anyOf": [{"type": "string"}, {"$ref": "#/$defs/Side"}],
            }
    for name, table in [("", top), *tables.items()]:
        fixed = kind == "voyage" and name in ("", "Leg", "Pirates", "Rules")
        _open_table(table, f"#/$defs/{name}" if name else "#", with_choices=not fixed)
    return {"$schema": "https://json-schema.org/draft/2020-12/schema"} | top


def _open_table(table: Schema, pointer: str, with_choices: bool) -> None:
    table.pop("required", None)
    keys = table["properties"]
    for name, key in keys.items():
        keys[name] = _open_value(key, f"{pointer}/properties/{name}", with_choices)
    if with_choices:
        keys["one_of"] = _one_of(pointer)


def _open_value(value: Schema, pointer: str, with_choices: bool) -> Schema:
    about = {"description": value["description"]} if "description" in value else {}
    forms = [
        {key: part for key, part in form.items() if key not in ("title", "default", *about)}
        for form in value.get("anyOf", [value])
        if form.get("type") != "null"  # TOML has none
    ]
    for number, form in enumerate(forms):
        if "prefixItems" in form:
            form["items"] = form.pop("prefixItems")[0]
        if "items" in form:
            inner = f"{pointer}/anyOf/{number}/items"
            form["items"] = _open_value(form["items"], inner, with_choices)
    if "enum" in forms[0]:  # the names are for completion: other spellings are read too
        forms.append({"type": "string"})
    if with_choices and "$ref" not in forms[0]:
        choices = {"one_of": _one_of(pointer)}
        choices |= {"between": _BETWEEN} if forms[0].get("type") == "integer" else {}
        forms.append({"type": "object", "properties": choices, "additionalProperties": False})
    return about | {"anyOf": forms}


def _one_of(pointer: str) -> Schema:
    return {"description": "Draw one for each battle.", "type": "array", "items": {"$ref": pointer}}
