"""`skyenv benchmark`"""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import skyagents
from skyagents.cli.contests import Cores, Seed, saving_any_fault
from skyagents.cli.options import Cluster, Json

if TYPE_CHECKING:
    from skyagents.suite.results import BenchmarkResult, CaptainScore, Middle


def benchmark(
    captains: Annotated[
        list[str],
        Argument(
            metavar="CAPTAIN ...",
            help="A captain, as `match` takes it; or up to 100, one from each training seed.",
        ),
    ],
    games: Annotated[
        int | None,
        Option(metavar="N", help="Against each opponent; any but 1,000 is not standard."),
    ] = None,
    only: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="One scenario of the suite; can be repeated. Not standard."),
    ] = None,
    seed: Seed = 0,
    cores: Cores = None,
    cluster: Cluster = None,
    as_json: Json = False,
) -> None:
    """Score a captain on the fixed suite, and find its exact distance from perfect play."""
    from skyagents.cli.output import show_json

    with saving_any_fault(), _a_bar_for_each_task() as on_progress:
        result = skyagents.benchmark(
            captains, seed=seed, games=games, only=only or (), cores=cores, cluster=cluster,
            on_progress=on_progress,
        )  # fmt: skip
    if as_json:
        show_json(asdict(result))
    else:
        _report(result)


@contextmanager
def _a_bar_for_each_task() -> Iterator[Callable[[str, float], None]]:
    from skyagents.cli import output
    from skyagents.suite.benchmark import SOLVING

    bars: dict[str, output.Progress] = {}

    def on_progress(task: str, share: float) -> None:
        if task not in bars:
            shown.close()
            if task == SOLVING:
                output.notice(
                    "Solving the exact tier first, for a few minutes; later runs reuse it."
                )
            bars[task] = shown.enter_context(output.progress_bar(task, 100))
        bars[task](completed=100 * share)

    # What a captain prints as it loads must stay off the result.
    with redirect_stdout(sys.stderr), ExitStack() as shown:
        yield on_progress


def _report(result: "BenchmarkResult") -> None:
    from skyagents.cli.output import show

    versions = result.versions
    show(
        f"Suite {versions.suite}{'' if result.standard else ' (NOT STANDARD)'}, rules "
        f"{versions.rules}, opponents {versions.opponents}, seed {result.seed}\n"
    )
    if len(result.captains) == 1:
        _report_one(result.captains[0], result.combined.score)
    else:
        _report_seeds(result)
    show(*(f"\n{note}" for note in result.notes))


def _report_one(captain: "CaptainScore", middle: "Middle") -> None:
    from skyagents.cli.output import score_cells, show, table

    rows = [
        [each.scenario, *score_cells(each.games, each.score, each.ci95)]
        for each in captain.scenarios
    ]
    rows.append(["mean", *score_cells(captain.games, captain.score, captain.ci95)])
    show(table([captain.name, "games", "score", "95% interval"], rows))
    if several := [each for each in captain.scenarios if len(each.pairings) > 1]:
        rivals = [pairing.second for pairing in several[0].pairings]
        cells = [[each.scenario, *(f"{p.score:.3f}" for p in each.pairings)] for each in several]
        show("", table(["against", *rivals], cells))
    show(f"\nInterquartile mean over the scenarios: {middle.iqm:.3f}")
    if captain.best_responses:
        (first, second), solved = captain.best_responses, captain.scenarios[0].scenario
        show(
            f"Exact exploitability on {solved}: {captain.exploitability:.4f}",
            f"The best responses score {first:.4f} as side 0, and {second:.4f} as side 1.",
        )


def _report_seeds(result: "BenchmarkResult") -> None:
    from skyagents.cli.output import score_cells, show, table

    each_seed = [
        [
            each.name,
            *score_cells(each.games, each.score, each.ci95),
            "none" if each.exploitability is None else f"{each.exploitability:.4f}",
        ]
        for each in result.captains
    ]
    combined = result.combined
    middles = [
        *combined.scenarios.items(),
        ("all scenarios", combined.score),
        ("exploitability", combined.exploitability),
    ]
    rows = [
        [name, f"{middle.iqm:.3f}", "{:.3f} to {:.3f}".format(*middle.ci95)]
        for name, middle in middles
        if middle and middle.ci95
    ]
    show(
        table(["captain", "games", "mean", "95% interval", "exploitability"], each_seed),
        "",
        table([f"over {len(each_seed)} seeds", "interquartile mean", "95% interval"], rows),
    )
