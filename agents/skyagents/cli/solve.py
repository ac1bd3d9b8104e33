"""`skyenv solve`"""

from typing import Annotated, Any

from typer import Argument, Option

from skyagents.cli.options import Json


def solve(
    scenario: Annotated[
        str, Argument(metavar="SCENARIO", help="skirmish, or the TOML file of a small battle.")
    ],
    captain: Annotated[
        list[str] | None,
        Option(metavar="A", help="Also find the best responses to this captain; can be repeated."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Solve a small battle exactly, and measure captains against perfect play."""
    from skyagents import solver
    from skyagents.captains.loading import load_unattended
    from skyagents.cli import output
    from skyagents.solver.policies import check_odds_are_known
    from skyagents.solver.solution import exploitability_of
    from skyenv import load_scenario

    fought, names = load_scenario(scenario), captain or []
    with output.progress_bar("Solving", 100) as progress:
        captains = [load_unattended(name, fought) for name in names]
        for each in captains:  # before the wait
            check_odds_are_known(each)
        solution = solver.solve(fought, lambda share: progress(completed=100 * share))
    measured = []
    with output.progress_bar("Responding", len(names)) as progress:
        for name, each in zip(names, captains, strict=True):
            best = solution.best_responses(each)
            measured.append(
                {"captain": name, "best_responses": best, "exploitability": exploitability_of(best)}
            )
            progress(advance=1)
    result = {
        "scenario": fought.name,
        "score": solution.score,
        "states": solution.states,
        "mixed_states": solution.mixed_states,
        "captains": measured,
    }
    if as_json:
        output.show_json(result)
    else:
        _report(solution.scenario.ship(0).name, result)


def _report(ship: str, result: dict[str, Any]) -> None:
    from skyagents.cli.output import show, table

    show(
        f"With perfect play on {result['scenario']}, side 0 ({ship}) scores {result['score']:.6f}.",
        f"States: {result['states']:,}. Perfect play must mix in {result['mixed_states']:,}.",
    )
    rows = [
        [each["captain"], *(f"{x:.4f}" for x in (*each["best_responses"], each["exploitability"]))]
        for each in result["captains"]
    ]
    if rows:
        headings = ["against", "best as side 0", "best as side 1", "exploitability"]
        show("", table(headings, rows))
