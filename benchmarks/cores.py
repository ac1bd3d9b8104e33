"""What threads gain over one, on an idle machine."""

import statistics

import interfaces
import report
import timing

import skyagents
import skyenv


def match(first: str, second: str, games: int) -> timing.Play:
    captains = skyagents.load(first), skyagents.load(second)
    return lambda: skyagents.match(*captains, games=games, seed=101).games


def one_search() -> timing.Play:
    search, battle = skyagents.load("search"), skyenv.Battle("raid", 101)
    return lambda: battle.ask(search, 0) is not None


def on_threads(count: int, play: timing.Play) -> timing.Play:
    def threaded() -> int:
        skyenv.set_threads(count)
        return play()

    return threaded


def main(threads: int = 2, seconds: float = 1.0) -> None:
    def many_steps(play: timing.Play) -> timing.Play:
        return lambda: sum(play() for _ in range(100))  # so that making the pool costs nothing

    cases = {
        **{
            f"`BattleBatch` of {size:,}, decisions": many_steps(interfaces.batch("blockade", size))
            for size in (1024, 4096, 16_384, 65_536)
        },
        "Gymnasium vector of 65,536, decisions": interfaces.gymnasium_vector(
            "blockade", "gunner", 65_536
        ),
        "`rammer` against `gunner`, games": match("rammer", "gunner", 32_768),
        "`admiral` against `gunner`, games": match("admiral", "gunner", 16_384),
        "`search` against `gunner`, games": match("search", "gunner", 16),
        "One `search`, decisions": many_steps(one_search()),
    }

    def rows():
        for name, play in cases.items():
            rates = timing.side_by_side([on_threads(n, play) for n in (1, threads)], seconds)
            one, more = map(statistics.median, rates)
            yield name, report.rounded(one), report.rounded(more), f"{more / one:.2f}"

    report.table("A second's work", ["", "one thread", f"{threads} threads", "ratio"], rows())


if __name__ == "__main__":
    import typer

    typer.run(main)
