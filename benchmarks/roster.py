"""The shipped captains: strength, the ladder, the cross-table, styles and speed."""

import statistics
from functools import cache, partial
from itertools import pairwise

import numpy as np
import timing
import typer
from report import scored, table

import skyagents
import skyenv
from skyagents.captains.doctrines import DOCTRINES
from skyagents.captains.roster import LADDER, ROSTER

load = cache(skyagents.load)


def main(games: int = 10_000, seed: int = 101) -> None:
    timing.use_one_core()

    @cache
    def fight(first, second, scenario, seat=None):
        return skyagents.match(load(first), load(second), scenario, games, seed=seed, seat=seat)

    table(
        "admiral against each doctrine",
        ["scenario", *DOCTRINES],
        ([s, *(scored(fight("admiral", d, s)) for d in DOCTRINES)] for s in skyenv.SCENARIOS),
    )
    rungs = list(pairwise(("random", *LADDER)))
    table(
        "Each rung against the one below",
        ["scenario", *(higher for _, higher in rungs)],
        ([s, *(scored(fight(b, a, s)) for a, b in rungs)] for s in skyenv.SCENARIOS),
    )

    def cell(first: str, second: str) -> str:
        if first == second:
            return ""
        pair = sorted((first, second))
        score = fight(*pair, "open-skies").score
        return f"{score if pair[0] == first else 1 - score:.2f}"

    rivals = (*ROSTER, *DOCTRINES)
    table(
        "Row against column on open-skies",
        ["", *rivals],
        ([name, *(cell(name, rival) for rival in rivals)] for name in ROSTER),
    )
    table(
        "Means a battle, as the pirate of raid against the lieutenant",
        ["", "score", "prizes", "grapples", "boardings", "rams", "shots", "sails taken", "range"],
        ([name, *style(name, fight(name, "lieutenant", "raid", 0))] for name in ROSTER),
    )
    table(
        "Decisions on open-skies",
        ["", "chance of its likeliest order", "µs for one"],
        ([name, *decisions(name)] for name in ("random", *ROSTER)),
    )
    table(
        "admiral against itself",
        ["scenario", "side 0", "endings", "ornithopter raids"],
        ([s, *balance(fight("admiral", "admiral", s, 0))] for s in ("raid", "blockade", "duel")),
    )


def style(name: str, result) -> list[str]:
    own, enemy = result.ships
    prizes = (enemy.fates["taken"] + enemy.fates["struck"]) / result.games
    deeds = [own.mean_tallies[deed] for deed in ("grapples", "boardings", "rams", "shots")]
    batch, ranges = skyenv.BattleBatch("raid", 500, seed=0), []
    batch.reset()
    for _ in range(300):
        batch.step(np.stack([batch.ask(load(name), 0), batch.ask(load("lieutenant"), 1)], axis=1))
        ranges.append(batch.records["range"].mean())
    figures = result.score, prizes, *deeds, enemy.mean_tallies["sails_lost"], np.mean(ranges)
    return [f"{figure:.2f}" for figure in figures]


def decisions(name: str) -> list[str]:
    captain, batch, likeliest = load(name), skyenv.BattleBatch("open-skies", 500, seed=0), []
    observations, masks = batch.reset()
    for _ in range(200):
        actions = np.stack([batch.ask(captain, side) for side in (0, 1)], axis=1)
        asked = actions != skyenv.Action.WAIT
        likeliest += list(captain.probabilities(observations[asked], masks[asked]).max(axis=1))
        observations, masks, _, _ = batch.step(actions)
    ask = partial(skyenv.Battle("raid", 0).ask, captain, 0)
    rate = statistics.median(timing.rates(lambda: bool(ask()), 0.3))
    return [f"{np.mean(likeliest):.2f}", f"{1e6 / rate:.0f}"]


def balance(result) -> list[str]:
    endings = (
        f"{end} {count / result.games:.0%}" for end, count in result.endings.items() if count
    )
    raids = sum(ship.mean_tallies["raids"] for ship in result.ships)
    return [scored(result), ", ".join(endings), f"{raids:.2f}"]


if __name__ == "__main__":
    typer.run(main)
