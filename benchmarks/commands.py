"""How long the quick commands take, from a new process with a warm cache, on one core."""

import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import timing

COMMANDS = (
    "ship configs/ships/kestrel.toml",
    "odds shot scorpion sloop",
    "odds shot catapult man-o-war",
    "odds shot fire-launcher man-o-war",
    "odds contest galley sloop",
    "odds maneuver evade galley",
    "odds ram configs/ships/harpooner.toml man-o-war",
    "odds grapple man-o-war man-o-war",
    "advise gunner --scenario configs/scenarios/boarded.toml",
    "battle boarder gunner --scenario open-skies --seed 1",
    "voyage configs/voyages/spice-run.toml --voyages 10000",
    "voyage configs/voyages/spice-run.toml --voyages 100000",
    "export admiral --out {fresh}",
    "replay {saved} --out {fresh}/battle.html",
    "replay {saved} --out {fresh}/battle.gif",
)


def seconds_for(line: str, saved: Path) -> float:
    with tempfile.TemporaryDirectory() as fresh:
        words = (word.format(fresh=fresh, saved=saved) for word in shlex.split(line))
        command = [Path(sys.executable).with_name("skyenv"), *words]
        began = time.perf_counter()
        subprocess.run(command, cwd=Path(__file__).parents[1], check=True, capture_output=True)
        return time.perf_counter() - began


if __name__ == "__main__":
    timing.use_one_core()
    with tempfile.TemporaryDirectory() as folder:
        saved = Path(folder, "battle.json")
        seconds_for("battle gunner runner --scenario blockade --seed 1 --save {saved}", saved)
        for line in COMMANDS:
            seconds_for(line, saved)
            median = statistics.median(seconds_for(line, saved) for _ in range(timing.RUNS))
            print(f"{median:6.2f} s  skyenv {line}", flush=True)
