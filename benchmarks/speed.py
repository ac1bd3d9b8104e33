"""Each interface beside its peer, on one core. It needs the `bench` and `train` extras."""

import statistics
import sys
from functools import partial
from pathlib import Path

import timing

FIRST_STEP = "import skyenv; env = skyenv.env(); env.reset(); env.last(); env.step(1)"
PGX_FIRST_STEP = """
import jax, pgx
env, keys = pgx.make("connect_four"), jax.random.split(jax.random.PRNGKey(0), 1024)
games = jax.jit(jax.vmap(env.init))(keys)
jax.block_until_ready(jax.jit(jax.vmap(env.step))(games, games.legal_action_mask.argmax(1)))
"""


def main(seconds: float = 2.0) -> None:
    timing.use_one_core()
    import interfaces
    import learning
    import peers
    import report

    import skyenv

    blockade = "`BattleBatch`, `blockade`", partial(interfaces.batch, "blockade")
    connect_four = "Pgx `connect_four`", partial(peers.pgx, "connect_four")
    open_spiel = "OpenSpiel `connect_four`", partial(peers.open_spiel, "connect_four")
    contests = [
        (*blockade, *connect_four),
        (*blockade, "Pgx `tic_tac_toe`", partial(peers.pgx, "tic_tac_toe")),
        ("`BattleBatch`", partial(interfaces.batch, "raid"), *connect_four),
        ("AEC", lambda: peers.aec(skyenv.env()), "PettingZoo `tictactoe_v3`", peers.tic_tac_toe),
        (
            "Parallel, a step as one decision",
            lambda: peers.parallel(skyenv.parallel_env()),
            "PettingZoo `rps_v2`",
            peers.rock_paper_scissors,
        ),
        ("`Battle`", partial(interfaces.battle, "raid"), *open_spiel),
        (
            "Gymnasium vector, `blockade`, against `gunner`",
            partial(interfaces.gymnasium_vector, "blockade", "gunner"),
            *blockade,
        ),
        (
            "Training, with learning",
            learning.default_recipe,
            "PettingZoo's masking tutorial",
            learning.masking_tutorial,
        ),
    ]

    def rows():
        for ours, make_ours, peer, make_peer in contests:
            own, other = timing.side_by_side([make_ours(), make_peer()], seconds)
            ratios = sorted(a / b for a, b in zip(own, other, strict=True))
            rates = [report.rounded(statistics.median(each)) for each in (own, other)]
            ratio = f"{statistics.median(ratios):.2f} ({ratios[0]:.2f} to {ratios[-1]:.2f})"
            yield ours, rates[0], peer, rates[1], ratio

    headings = "interface", "decisions a second", "peer", "its decisions a second", "ratio"
    report.table("One core", headings, rows())
    starts = {
        "First step": [sys.executable, "-c", FIRST_STEP],
        "Pgx's first step": [sys.executable, "-c", PGX_FIRST_STEP],
        "`skyenv --help`": [Path(sys.executable).with_name("skyenv"), "--help"],
    }
    timed = ((name, f"{timing.seconds_to_run(line):.2f}") for name, line in starts.items())
    report.table("A new process, with a warm cache", ["to", "seconds"], timed)


if __name__ == "__main__":
    import typer

    typer.run(main)
