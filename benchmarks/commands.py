"""How long the quick commands take, from a new process with a warm cache, on one core."""

import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import timing
import wide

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
    *(f"match rammer gunner --games {games}" for games in (1, 100_000, 1_000_000)),
    *(f"match admiral gunner --games {games}" for games in (1000, 10_000)),
    *(
        f"tournament boarder gunner rammer runner --games {games} --out {{fresh}}"
        for games in (1000, 10_000)
    ),
    *(f"export admiral --cases {cases} --out {{fresh}}" for cases in (1000, 10_000)),
    *(
        line.replace("ROUNDS", rounds)
        for line in (
            "battle random random --scenario {folder}/ROUNDS.toml --seed 4",
            "advise search --scenario {folder}/ROUNDS.toml",
            "replay {folder}/ROUNDS.json --out {fresh}/battle.html",
        )
        for rounds in ("30", "300")
    ),
    "replay {folder}/30.json --out {fresh}/battle.gif",
)


def command(line: str, folder: str) -> list[str | Path]:
    words = (word.replace("{folder}", folder) for word in shlex.split(line))
    return [Path(sys.executable).with_name("skyenv"), *words]


if __name__ == "__main__":
    timing.use_one_core()
    with tempfile.TemporaryDirectory() as folder:
        for rounds in (30, 300):
            scenario = wide.DUEL.format(ship="man-o-war", rounds=rounds, forbid=wide.LASTING)
            Path(folder, f"{rounds}.toml").write_text(scenario)
            stem = f"{{folder}}/{rounds}"  # with this seed it lasts to the round limit
            fight = f"battle random random --scenario {stem}.toml --seed 4 --save {stem}.json"
            subprocess.run(command(fight, folder), check=True, capture_output=True)
        for line in COMMANDS:
            print(
                f"{timing.seconds_to_run(command(line, folder), 3):6.2f} s  skyenv {line}",
                flush=True,
            )
