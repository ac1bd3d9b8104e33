"""`skyenv tournament`"""

import json
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import skyagents
from skyagents.cli.contests import Cores, Seed, saving_any_fault
from skyagents.cli.options import SCENARIO, Cluster, Json, Out

if TYPE_CHECKING:
    from skyagents.arena.tournament import TournamentResult

_WIDEST_TABLE = 7  # captains; past it, a cell for each pair no longer fits a terminal


def tournament(
    captains: Annotated[
        list[str], Argument(metavar="A B ...", help="From 2 to 32 captains, as `match` takes them.")
    ],
    scenario: Annotated[str, SCENARIO] = "raid",
    games: Annotated[int, Option(metavar="N", help="Battles for each pairing.")] = 1000,
    seed: Seed = 0,
    cores: Cores = None,
    cluster: Cluster = None,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Play a round robin: the cross-table, ratings, the equilibrium mixture and a chart."""
    from skyagents.cli import output
    from skyagents.files import new_folder

    folders: list[Path] = []
    total = games * len(captains) * (len(captains) - 1) // 2
    try:
        with saving_any_fault(), output.progress_bar("Fighting", total) as progress:
            result = skyagents.tournament(
                captains, scenario, games, seed=seed, cores=cores, cluster=cluster,
                on_start=lambda: folders.append(new_folder(out, "tournament")),
                on_progress=lambda ended: progress(advance=ended),
            )  # fmt: skip
    except BaseException:
        if folders and out is None:
            with suppress(OSError):
                folders[0].rmdir()
        raise
    try:  # neither a full disk nor a closed pipe may lose the result
        if as_json:
            output.show_json(asdict(result))
        else:
            _report(result)
    finally:
        _write(result, folders[0])


def _write(result: "TournamentResult", folder: Path) -> None:
    from skyagents.arena.tournament_report import as_chart, as_csv
    from skyagents.cli.output import notice
    from skyagents.files import check_new, write_whole

    files = {
        "result.json": json.dumps(asdict(result) | {"seed": str(result.seed)}, indent=2),
        "pairings.csv": "\ufeff" + as_csv(result),  # spreadsheets need the mark to read UTF-8
        "chart.svg": as_chart(result),
    }
    for name, text in files.items():
        check_new(folder / name)
        write_whole(folder / name, text.encode())
    notice(f"Wrote {', '.join(files)} in {folder}")


def _report(result: "TournamentResult") -> None:
    from skyagents.cli.output import score_cells, show, table

    order = result.ranking
    ranked = [(rank, result.captains[place]) for rank, place in enumerate(order, 1)]
    standings = [
        [
            f"{rank} {each.name}",
            f"{round(each.rating):+}",
            f"{round(each.ci95[0]):+} to {round(each.ci95[1]):+}",
            f"{each.score:.3f}",
            f"{each.equilibrium:.0%}",
        ]
        for rank, each in ranked
    ]

    def cell(row: int, column: int) -> str:
        if row == column:
            return ""
        score, (low, high) = result.scores[row][column], result.intervals[row][column]
        return f"{score:.3f}\n±{max(score - low, high - score):.3f}"

    if len(order) <= _WIDEST_TABLE:
        rows = [
            [standing[0], *(cell(row, column) for column in order)]
            for standing, row in zip(standings, order, strict=True)
        ]
        crossed = table(["against", *(str(rank) for rank, _ in ranked)], rows)
    else:
        rows = [
            [f"{each.first} against {each.second}", *score_cells(each.games, each.score, each.ci95)]
            for each in result.pairings
        ]
        crossed = table(["pairing", "games", "score", "95% interval"], rows)
    show(
        f"Scores and 95% intervals on {result.scenario}, from {result.games:,} games a pairing, "
        f"seed {result.seed}:\n",
        crossed,
        "",
        table(["captain", "rating", "95% interval", "mean score", "equilibrium"], standings),
        *(f"\n{note}" for note in result.notes),
    )
