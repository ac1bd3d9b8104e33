"""Steps through a saved battle."""

from collections.abc import Iterator
from dataclasses import dataclass

from skyenv import Battle
from skyenv.render.words import tell
from skyenv.saves import SavedBattle


@dataclass(frozen=True)
class Frame:
    drawing: str
    lines: list[str]
    """What has happened since the frame before."""
    orders: int
    """How many have been given by now."""


def frames(saved: SavedBattle, side: int | None) -> Iterator[Frame]:
    """The start, and then each order that showed something, for the referee or for one side."""
    battle, told = Battle.replay(saved.model_copy(update={"orders": (), "wait": True})), 0
    for given in range(len(saved.orders) + 1):
        if given:
            battle.order(*saved.orders[given - 1])
        if len(events := battle.events(side)) > told or not given:
            yield Frame(battle.draw(side), list(tell(events, battle.names, told)), given)
            told = len(events)
