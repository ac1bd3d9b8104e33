"""What a captain would do now."""

from collections.abc import Iterator
from dataclasses import dataclass

from skyenv import Action, Battle, Captain, MemorylessCaptain, SkyenvError, Stage


@dataclass(frozen=True)
class Pick:
    question: str
    order: str
    probabilities: dict[str, float] | None
    """Of each legal order, for a captain that gives them."""


def advise(battle: Battle, captain: Captain, side: int) -> list[Pick]:
    """The picks that a captain would make for a side, up to the end of the present stage."""
    if battle.over:
        raise SkyenvError("this battle is over")
    if battle.wanted:
        raise SkyenvError("this battle is waiting for a roll; resume it to give that first")
    return list(_picks(battle.copy(), captain, side))


def _picks(battle: Battle, captain: Captain, side: int) -> Iterator[Pick]:
    moment = battle.round, battle.record.step
    while side in battle.asked and (battle.round, battle.record.step) == moment:
        order = battle.ask(captain, side)
        yield Pick(_question(battle, side), order.name, _probabilities(battle, captain, side))
        battle.order(side, order)


def _question(battle: Battle, side: int) -> str:
    if battle.stage(side) is Stage.TARGETS:
        return battle.ships[side].weapons[battle.record.ships[side].orders.weapon].label
    return battle.stage(side).name.lower().removesuffix("s")


def _probabilities(battle: Battle, captain: Captain, side: int) -> dict[str, float] | None:
    if not isinstance(captain, MemorylessCaptain):
        return None
    observation, mask = battle.observe(side)
    chances = captain.probabilities(observation[None], mask[None])[0]
    return {order.name: float(chances[order]) for order in Action if mask[order]}
