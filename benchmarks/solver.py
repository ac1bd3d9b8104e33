"""What solving a battle costs, a check of its value by play, and exact exploitabilities."""

import resource
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import typer
from report import table

import skyagents
from skyagents.captains.doctrines import DOCTRINES
from skyagents.captains.roster import ROSTER
from skyagents.solver import cache, solve
from skyagents.solver.solution import exploitability_of
from skyenv import Action, SkyenvError

_Result = TypeVar("_Result")


def timed(work: Callable[[], _Result]) -> tuple[_Result, str]:
    """In the processor's seconds, which other work on the machine does not add to."""
    began = time.process_time()
    return work(), f"{time.process_time() - began:.1f}"


def refusal(scenario: str) -> None:
    try:
        solve(scenario)
    except SkyenvError:
        return
    raise AssertionError(f"{scenario} was solved")


def main(scenario: str = "skirmish", games: int = 1_000_000, seed: int = 0) -> None:
    with tempfile.TemporaryDirectory() as folder:
        cache.folder = lambda: Path(folder)
        solving = timed(lambda: solve(scenario))[1]
        memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
        solution, loading = timed(lambda: solve(scenario))
        size = sum(file.stat().st_size for file in Path(folder).iterdir())
    mixed = f"{solution.mixed_states:,} ({solution.mixed_states / solution.states:.2%})"
    figures = {
        "states": f"{solution.states:,}",
        "of which mixed": mixed,
        "exact score of side 0": f"{solution.score:.6f}",
        "seconds to solve, with any compiling": solving,
        "peak memory": f"{memory / 1e9:.1f} GB",
        "cache file": f"{size / 1e6:.0f} MB",
        "seconds to read it": loading,
        "seconds for `score_without`": timed(lambda: solution.score_without(0, Action.FIRE))[1],
        "seconds to refuse `raid`": timed(lambda: refusal("raid"))[1],
    }
    table(scenario, ["figure", "value"], figures.items())

    def row(name: str) -> list[str]:
        captain = solution.captain if name == "perfect" else skyagents.load(name)
        best, seconds = timed(lambda: solution.best_responses(captain))
        return [name, *(f"{x:.4f}" for x in (*best, exploitability_of(best))), seconds]

    headings = ["captain", "best as side 0", "best as side 1", "exploitability", "seconds"]
    table("Best responses", headings, map(row, ["random", *DOCTRINES, *ROSTER, "perfect"]))
    played = skyagents.match(solution.captain, solution.captain, scenario, games, seed=seed, seat=0)
    cells = [f"{games:,}", f"{played.score:.4f}", "{:.4f} to {:.4f}".format(*played.ci95)]
    table("Perfect play, sampled", ["games", "side 0's score", "95% interval"], [cells])


if __name__ == "__main__":
    typer.run(main)
