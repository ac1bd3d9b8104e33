"""Golden playthroughs. Run as a module, this prints them all as JSON."""

import hashlib
import json

from skyenv import Battle

from .play import random_orders
from .table import armed, galley, scenario, ship, sloop

# The seeds give short battles that between them show every kind of event.
BATTLES = {
    "chase": (
        scenario(
            galley(name="Hound", speed=2, escorts=1, forbid=["withdraw"]),
            sloop(name="Hare", role="quarry", customizations=["extended_rudders"]),
            rounds=10,
        ),
        7948,
    ),
    "boarding": (
        scenario(
            galley(name="Pike", ornithopters=2, talents=["siege_weaponry"], marines=6),
            galley(name="Perch", role="guard", sailors=8, marines=4),
            range=1,
            rounds=10,
        ),
        655,
    ),
    "fire-at-sea": (
        scenario(
            armed("bow fire_launcher", "port petard_launcher concealed", name="Ember"),
            ship("sloop", name="Gull", customizations=["ram"]),
            setting="sea",
            range=2,
            rounds=10,
        ),
        1545,
    ),
    "grapnels": (
        scenario(
            ship("frigate", name="Anvil", facing="stern", forbid=["grapple", "ram"]),
            galley(name="Spark", forbid=["ram"]),
            range=2,
            rounds=10,
        ),
        1152,
    ),
    "broadsides": (
        scenario(
            ship("frigate", name="Hammer", forbid=["grapple", "launch", "ram"]),
            sloop(name="Wasp", forbid=["grapple", "launch", "ram"]),
            range=3,
            rounds=10,
        ),
        3852,
    ),
    "stand-off": (
        scenario(galley(name="Wave"), ship("frigate", name="Rock", role="guard"), rounds=2),
        1968,
    ),
}


def play(fight, seed):
    """The finished battle, and a line for each round: its orders and a digest of all seen."""
    battle, rounds = Battle(fight, seed), {}
    for side, order in random_orders(battle, seed):
        orders, digest = rounds.setdefault(battle.round, (([], []), hashlib.sha256()))
        orders[side].append(order.name)
        for observation, mask in map(battle.observe, (0, 1)):
            # Adding 0 gives a negative zero the same bits as a positive one.
            digest.update((observation + 0).astype("<f4").tobytes() + mask.tobytes())
        battle.order(side, order)
    return battle, [
        f"{number:2} {digest.hexdigest()[:12]} {' '.join(first)} | {' '.join(second)}".rstrip()
        for number, ((first, second), digest) in rounds.items()
    ]


def playthrough(name):
    battle, rounds = play(*BATTLES[name])
    heading = "Round, digest of observations and masks, side 0's orders | side 1's"
    return "\n".join([battle.tell(), f"Rewards: {battle.rewards}", "", heading, *rounds, ""])


if __name__ == "__main__":
    print(json.dumps({name: playthrough(name) for name in BATTLES}))
