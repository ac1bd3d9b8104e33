"""Each interface on small and large inputs: battles at once, ships and rounds. On one core."""

import statistics
import tempfile
from pathlib import Path

import timing

SIZES = 1, 10, 100, 1000, 10_000, 100_000, 1_000_000
LASTING = ["ram", "grapple", "launch", "escape"]
"""With these forbidden, a battle makes use of its rounds."""
DUEL = """
rounds = {rounds}
sides = [
    {{ ship = "{ship}", name = "First", role = "hunter", forbid = {forbid} }},
    {{ ship = "{ship}", name = "Second", role = "guard", forbid = {forbid} }},
]
"""
ONE_SIZE = """
import re, sys, pathlib, statistics
sys.path.insert(0, {here!r})
import interfaces, timing
print(statistics.median(timing.rates(interfaces.{maker}, {seconds})))
# getrusage would count what the parent process held.
print(int(re.search("VmHWM:(.*)kB", pathlib.Path("/proc/self/status").read_text())[1]) * 1024 / 1e6)
"""


def main(seconds: float = 0.5) -> None:
    timing.use_one_core()
    import interfaces
    import peers
    import report

    import skyenv

    def by_size():
        for size in SIZES:
            cells = [f"{size:,}"]
            for maker in (
                f"batch('blockade', {size})",
                f"gymnasium_vector('blockade', 'gunner', {size})",
            ):
                code = ONE_SIZE.format(
                    here=str(Path(__file__).parent), maker=maker, seconds=seconds
                )
                rate, megabytes = timing.printed_by(code)
                cells += [report.rounded(rate), f"{megabytes:,.0f}"]
            yield cells

    headings = "battles", "`BattleBatch`", "peak MB", "Gymnasium vector", "peak MB"
    report.table("Decisions a second on `blockade`", headings, by_size())

    makers = {
        "`BattleBatch`": interfaces.batch,
        "AEC": lambda scenario: peers.aec(skyenv.env(scenario)),
        "Parallel": lambda scenario: peers.parallel(skyenv.parallel_env(scenario)),
        "`Battle`": interfaces.battle,
        "Gymnasium": lambda scenario: interfaces.gymnasium_single(scenario, "gunner"),
        "vector": lambda scenario: interfaces.gymnasium_vector(scenario, "gunner"),
        "vector, `admiral`": lambda scenario: interfaces.gymnasium_vector(scenario, "admiral"),
    }

    def by_scenario():
        for ship in ("sloop", "man-o-war"):
            for rounds in (30, 300):
                with tempfile.TemporaryDirectory() as folder:
                    path = Path(folder, "duel.toml")
                    path.write_text(DUEL.format(ship=ship, rounds=rounds, forbid=LASTING))
                    scenario = skyenv.load_scenario(path)
                rates = (timing.rates(make(scenario), seconds) for make in makers.values())
                yield (
                    ship,
                    str(rounds),
                    *(report.rounded(statistics.median(each)) for each in rates),
                )

    report.table("Decisions a second", ["ships", "rounds", *makers], by_scenario())


if __name__ == "__main__":
    import typer

    typer.run(main)
