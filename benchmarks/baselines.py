"""The benchmark's baseline table, and the learning curves. Run it again to go on after a stop."""

import json
import re
import sys
from dataclasses import asdict, astuple
from pathlib import Path
from typing import Annotated

import joblib
import numpy as np
import typer
from learners import BASELINE, JUDGE, LEARNERS, taught
from matplotlib.ticker import EngFormatter, NullFormatter
from report import table

import skyagents
from skyagents import charts
from skyagents.captains.doctrines import DOCTRINES
from skyagents.captains.roster import ROSTER
from skyagents.files import write_whole
from skyagents.suite.protocol import PERFECT, STANDARD
from skyagents.suite.results import middle_of
from skyagents.training.recipe import load_recipe

ROWS = ("random", *DOCTRINES, "search", *ROSTER, *LEARNERS, PERFECT)
SCENARIOS = (STANDARD.exact, *STANDARD.scenarios)
STEPS = load_recipe(BASELINE).steps
TITLES = {"ppo": "stock MaskablePPO", "recipe": "the baseline recipe"}


def main(
    rows: Annotated[list[str] | None, typer.Argument(help=f"Of {', '.join(ROWS)}.")] = None,
    out: Annotated[Path, typer.Option(help="Keeps finished parts.")] = Path("runs/baselines"),
    steps: Annotated[int, typer.Option(help="For each seed of the recipe.")] = STEPS,
    ppo_steps: Annotated[int, typer.Option(help="For each seed of stock PPO.")] = 500_000,
    seeds: Annotated[int, typer.Option(min=2)] = 5,
    games: Annotated[int, typer.Option(help="Against each opponent.")] = STANDARD.games,
    search_games: Annotated[int, typer.Option(help="The same, for search.")] = 20,
    cores: int = 2,
) -> None:
    if unknown := set(rows or ()) - set(ROWS):
        raise typer.BadParameter(f"{unknown.pop()} is not one of {', '.join(ROWS)}")
    out.mkdir(parents=True, exist_ok=True)
    lines, curves = [], {}
    for row in rows or ROWS:
        title, captains = row, {row: row}
        if row in LEARNERS:
            budget = ppo_steps if row == "ppo" else steps
            title = f"{TITLES[row]}, {seeds} seeds of {budget:,} steps"
            runs = joblib.Parallel(cores)(
                joblib.delayed(taught)(row, out, budget, seed, 2 * games) for seed in range(seeds)
            )
            captains = {f"seed {seed}": captain for seed, (captain, _) in enumerate(runs)}
            curves[TITLES[row]] = np.array([curve for _, curve in runs])
        count = search_games if row == "search" else games
        if count != STANDARD.games:
            title += f" (not standard: {count} games)"
        only = [STANDARD.exact] if row == PERFECT else []
        key = re.sub(r"\W+", "-", " ".join([title, *astuple(STANDARD.versions)]))
        if not (kept := out / f"{key}.json").exists():
            print(f"Scoring {title}", file=sys.stderr, flush=True)
            result = skyagents.benchmark(captains, games=count, only=only, cores=cores)
            write_whole(kept, json.dumps(asdict(result)).encode())
        lines.append([title, *cells(json.loads(kept.read_text()))])
    title = "Suite {}, rules {}, opponents {}".format(*astuple(STANDARD.versions))
    table(title, ["captain", "exploitability", *SCENARIOS, "IQM"], lines)
    if curves:
        write_whole(out / "learning-curves.svg", draw(curves).encode())
        print(f"Wrote {out / 'learning-curves.svg'}", file=sys.stderr)


def cells(result) -> list[str]:
    combined, captains = result["combined"], result["captains"]
    if len(captains) > 1:
        middles = [combined["exploitability"], *combined["scenarios"].values(), combined["score"]]
        return ["{:.3f} ({:.3f} to {:.3f})".format(each["iqm"], *each["ci95"]) for each in middles]
    gap, scenarios = captains[0]["exploitability"], captains[0]["scenarios"]
    scores = [f"{each['score']:.3f} ±{np.ptp(each['ci95']) / 2:.3f}" for each in scenarios]
    unplayed = len(SCENARIOS) - len(scores)
    middle = "" if unplayed else f"{combined['score']['iqm']:.3f}"
    return ["" if gap is None else f"{gap:.3f}", *scores, *[""] * unplayed, middle]


def draw(curves) -> str:
    """`curves` has [seed, point, (steps, score)] for each learner."""
    with charts.chart(7, 3.8) as figure:
        axes = figure.subplots()
        for (title, runs), color in zip(curves.items(), charts.SIDE_COLORS, strict=False):
            steps = runs[0, :, 0]
            middles = [middle_of(scores[:, None], 0) for scores in runs[:, :, 1].T]
            axes.plot(steps, [each.iqm for each in middles], "o-", ms=3, color=color, label=title)
            lows, highs = np.transpose([each.ci95 for each in middles])
            axes.fill_between(steps, lows, highs, color=color, alpha=0.2, linewidth=0)
        axes.axhline(0.5, color="0.8", linewidth=1, zorder=0)
        axes.set(xscale="log", xlabel="training steps", ylabel=f"score against the {JUDGE}")
        # A log axis would write its own labels as mathematics, which charts do not parse.
        axes.xaxis.set(major_formatter=EngFormatter(sep=""), minor_formatter=NullFormatter())
        axes.set_title(f"Interquartile mean of {len(runs)} seeds, with its 95% interval")
        axes.legend()
        return charts.svg_of(figure)


if __name__ == "__main__":
    typer.run(main)
