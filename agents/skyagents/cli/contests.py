"""What `tournament` and `benchmark` share: their options, and what they do about a fault."""

import itertools
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from typer import Option

Cores = Annotated[
    int | None,
    Option(metavar="N", help="Pairings at once; by default all cores, up to 8. Changes no result."),
]
Seed = Annotated[int, Option(metavar="N", help="Fixes the dice.")]


@contextmanager
def saving_any_fault() -> Iterator[None]:
    from skyagents.arena.faults import CaptainFaultError
    from skyagents.cli.output import command, notice
    from skyenv import SkyenvError

    try:
        yield
    except CaptainFaultError as fault:
        if fault.trace:
            notice(fault.trace)
        try:
            path = _save(Path(), fault.saved.model_dump_json())
        except OSError:
            path = _save(Path(tempfile.mkdtemp(prefix="skyenv-")), fault.saved.model_dump_json())
        raise SkyenvError(
            f"{fault}\nThe battle is saved up to that decision. To see it: "
            f"{command('skyenv', 'replay', str(path))}"
        ) from None


def _save(folder: Path, battle: str) -> Path:
    for number in itertools.count(1):
        try:
            with (path := folder / f"fault-{number}.json").open("x", encoding="utf-8") as file:
                file.write(battle)
            break
        except FileExistsError:
            continue
    return path
