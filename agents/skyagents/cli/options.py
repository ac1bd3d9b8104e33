"""The arguments and options that commands share."""

import secrets
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

_CAPTAIN = (
    "midshipman, lieutenant, admiral, privateer, marksman, ironprow, boarder, gunner, rammer, "
    "runner, random, perfect, search[@SIMULATIONS][+GUIDE], a captain file, or module:factory"
)
SCENARIOS = (
    "raid (the default), blockade, duel, open-skies, held-out, ambush, sea-battle, manta-ray, "
    "skirmish, or a TOML file."
)

FIRST_CAPTAIN = Argument(metavar="A", help=f"A captain: {_CAPTAIN}.")
SCENARIO = Option(metavar="NAME|FILE", help=SCENARIOS)
SHIP_FORMS = "A class, such as galley, or a ship file."

FreshSeed = Annotated[int | None, Option(metavar="N", help="Fixes the dice; by default fresh.")]
Out = Annotated[
    Path | None, Option(metavar="DIR", help="A new or empty folder; by default a new one in runs/.")
]
Cluster = Annotated[
    str | None,
    Option(metavar="ADDRESS", help="A Dask scheduler to run the jobs, as in tcp://host:8786."),
]
Json = Annotated[bool, Option("--json", help="Print only the result, as JSON.")]


def short_seed(seed: int | None) -> int:
    """The seed, or a fresh one that is easy to type again."""
    return secrets.randbelow(10**9) if seed is None else seed
