"""Proves the tactics lab, on questions whose answers are known."""

import time
from statistics import median

import typer
from report import table

from skyagents.cli.output import progress_bar
from skyagents.lab.compare import compare
from skyagents.lab.parts import Effort
from skyagents.lab.reports.findings import figure
from skyagents.lab.sweeps import Sweep
from skyagents.lab.tactics import tactics
from skyenv import Scenario

# One hit wrecks a ship, and these gunners all but need a Climb to hit. Position does nothing.
RIGGED = Scenario(
    name="rigged",
    range=3,
    sides=[{"ship": "galley", "gunnery": 1, "speed": 1}] * 2,
    rules={"climb_bonus": 14, "position_bonus": 0},
    weapon_kinds={"scorpion": {"dice": 60}},
)


def usable_prices(scenario, effort: Effort):
    began = time.perf_counter()
    with progress_bar(f"Seed {effort.seed}", 1) as progress:
        study = tactics(scenario, effort, lambda done: progress(completed=done))
    print(f"{study.scenario}, seed {effort.seed}: {time.perf_counter() - began:.0f} s")
    return [price for price in study.prices if price.usable]


def rigged(seed: int, cores: int) -> None:
    prices = sorted(usable_prices(RIGGED, Effort(seed=seed, cores=cores)), key=lambda p: -p.price)
    shown = [*prices[:6], *(price for price in prices if price.order == "POSITION")]
    rows = ([str(p.side), p.order, figure(p.price, p.ci95, "z.3f"), p.verdict] for p in shown)
    table("The dearest orders, and the useless one", ["side", "order", "price", "verdict"], rows)


def alike(seed: int, cores: int) -> None:
    """`raid` has no fire launcher, so the rule changes nothing; but the lab cannot know that."""
    twin = Sweep("raid", "rules.fire_spreads").load(False)
    scenarios = [("raid", "raid"), ("raid again", "raid"), ("raid, fire_spreads = false", twin)]
    found = compare(scenarios, Effort(0.5, seed=seed, cores=cores)).scenarios
    rows = ([row.scenario, figure(*row.difference, "+z.3f"), row.verdict] for row in found)
    table("A scenario beside itself", ["scenario", "difference", "verdict"], rows)


def seeds(seed: int, cores: int) -> None:
    first, second = (usable_prices("raid", Effort(seed=seed + n, cores=cores)) for n in range(2))
    pairs = list(zip(first, second, strict=True))
    overlap = sum(a.ci95[0] <= b.ci95[1] and b.ci95[0] <= a.ci95[1] for a, b in pairs)
    inside = sum(a.ci95[0] <= b.price <= a.ci95[1] for a, b in [*pairs, *map(reversed, pairs)])
    print(f"The intervals overlap for {overlap} of {len(pairs)} prices.")
    print(f"One run's price is inside the other's interval in {inside} of {2 * len(pairs)} cases.")
    for prices in (first, second):
        print(f"The median price is known to ±{median(p.ci95[1] - p.price for p in prices):.3f}.")


def main(proofs: list[str] = typer.Argument(None), seed: int = 101, cores: int = 2) -> None:  # noqa: B008
    """Any of seeds, rigged and alike; by default all."""
    known = {proof.__name__: proof for proof in (seeds, rigged, alike)}
    for name in proofs or known:
        known[name](seed, cores)


if __name__ == "__main__":
    typer.run(main)
