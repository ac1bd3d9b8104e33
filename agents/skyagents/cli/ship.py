"""`skyenv ship`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from skyagents.cli.options import SHIP_FORMS, Json

if TYPE_CHECKING:
    from skyenv.sheets.shipyard import Ship


def ship(
    design: Annotated[
        str, Argument(metavar="SHIP", help=f"{SHIP_FORMS} A scenario gives both its ships.")
    ],
    fit: Annotated[
        list[str] | None, Option(metavar="NAME", help="A customization to add. Repeat for more.")
    ] = None,
    scenario: Annotated[
        str | None, Option(metavar="NAME|FILE", help="Build with this scenario's own tables.")
    ] = None,
    seed: Annotated[int, Option(metavar="N", help="Fixes the draw of any choices.")] = 0,
    as_json: Json = False,
) -> None:
    """Print a design's sheet, and what each customization changed."""
    from skyagents.cli.output import show, show_json
    from skyenv import SkyenvError
    from skyenv.render.sheet import figures, sheet

    if _is_scenario(design) and scenario is None:
        if fit:
            raise SkyenvError("--fit needs one ship, and a scenario has two")
        ships = _drawn(design, {}, seed)
    else:
        ships = _drawn(scenario or "duel", {"ship": design}, seed)[:1]
        if fit:
            fitted = [*(each.name for each in ships[0].side.customizations), *fit]
            ships = _drawn(scenario or "duel", {"ship": design, "customizations": fitted}, seed)[:1]
    if as_json:
        show_json(figures(ships[0]) if len(ships) == 1 else {"ships": list(map(figures, ships))})
    else:
        show("\n\n".join("\n".join(sheet(each)) for each in ships))


def _is_scenario(design: str) -> bool:
    from skyenv import SCENARIOS
    from skyenv.sheets.fields import find_name
    from skyenv.sheets.layers import is_file
    from skyenv.sheets.reading import kind_of, read_toml

    if is_file(Path(design)):
        return kind_of(read_toml(Path(design))) == "scenario"
    return find_name(design, SCENARIOS) is not None


def _drawn(scenario: str, first: dict[str, object], seed: int) -> list["Ship"]:
    from skyagents.cli.output import notice
    from skyenv import Deck
    from skyenv.engine.opening import variant_for
    from skyenv.inputs import check_seed
    from skyenv.sheets.loading import load_with_ships

    loaded = load_with_ships(scenario, {0: first} if first else {})
    if isinstance(loaded, Deck):
        notice(f"There are choices to draw, and this is the draw of seed {seed}.")
        loaded, _ = variant_for(loaded, check_seed(seed))
    return [loaded.ship(side) for side in range(2)]
