"""The search's strength, and its time for a decision."""

import time
from typing import Annotated

import numpy as np
import typer
from report import scored, table

import skyagents
import skyenv
from skyagents.captains.doctrines import DOCTRINES


class Timed:
    """Takes the processor's time, which other work on the machine does not add to."""

    def __init__(self, name: str) -> None:
        self.captain, self.seconds, self.decisions = skyagents.load(name), 0.0, 0

    def decide(self, request: skyenv.Request) -> np.ndarray:
        began = time.process_time()
        orders = self.captain.decide(request)
        self.seconds += time.process_time() - began
        self.decisions += len(request)
        return orders


def main(
    captain: str = "search",
    scenario: Annotated[list[str], typer.Option()] = ("raid", "blockade"),
    rival: Annotated[list[str], typer.Option()] = DOCTRINES,
    games: int = 1000,
    seed: int = 102,
) -> None:
    skyagents.match(captain, "random", games=1)  # compiles

    def row(fought: str, against: str) -> list[str]:
        result = skyagents.match(timed := Timed(captain), against, fought, games, seed=seed)
        return [fought, against, scored(result), f"{1000 * timed.seconds / timed.decisions:.1f}"]

    rows = (row(fought, against) for fought in scenario for against in rival)
    table(f"{captain}, {games} games", ["scenario", "against", "score", "ms a decision"], rows)


if __name__ == "__main__":
    typer.run(main)
