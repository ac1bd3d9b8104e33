"""Judges Skyenv's own tools on `skirmish`, where the truth is known."""

import tempfile
from pathlib import Path

import typer
from report import table

import skyagents
from skyagents.captains.doctrines import DOCTRINES
from skyagents.lab.parts import Effort
from skyagents.lab.reports.findings import figure
from skyagents.lab.tactics import tactics
from skyagents.solver import solve
from skyagents.training.exploit import exploit
from skyagents.training.recipe import load_recipe
from skyagents.training.self_play import train
from skyenv import Action

SCENARIO = "skirmish"


def prices(solution, seed: int, cores: int, minutes: float) -> None:
    study = tactics(SCENARIO, Effort(seed=seed, cores=cores))
    rows, held = [], 0
    for each in sorted(filter(lambda each: each.usable, study.prices), key=lambda p: -p.price):
        exact = solution.score - solution.score_without(each.side, Action[each.order])
        exact *= 1 - 2 * each.side
        held += each.ci95[0] <= exact <= each.ci95[1]
        found = figure(each.price, each.ci95, "z.3f")
        rows.append([str(each.side), each.order, f"{exact:z.3f}", found])
    table("skyenv tactics", ["side", "order", "exact price", "the lab's"], rows)
    side = study.balance.sides[0]
    print(f"\nThe exact price is inside the interval for {held} of {len(rows)} usable orders.")
    print(
        f"Side 0 scores {solution.score:.3f}; the lab has {figure(side.score, side.ci95, '.3f')}."
    )


def training(solution, seed: int, cores: int, minutes: float) -> None:
    with tempfile.TemporaryDirectory() as folder:
        trained = train(load_recipe(scenario=SCENARIO, minutes=minutes, seed=seed), folder)
        files = [*sorted(Path(folder).glob("checkpoints/*.onnx"))[::3], trained.captain]
        rows = ([f.stem, f"{solution.exploitability(skyagents.load(f)):.4f}"] for f in files)
        table(f"skyenv train, for {minutes:g} minutes", ["steps", "exploitability"], rows)


def attacks(solution, seed: int, cores: int, minutes: float) -> None:
    def row(name: str) -> list[str]:
        with tempfile.TemporaryDirectory() as folder:
            found = exploit(name, SCENARIO, folder, minutes=minutes, cores=cores, seed=seed)
        exact, gain = solution.exploitability(skyagents.load(name)), found.score - 0.5
        interval = found.ci95[0] - 0.5, found.ci95[1] - 0.5
        return [name, f"{exact:.3f}", figure(gain, interval, ".3f"), f"{gain / exact:.0%}"]

    headings = ["doctrine", "exploitability", "found", "share"]
    table(f"skyenv exploit, for {minutes:g} minutes each", headings, map(row, DOCTRINES))


def main(tool: str, seed: int = 101, cores: int = 2, minutes: float = 10) -> None:
    """TOOL is tactics, train or exploit."""
    judge = {"tactics": prices, "train": training, "exploit": attacks}[tool]
    judge(solve(SCENARIO), seed, cores, minutes)


if __name__ == "__main__":
    typer.run(main)
