"""Results go to standard output; progress and notices go to standard error."""

import json
import math
import shlex
import shutil
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from itertools import accumulate
from pathlib import Path
from typing import Any, Protocol

from rich import box, progress
from rich.console import Console
from rich.table import Table

_BARS, _BAR_LENGTH = 16, 40
_BODY = 0.98  # of a histogram; the thin tail past it shares the last bar


class Progress(Protocol):
    def __call__(self, *, advance: int = ..., completed: float = ...) -> None: ...


def show(*parts: str | Table) -> None:
    """Print text as it is, whatever markup it resembles and whatever the console can encode."""
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    console = Console(markup=False, emoji=False, highlight=False)
    for part in parts:
        console.print(part, soft_wrap=isinstance(part, str))


def show_json(result: dict[str, Any]) -> None:
    if "seed" in result:  # JSON numbers lose integers above 2**53
        result = result | {"seed": str(result["seed"])}
    print(json.dumps(result, indent=2))


def notice(text: str) -> None:
    print(text, file=sys.stderr)


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
    """Labels on the left, then figures."""
    drawn = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column, heading in enumerate(headings):
        drawn.add_column(heading, justify="right" if column else "left", overflow="fold")
    for row in rows:
        drawn.add_row(*row)
    return drawn


def score_cells(games: int, score: float, ci95: tuple[float, float]) -> list[str]:
    return [f"{games:,}", f"{score:.3f}", f"{ci95[0]:.3f} to {ci95[1]:.3f}"]


@contextmanager
def progress_bar(doing: str, total: int) -> Iterator[Progress]:
    """A bar for the block. Whatever a user's own captain prints meanwhile stays off the result."""
    console = Console(stderr=True, markup=False, emoji=False, highlight=False)
    bar = progress.Progress(
        *progress.Progress.get_default_columns(),
        progress.TimeElapsedColumn(),
        console=console,
        transient=True,
        disable=not console.is_terminal,
        refresh_per_second=2,
    )
    with bar, redirect_stdout(sys.stderr):
        task = bar.add_task(doing, total=total)
        yield lambda **changes: bar.update(task, **changes)


@contextmanager
def on_ctrl_c(parting: str) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        notice(f"\n{parting}")
        raise


def histogram(heading: str, weights: Mapping[int, float]) -> Table:
    """A bar for each amount, or for each run of them if there are many. Amounts must ascend."""
    least, most, whole = min(weights), max(weights), sum(weights.values())
    passed = zip(weights, accumulate(weights.values()), strict=True)
    tail = next(amount for amount, below in passed if below >= _BODY * whole)
    width = math.ceil((tail - least + 1) / _BARS)
    shares = [0.0] * ((tail - least) // width + 1)
    for amount, weight in weights.items():
        shares[(min(amount, tail) - least) // width] += weight / whole
    drawn = table([heading, "share"], ())
    drawn.add_column()
    for number, share in enumerate(shares):
        start = least + number * width
        end = most if number + 1 == len(shares) else start + width - 1
        bar = "#" * round(_BAR_LENGTH * share / max(shares))
        drawn.add_row(f"{start}-{end}" if end > start else str(start), f"{share:.1%}", bar)
    return drawn


def command(program: str, *arguments: str) -> str:
    """A line to paste, also where this environment has not been activated."""
    path = Path(sysconfig.get_path("scripts"), program)
    if Path(shutil.which(program) or "").parent != path.parent and path.exists():
        program = str(path.relative_to(Path.cwd()) if Path.cwd() in path.parents[1:] else path)
    return shlex.join([program, *arguments])
