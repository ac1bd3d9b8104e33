"""The arguments and options that commands share."""

from typing import Annotated

from typer import Argument, Option

_CAPTAIN = "random, boarder, gunner, rammer, runner, a captain file, or module:factory"

FirstCaptain = Annotated[str, Argument(metavar="A", help=f"A captain: {_CAPTAIN}.")]
SecondCaptain = Annotated[str, Argument(metavar="B", help="Its opponent.")]
SCENARIO = Option(metavar="NAME|FILE", help="raid, blockade, duel, manta-ray, or a TOML file.")
Json = Annotated[bool, Option("--json", help="Print only the result, as JSON.")]
