"""`skyenv new`"""

import json
from enum import StrEnum
from importlib.resources import files
from pathlib import Path
from typing import Annotated

from typer import Argument

from skyagents.cli.options import Json


class Kind(StrEnum):
    SCENARIO = "scenario"
    SHIP = "ship"
    VOYAGE = "voyage"


def new(
    kind: Annotated[
        Kind, Argument(metavar="KIND", case_sensitive=False, help="scenario, ship or voyage.")
    ],
    file: Annotated[
        Path | None, Argument(metavar="FILE", help="A new file; by default my-KIND.toml.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Write a commented file to edit, and beside it a JSON Schema for your editor."""
    from skyagents.cli.output import command, show, show_json
    from skyenv import SkyenvError
    from skyenv.sheets.schema import schema

    path = file or Path(f"my-{kind}")
    if not path.name.lower().endswith(".toml") and not path.is_dir():
        path = path.with_name(f"{path.name}.toml")
    if path.exists():
        raise SkyenvError(f"{path} exists, and is left as it is; name a new file")
    schema_path = path.with_name(f"skyenv-{kind}.schema.json")
    template = (files("skyenv.sheets") / "templates" / f"{kind}.toml").read_text(encoding="utf-8")
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("x", encoding="utf-8") as written:
        written.write(f"#:schema ./{schema_path.name}\n{template}")
    schema_path.write_text(json.dumps(schema(kind)), encoding="utf-8")
    if as_json:
        show_json({"file": str(path), "schema": str(schema_path)})
    else:
        use = ["battle", "human", "gunner", "--scenario"] if kind is Kind.SCENARIO else [kind]
        show(f"Wrote {path}. Edit it, and try:  {command('skyenv', *use, str(path))}")
