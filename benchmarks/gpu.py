"""`BattleBatch` beside Pgx on a GPU. It needs the `cuda` extra, and Pgx with JAX for CUDA."""

import os
import statistics
import time

import interfaces
import peers
import report
import timing

import skyagents


def main(seconds: float = 0.5) -> None:
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"  # or JAX takes most of the memory

    def batches():
        for size in (1024, 65_536, 1_048_576):
            plays = [interfaces.batch(name, size, "cuda") for name in ("raid", "blockade")]
            plays += [peers.pgx(game, size) for game in ("connect_four", "tic_tac_toe")]
            rates = timing.side_by_side(plays, seconds)
            yield f"{size:,}", *(report.rounded(statistics.median(each)) for each in rates)

    headings = "battles", "`raid`", "`blockade`", "Pgx `connect_four`", "Pgx `tic_tac_toe`"
    report.table("Decisions a second", headings, batches())

    def games_a_second(first: str, games: int, device: str) -> str:
        skyagents.match(first, "gunner", games=100, device=device)
        began = time.perf_counter()
        skyagents.match(first, "gunner", games=games, seed=101, device=device)
        return report.rounded(games / (time.perf_counter() - began))

    matches = (
        (f"`{first}`", f"{games:,}", *(games_a_second(first, games, on) for on in ("cpu", "cuda")))
        for first, games in (("rammer", 2_000_000), ("admiral", 65_536))
    )
    report.table("Games a second against `gunner`", ["captain", "games", "cpu", "cuda"], matches)


if __name__ == "__main__":
    import typer

    typer.run(main)
