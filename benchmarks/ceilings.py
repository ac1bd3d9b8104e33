"""What the dice allow: the admiral beside a captain trained on one opponent in one scenario."""

import tempfile
from pathlib import Path
from typing import Annotated

import typer
from report import scored, table

import skyagents
from skyagents.captains.doctrines import DOCTRINES
from skyagents.training.exploit import RECIPE
from skyagents.training.recipe import load_recipe
from skyagents.training.self_play import train


def main(
    scenario: str = "held-out",
    rival: Annotated[list[str], typer.Option()] = DOCTRINES,
    steps: int = 3_000_000,
    games: int = 10_000,
    seed: int = 101,
) -> None:
    def row(against: str) -> list[str]:
        recipe = load_recipe(
            RECIPE, start_from="admiral", scenario=scenario, opponents={against: 1},
            judges=[against], steps=steps,
        )  # fmt: skip
        with tempfile.TemporaryDirectory() as folder:
            captains = "admiral", skyagents.load(train(recipe, Path(folder)).captain)
        results = (skyagents.match(each, against, scenario, games, seed=seed) for each in captains)
        return [against, *map(scored, results)]

    table(f"{scenario}, {games} games", ["against", "admiral", "best response"], map(row, rival))


if __name__ == "__main__":
    typer.run(main)
