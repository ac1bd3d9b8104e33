"""The saved form of a battle: its scenario, its dice and the orders given."""

import json
from typing import Annotated, Literal

from pydantic import Field, field_serializer

from skyenv.errors import SheetError
from skyenv.inputs import SEED_LIMIT
from skyenv.sheets.fields import Line, Named, Sheet, Within
from skyenv.sheets.mistakes import check
from skyenv.sheets.scenario import Scenario
from skyenv.tape import MAX_TOTAL
from skyenv.terms import Action

FORMAT = 1
MAX_LENGTH = 20_000_000


class SavedBattle(Sheet):
    kind: Literal["skyenv battle"]
    format: Annotated[int, Within(1, FORMAT)]
    scenario: Scenario
    seed: Annotated[int, Field(ge=0, lt=SEED_LIMIT)]
    dice: tuple[Annotated[int, Within(0, MAX_TOTAL)], ...] | None
    wait: bool = False
    orders: tuple[tuple[Annotated[int, Within(0, 1)], Named[Action]], ...]
    captains: tuple[Line, Line] | None = None
    """Who commanded each side, where the command line saved it."""

    @field_serializer("seed")
    def _seed_as_text(self, seed: int) -> str:
        return str(seed)  # JSON numbers lose integers above 2**53


def read_saved(text: str, source: object) -> SavedBattle:
    if len(text) > MAX_LENGTH:
        raise SheetError(f"{source}: this is past the limit of {MAX_LENGTH:,} characters")
    try:
        tables = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise SheetError(
            f"{source}: this is not valid JSON, as a saved battle is: {error}"
        ) from None
    if not isinstance(tables, dict) or tables.get("kind") != "skyenv battle":
        raise SheetError(f"{source}: this is not a saved skyenv battle")
    if isinstance(written_as := tables.get("format"), int) and written_as > FORMAT:
        raise SheetError(
            f"{source}: this is format {written_as!r:.20}, and this skyenv reads "
            f"format {FORMAT}; upgrade skyenv"
        )
    return check(SavedBattle, tables, source)
