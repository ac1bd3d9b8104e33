"""What a captain would do now."""

from collections.abc import Iterator
from dataclasses import dataclass

from skyenv import Battle, Captain, MemorylessCaptain, SkyenvError, Stage
from skyenv.situation import by_order


@dataclass(frozen=True)
class Pick:
    question: str
    order: str
    probabilities: dict[str, float] | None
    """Of each legal order, for a captain that gives them."""


def advise(battle: Battle, captain: Captain, side: int) -> list[Pick]:
    """The picks that a captain would make for a side in the present stage.

    For a side that has sealed its orders, they are the picks that it would make instead.
    """
    if battle.over:
        raise SkyenvError("this battle is over")
    if battle.wanted:
        raise SkyenvError("this battle is waiting for a roll; resume it to give that first")
    return list(
        _picks(battle.copy() if side in battle.asked else _unsealed(battle, side), captain, side)
    )


def _unsealed(battle: Battle, side: int) -> Battle:
    """The battle without the side's orders in this stage."""
    saved = battle.saved()
    again, kept = Battle.replay(saved.model_copy(update={"orders": ()})), []
    for giver, order in saved.orders:
        if giver != side or _moment(again) != _moment(battle):
            kept.append((giver, order))
        again.order(giver, order)
    return Battle.replay(saved.model_copy(update={"orders": tuple(kept)}))


def _moment(battle: Battle) -> tuple[int, int]:
    return battle.round, battle.record.step


def _picks(battle: Battle, captain: Captain, side: int) -> Iterator[Pick]:
    moment = _moment(battle)
    while side in battle.asked and _moment(battle) == moment:
        order = battle.ask(captain, side)
        yield Pick(asked_about(battle, side), order.name, chances_of(battle, captain, side))
        battle.order(side, order)


def asked_about(battle: Battle, side: int) -> str:
    """The stage's name, or the weapon that needs a target."""
    if battle.stage(side) is Stage.TARGETS:
        return battle.ships[side].weapons[battle.record.ships[side].orders.weapon].label
    return battle.stage(side).name.lower().removesuffix("s")


def chances_of(battle: Battle, captain: Captain, side: int) -> dict[str, float] | None:
    """Of each legal order, if the captain gives them."""
    if not isinstance(captain, MemorylessCaptain):
        return None
    observation, mask = battle.observe(side)
    return by_order(captain.probabilities(observation[None], mask[None])[0], mask)
