"""`skyenv tactics` and `skyenv compare`"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from skyagents.cli.options import SCENARIOS, Cluster, Json
from skyagents.cli.train import require_train_extra

if TYPE_CHECKING:
    from skyagents.lab.compare import Comparison
    from skyagents.lab.parts import Effort, OnProgress
    from skyagents.lab.tactics import Tactics

Work = Annotated[
    float, Option(metavar="X", help="Multiplies the learning, the games and the time.")
]
Adaptations = Annotated[
    int, Option(metavar="N", help="Independent ones to pool; those already made are kept.")
]
Cores = Annotated[
    int | None, Option(metavar="N", help="Adaptations at once; by default a core each.")
]
Folder = Annotated[
    Path,
    Option(metavar="DIR", help="A folder, or the page's .html name."),
]
Seed = Annotated[int, Option(metavar="N", help="Fixes the whole study.")]


def tactics(
    scenario: Annotated[str, Argument(metavar="SCENARIO", help=SCENARIOS)] = "raid",
    effort: Work = 1,
    adaptations: Adaptations = 6,
    cores: Cores = None,
    cluster: Cluster = None,
    out: Folder = Path(),
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Find which tactics dominate a scenario: its balance, and the price of each order."""
    from skyagents.lab.sweeps import load_subject

    loaded = load_subject(scenario)
    require_train_extra()
    from skyagents.lab.parts import Effort
    from skyagents.lab.tactics import tactics

    _study(
        partial(tactics, loaded), Effort(effort, adaptations, seed, cores, cluster), out, as_json
    )


def compare(
    scenarios: Annotated[
        list[str],
        Argument(
            metavar="SCENARIO...",
            help="Names or files. A file of house rules alone is laid over the first.",
        ),
    ],
    field: Annotated[
        str | None, Option(metavar="KEY", help="As in rules.climb_bonus or sides.1.marines.")
    ] = None,
    values: Annotated[
        str | None, Option(metavar="LIST", help="For the field, as in 0,2,12 or 6..18.")
    ] = None,
    even: Annotated[
        bool, Option("--even", help="Search the values for the one that evens the fight.")
    ] = False,
    effort: Work = 1,
    adaptations: Adaptations = 6,
    cores: Cores = None,
    cluster: Cluster = None,
    out: Folder = Path(),
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Compare scenarios, or the values of one field, with captains adapted to each."""
    from skyagents.lab.sweeps import Sweep, load_beside, load_subject, read_values
    from skyenv import SkyenvError

    first, *others = scenarios
    if others and values:
        raise SkyenvError(
            "--field sweeps one scenario, and --values has commas with no spaces, as in 0,2,12"
        )
    if not (field and values) and (field or values or even):
        raise SkyenvError("a sweep, with or without --even, needs both --field and --values")
    if not (others or field):
        raise SkyenvError("give two or more scenarios, or else one with --field and --values")
    loaded = [(first, load_subject(first)), *((each, load_beside(first, each)) for each in others)]
    require_train_extra()
    from skyagents.lab import compare
    from skyagents.lab.parts import Effort

    run = partial(compare.compare, loaded)
    if field and values:
        search = compare.find_even if even else compare.sweep
        run = partial(search, Sweep(first, field), read_values(values))
    _study(run, Effort(effort, adaptations, seed, cores, cluster), out, as_json)


def _study(
    run: Callable[["Effort", "OnProgress"], "Tactics | Comparison"],
    effort: "Effort",
    out: Path,
    as_json: bool,
) -> None:
    from skyagents.cli import output
    from skyagents.lab.reports.writing import prepare, write_report

    prepare(out)
    stopped = "Stopped. Finished adaptations are kept, and the same command goes on from them."
    with output.on_ctrl_c(stopped), output.progress_bar("Adapting captains", 1) as progress:
        study = run(effort, lambda share: progress(completed=share))
    report = write_report(study, out)
    wrote = f"Wrote {', '.join(map(str, report.files))}."
    if as_json:
        output.notice(wrote)
        output.show_json(report.figures)
    else:
        output.show(*(f"{sentence}\n" for sentence in report.findings), wrote)
