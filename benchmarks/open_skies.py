"""How many of a varied scenario's fights could go either way, with one captain on both sides."""

from collections import defaultdict
from statistics import mean

import typer
from rich.progress import track

import skyagents
import skyenv


def main(captain: str, scenario: str = "open-skies", games: int = 200, seed: int = 101) -> None:
    deck, both = skyenv.load_scenario(scenario), skyagents.load(captain)
    pairings = defaultdict(list)
    for variant in track(deck.variants, "Fighting", transient=True):
        ships = (variant.ship(side) for side in range(2))
        pairing = " v ".join(f"{ship.hull_name} {ship.side.role.name.lower()}" for ship in ships)
        pairings[pairing].append(skyagents.match(both, both, variant, games, seed=seed, seat=0))
    pairings["all"] = [result for results in pairings.values() for result in results]
    print(f"{games} games a variant. Open: each side wins a tenth of them or more.")
    print(f"{'':38}{'variants':>9}{'side 0':>8}{'draws':>7}{'limit':>7}{'open':>7}")
    for pairing, results in pairings.items():
        shares = (
            mean(result.draws / games for result in results),
            mean(result.endings["limit"] / games for result in results),
            mean(min(result.wins, result.losses) >= games / 10 for result in results),
        )
        score = mean(result.score for result in results)
        print(f"{pairing:38}{len(results):9}{score:8.2f}" + "".join(f"{s:7.0%}" for s in shares))


if __name__ == "__main__":
    typer.run(main)
