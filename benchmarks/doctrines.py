"""Each doctrine's scores, and the tallies that show its tactic."""

import typer

import skyagents
from skyagents.captains.doctrines import DOCTRINES
from skyenv.render.orders import MANEUVERS

FLIGHT = ("ACCELERATE", "DIVE", "EVADE")


def main(scenario: str = "raid", games: int = 10_000, seed: int = 101) -> None:
    print(f"Scores over both seats, {games} games each")
    for name in DOCTRINES:
        rivals = [rival for rival in ("random", *DOCTRINES) if rival != name]
        results = {
            rival: skyagents.match(name, rival, scenario, games, seed=seed) for rival in rivals
        }
        cells = (
            f"{rival} {result.score:.3f} ({result.ci95[0]:.3f} to {result.ci95[1]:.3f})"
            for rival, result in results.items()
        )
        print(f"  {name:8} {'  '.join(cells)}")

    print("Means a battle: as side 0 against the runner, and as side 1 against the gunner")
    for name in DOCTRINES:
        hunting = skyagents.match(name, "runner", scenario, games, seed=seed, seat=0)
        hunted = skyagents.match(name, "gunner", scenario, games, seed=seed, seat=1)
        tallies = hunting.ships[0].mean_tallies
        deeds = (f"{deed} {tallies[deed]:.2f}" for deed in ("grapples", "shots", "rams"))
        picks = {o.name: hunted.mean_orders[0].get(o.name, 0) for o in MANEUVERS.values()}
        flight = sum(picks[order] for order in FLIGHT) / sum(picks.values())
        escapes = hunted.ships[1].fates["escaped"] / games
        print(
            f"  {name:8} {'  '.join(deeds)} | share of flight {flight:.2f}  escapes {escapes:.2f}"
        )


if __name__ == "__main__":
    typer.run(main)
