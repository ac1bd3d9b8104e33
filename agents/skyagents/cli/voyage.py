"""`skyenv voyage`"""

import sys
from contextlib import redirect_stdout
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from skyagents.cli.options import Json, short_seed

if TYPE_CHECKING:
    from skyenv import Captain
    from skyenv.voyage import Estimate, Prospects, Voyage


def voyage(
    file: Annotated[Path, Argument(metavar="FILE", help="From `skyenv new voyage`.")],
    voyages: Annotated[
        int | None, Option(metavar="N", help="Sail so many and give the chances, not a log.")
    ] = None,
    captain: Annotated[str | None, Option(metavar="A", help="Instead of the file's.")] = None,
    pirate_captain: Annotated[
        str | None, Option(metavar="B", help="Instead of the file's.")
    ] = None,
    seed: Annotated[
        int | None, Option(metavar="N", help="Fixes the dice; by default fresh for a log, else 0.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Sail between the shards: one voyage as a log, or many as chances."""
    from skyagents.cli import output
    from skyenv.voyage import load_voyage, sail_many, sail_one

    plan = load_voyage(file)
    with redirect_stdout(sys.stderr):
        captains = _captains(plan, file, captain, pirate_captain)
        log = sail_one(plan, *captains, short_seed(seed)) if voyages is None else None
    if log and as_json:
        output.show_json(asdict(log))
    elif log:
        output.show("\n".join(log.story), f"\nThe seed was {log.seed}.")
    else:
        with output.progress_bar("Sailing", voyages or 0) as progress:
            prospects = sail_many(
                plan, *captains, voyages or 0, seed=seed or 0,
                on_progress=lambda ended: progress(advance=ended),
            )  # fmt: skip
        if as_json:
            output.show_json(asdict(prospects))
        else:
            _report(prospects)


def _captains(plan: "Voyage", file: Path, *given: str | None) -> tuple["Captain", "Captain"]:
    """The ship's and the pirates', as given on the command line or else in the file."""
    from skyagents.captains.loading import load_unattended
    from skyagents.captains.names import refuse_code, seen_from_outside
    from skyenv import SkyenvError

    written = {"captain": plan.sheet.captain, "pirates.captain": plan.sheet.pirates.captain}
    captains, faults = [], []
    for (key, name), instead in zip(written.items(), given, strict=True):
        try:
            name = instead or seen_from_outside(file.parent, refuse_code(name))
            captains.append(load_unattended(name, plan.meeting))
        except SkyenvError as error:
            faults.append(str(error) if instead else f"{file}: {key}: {error}")
    if faults:
        raise SkyenvError("\n".join(faults))
    return captains[0], captains[1]


def _report(prospects: "Prospects") -> None:
    from skyagents.cli.output import histogram, show, table

    ends = prospects.ends
    chances = {
        "arrives": prospects.arrival,
        "makes another shard": ends["diverted"],
        **({"cannot leave a shard": ends["grounded"]} if ends["grounded"].value else {}),
        "ship lost": prospects.ship_lost,
        "  lost its way": ends["lost"],
        "  adrift, with no hand fit": ends["adrift"],
        "  taken": ends["taken"],
        "  wrecked": ends["wrecked"],
    }
    means = {
        "days, if it arrives": prospects.days,
        f"hands lost, of {prospects.hands}": prospects.hands_lost,
        "  of them in battle": prospects.hands_fallen,
        "collapses from fatigue": prospects.collapses,
        "meetings with pirates": prospects.meetings,
    }
    count = f"{prospects.voyages:,} voyage{'s' * (prospects.voyages > 1)}"
    show(
        f"{prospects.voyage}: {count}, seed {prospects.seed}\n",
        table(["", "chance", "95% interval"], (_row(*each, ".1%") for each in chances.items())),
        "",
        table(["", "mean", "95% interval"], (_row(*each, ".2f") for each in means.items())),
    )
    if prospects.arrivals_by_day:
        show("", histogram("days to arrive", prospects.arrivals_by_day))


def _row(label: str, estimate: "Estimate | None", form: str) -> list[str]:
    if estimate is None:
        return [label, "-", "-"]
    interval = " to ".join(format(end, form) for end in estimate.ci95 or ())
    return [label, format(estimate.value, form), interval or "-"]
