"""Trains the default recipe, and reports its cost, its strength and the scenario's balance."""

import json
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

import skyagents
import skyenv

GAMES = 10_000
TOLD_GAMES = 500


def main(
    scenario: str = "raid",
    seed: Annotated[list[int], typer.Option(help="Repeat it for more runs.")] = (101, 102, 103),
) -> None:
    for each in seed:
        with tempfile.TemporaryDirectory() as folder:
            print(f"\n{scenario}, seed {each}")
            train(scenario, each, Path(folder))
            captain = skyagents.load(folder)
        report_balance(captain, scenario, each)
        report_weapons(captain, scenario)


def train(scenario: str, seed: int, folder: Path) -> None:
    command = [Path(sys.executable).with_name("skyenv"), "train", "--json", "--out", folder]
    began, busy_before = time.perf_counter(), busy_seconds()
    printed = subprocess.check_output([*command, "--scenario", scenario, "--seed", str(seed)])
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e6
    seconds, busy = time.perf_counter() - began, busy_seconds() - busy_before
    print(f"  {seconds:.0f} s, {busy:.0f} s of the processor's")
    print(f"  at most {peak:.0f} MB in any run so far")
    for judge, result in json.loads(printed)["scores"].items():
        low, high = result["ci95"]
        print(
            f"  {judge:8} {result['score']:.3f} ({low:.3f} to {high:.3f}), {result['games']} games"
        )


def busy_seconds() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def report_balance(captain: skyenv.Captain, scenario: str, seed: int) -> None:
    result = skyagents.match(captain, captain, scenario, GAMES, seed=seed, seat=0)
    low, high = result.ci95
    print(f"  side 0 in self-play: {result.score:.3f} ({low:.3f} to {high:.3f}), {GAMES} games")
    print("  " + ", ".join(f"{end} {count / GAMES:.1%}" for end, count in result.endings.items()))
    raids = sum(ship.mean_tallies["raids"] for ship in result.ships)
    print(f"  {result.mean_rounds:.1f} rounds and {raids:.2f} ornithopter raids a battle")


def report_weapons(captain: skyenv.Captain, scenario: str) -> None:
    shots: Counter[str] = Counter()
    for seed in range(TOLD_GAMES):
        battle = skyenv.Battle(scenario, seed)
        while asked := battle.asked:
            battle.order(asked[0], battle.ask(captain, asked[0]))
        fired = (event.subject for event in battle.events() if event.what is skyenv.What.SHOT)
        shots.update(str(label).partition(" ")[2] for label in fired)
    each = (f"{weapon} {count / TOLD_GAMES:.2f}" for weapon, count in shots.most_common())
    print(f"  shots a battle, in {TOLD_GAMES} games: {', '.join(each)}", flush=True)


if __name__ == "__main__":
    typer.run(main)
