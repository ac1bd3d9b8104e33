"""Speed beside the peers', start-up time and memory, on one core. It needs the `bench` extra."""

import statistics
from functools import partial

import timing

FIRST_STEP = "import skyenv; env = skyenv.env(); env.reset(); env.last(); env.step(1)"
PEAK_MEGABYTES = """
import pathlib, re, numpy, skyenv
batch = skyenv.BattleBatch("blockade", 100_000, seed=0)
observations, masks = batch.reset()
for _ in range(200):
    actions = skyenv.random_orders(masks, numpy.random.random((batch.size, 2)))
    observations, masks, rewards, done = batch.step(actions)
# getrusage would count what the parent process held.
print(int(re.search("VmHWM:(.*)kB", pathlib.Path("/proc/self/status").read_text())[1]) * 1024 / 1e6)
"""


def main(seconds: float = 2.0) -> None:
    timing.use_one_core()
    import interfaces
    import peers

    import skyenv

    cases = {
        "BattleBatch, raid": partial(interfaces.batch, "raid"),
        "BattleBatch, blockade": partial(interfaces.batch, "blockade"),
        "BattleBatch, raid, 16 battles": partial(interfaces.batch, "raid", 16),
        "BattleBatch, raid, 100,000 battles": partial(interfaces.batch, "raid", 100_000),
        "  Pgx connect_four": partial(peers.pgx, "connect_four"),
        "  Pgx tic_tac_toe": partial(peers.pgx, "tic_tac_toe"),
        "AEC": lambda: peers.aec(skyenv.env()),
        "  PettingZoo tictactoe_v3": peers.tic_tac_toe,
        "Parallel": lambda: peers.parallel(skyenv.parallel_env()),
        "  PettingZoo rps_v2": peers.rock_paper_scissors,
        "Battle": partial(interfaces.battle, "raid"),
        "  OpenSpiel connect_four": partial(peers.open_spiel, "connect_four"),
        "Gymnasium": partial(interfaces.gymnasium_single, "raid"),
        "Gymnasium vector": partial(interfaces.gymnasium_vector, "raid"),
    }
    print(f"{'decisions a second':36}{'median':>12}{'slowest':>12}{'fastest':>12}")
    for name, make in cases.items():
        rates = timing.rates(make(), seconds)
        figures = statistics.median(rates), min(rates), max(rates)
        print(f"{name:36}" + "".join(f"{figure:12,.0f}" for figure in figures), flush=True)
    print(f"First step in a new process: {timing.seconds_in_a_fresh_process(FIRST_STEP):.2f} s")
    print(f"Peak memory with 100,000 battles: {timing.printed_by(PEAK_MEGABYTES):.0f} MB")


if __name__ == "__main__":
    import typer

    typer.run(main)
