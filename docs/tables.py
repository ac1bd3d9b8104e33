"""Writes the manual's tables and the JSON Schemas from the code: `python docs/tables.py`.

A page asks for a table with the lines `<!-- table: NAME -->` and `<!-- end -->`.
"""

import inspect
import json
import re
import textwrap
from collections.abc import Callable, Iterable, Iterator
from enum import Enum
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

from pydantic import BaseModel

from skyagents.server import limits as server_limits
from skyagents.training.recipe import Learning, Recipe, Shaping, load_recipe
from skyenv import FEATURES, SCENARIOS, Action, Battle, Deck, Rules, Scenario, load_scenario
from skyenv.render.orders import ORDERS_OF
from skyenv.sheets import limits
from skyenv.sheets.classes import Hull, Mount, WeaponKind
from skyenv.sheets.condition import Condition, WeaponCondition
from skyenv.sheets.loading import summary_of
from skyenv.sheets.scenario import Objective, Rewards
from skyenv.sheets.schema import MODELS, schema
from skyenv.sheets.side import Side
from skyenv.sheets.voyage import Leg, Pirates, VoyageSheet
from skyenv.sheets.yard import Yard
from skyenv.situation import situation_of

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]

Rows = Iterator[Iterable[object]]
"""A table's heading, and then its rows."""


def actions() -> Rows:
    yield "stage", "numbers", "actions"
    for stage, orders in ORDERS_OF.items():
        numbers = " to ".join(dict.fromkeys(f"{order:d}" for order in (orders[0], orders[-1])))
        yield stage.name.lower(), numbers, _code(order.name for order in orders)


def battle_features() -> Rows:
    yield "index", "feature", "scale", "quantity"
    for index, (name, scale, meaning) in enumerate(FEATURES):
        if not name.startswith(("own_", "enemy_")):
            yield index, f"`{name}`", scale, meaning


def ship_features() -> Rows:
    yield "`own_`", "`enemy_`", "feature", "scale", "quantity"
    names = [feature.name for feature in FEATURES]
    for index, (name, scale, meaning) in enumerate(FEATURES):
        if (bare := name.removeprefix("own_")) != name:
            yield index, names.index(f"enemy_{bare}"), f"`{bare}`", scale, meaning


def endings() -> Rows:
    yield "ending", "when", "stake"
    for name, field in Rewards.model_fields.items():
        yield f"`{name}`", field.description, f"{field.default:g}"


def built_ins() -> Rows:
    yield "name", "battle", "side 0", "side 1", "settings"
    for name in SCENARIOS:
        scenario = load_scenario(name)
        cells = ["drawn", "drawn", "drawn"]
        if not isinstance(scenario, Deck):
            settings = _code(_settings(scenario, but={"name", "sides"}))
            cells = [_side(scenario, 0), _side(scenario, 1), settings]
        yield f"`{name}`", summary_of(name), *cells


def _side(scenario: Scenario, side: int) -> str:
    ship = scenario.ship(side)
    parts = [f"{ship.side.role.name.lower()}, `{ship.hull_name}`"]
    if ship.side.weapons is not None:
        parts.append(", ".join(weapon.label for weapon in ship.weapons) or "unarmed")
    parts.append(_code(_settings(ship.side, but={"ship", "name", "role", "weapons"})))
    return "; ".join(filter(None, parts))


def _settings(sheet: BaseModel, but: set[str]) -> Iterator[str]:
    for key, value in sheet.model_dump(mode="json", exclude_unset=True, exclude=but).items():
        yield f"{key} = {_toml(value)}"


def keys(sheet: type[BaseModel], defaults: BaseModel | None = None) -> Rows:
    yield "key", "value", "default", "meaning"
    schemas = sheet.model_json_schema()["properties"]
    for name, field in sheet.model_fields.items():
        if defaults is not None and not isinstance(getattr(defaults, name), BaseModel | None):
            default = f"`{_toml(getattr(defaults, name))}`"
        elif field.is_required() and defaults is None:
            default = "required"
        elif (
            defaults
            or field.default_factory
            or isinstance(field.default, BaseModel | None)
            or name == "name"
        ):
            default = ""
        else:
            default = f"`{_toml(field.default)}`"
        is_a_ship = name == "ship" and sheet is not Side
        values = "text or a table" if is_a_ship else _values(schemas[name])
        yield f"`{name}`", values, default, field.description


def _values(schema: dict[str, Any]) -> str:
    """What a key takes, in words."""
    match schema:
        case {"anyOf": [given, _]}:
            return _values(given)
        case {"enum": names}:
            return "an action" if len(names) == len(Action) else _code(names)
        case {"prefixItems": [item, *rest]}:
            return f"list of {1 + len(rest)}, each {_values(item)}"
        case {"items": {"$ref": _}}:
            return "list of tables"
        case {"items": item}:
            return f"list, each {'one of ' * (_values(item)[0] == '`')}{_values(item)}"
        case {"minimum": least, "maximum": most}:
            return f"{least}" if least == most else f"{least:,} to {most:,}"
        case {"exclusiveMinimum": least, "maximum": most}:
            return f"above {least}, up to {most:,.0f}"
    return {"boolean": "true or false", "string": "text"}.get(schema.get("type", ""), "a table")


def largest_inputs(module: ModuleType) -> Rows:
    yield "what", "most"
    for name, meaning in re.findall(r"^(\w+) = \S+  # (.+)", inspect.getsource(module), re.M):
        yield meaning, f"{getattr(module, name):,}"


def _toml(value: object) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_toml, value))}]"
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{key} = {_toml(each)}' for key, each in value.items())} }}"
    return json.dumps(value.name.lower() if isinstance(value, Enum) else value)


def _code(words: Iterable[str]) -> str:
    return ", ".join(f"`{word}`" for word in words)


TABLES: dict[str, Callable[[], Rows]] = {
    "actions": actions,
    "battle features": battle_features,
    "ship features": ship_features,
    "endings": endings,
    "built-ins": built_ins,
    "scenario": partial(keys, Scenario),
    "side": partial(keys, Side),
    "mount": partial(keys, Mount),
    "rules": partial(keys, Rules),
    "rewards": partial(keys, Rewards),
    "objective": partial(keys, Objective),
    "weapon": partial(keys, WeaponKind),
    "hull": partial(keys, Hull),
    "shipyard": partial(keys, Yard),
    "condition": partial(keys, Condition),
    "weapon condition": partial(keys, WeaponCondition),
    "voyage": partial(keys, VoyageSheet),
    "leg": partial(keys, Leg),
    "pirates": partial(keys, Pirates),
    "recipe": partial(keys, Recipe, load_recipe()),
    "shaping": partial(keys, Shaping),
    "ppo": partial(keys, Learning, load_recipe().ppo),
    "limits": partial(largest_inputs, limits),
    "server limits": partial(largest_inputs, server_limits),
}


def markdown(table: Callable[[], Rows]) -> str:
    heading, *rows = ([" ".join(str(cell).split()) for cell in row] for row in table())
    return "".join(f"| {' | '.join(row)} |\n" for row in [heading, ["---"] * len(heading), *rows])


def example_query() -> str:
    """A whole request to `decide`, as a block of JSON."""
    moment = {"range": 2, "first_round": 3, "first_stage": "attack"}
    battle = Battle(Scenario.model_validate(load_scenario("raid").model_dump() | moment))
    legal = [order.name for order in battle.legal_orders(0)]
    query = json.dumps({"situation": situation_of(battle.observe(0)[0]), "legal": legal})
    return f"```json\n{textwrap.fill(query.replace(': ', ':'), 110)}\n```\n"


BLOCKS: dict[str, Callable[[], str]] = {
    **{name: partial(markdown, table) for name, table in TABLES.items()},
    "example query": example_query,
}


def refreshed(page: str) -> str:
    """The text of a page, with each of its tables as the code gives it now."""
    return re.sub(
        r"(<!-- table: (.+?) -->\n).*?(<!-- end -->)",
        lambda found: f"{found[1]}\n{BLOCKS[found[2]]()}\n{found[3]}",
        page,
        flags=re.S,
    )


def schema_files() -> dict[Path, str]:
    folder = ROOT / "configs" / "schemas"
    return {folder / f"{kind}.json": json.dumps(schema(kind)) + "\n" for kind in MODELS}


if __name__ == "__main__":
    for path, text in schema_files().items():
        path.write_text(text, encoding="utf-8", newline="\n")
    for path in PAGES:
        text = path.read_text(encoding="utf-8")
        if (fresh := refreshed(text)) != text:
            path.write_text(fresh, encoding="utf-8", newline="\n")
            print(f"wrote {path}")
