"""Makes whole battles from one side's view, by guessing at what is hidden."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from skyenv.engine.jit import jit, kernel
from skyenv.engine.orders import give_order, open_stage
from skyenv.engine.records import Records, copies
from skyenv.engine.round import seed_battle
from skyenv.engine.state import BattleState, ShipState
from skyenv.engine.streams import throw_die
from skyenv.sheets import limits
from skyenv.terms import Action, Tally

SUSPICION = 6
"""A ship with room for a hidden weapon is given one in one future of so many."""
LIGHT_DICE = 6  # a heavier weapon takes two hexes


def futures(
    view: Records, side: int, plans: Sequence[Sequence[int]], each: int, rng: np.random.Generator
) -> Records:
    """`each` battles for each plan in turn. All plans meet the same guesses and the same dice."""
    padded = np.zeros((len(plans), max(map(len, plans))), np.int64)
    for row, plan in zip(padded, plans, strict=True):
        row[: len(plan)] = plan
    battles = copies(view, np.zeros(each * len(plans), np.int64))
    seeds = rng.integers(2**64, size=each, dtype=np.uint64)
    _imagine(battles, side, padded.repeat(each, axis=0), np.tile(seeds, len(plans)))
    return battles


@kernel
def _imagine(
    battles: Records, side: int, plans: NDArray[np.int64], seeds: NDArray[np.uint64]
) -> None:
    """In each copy of the view: seed the dice, give that row's plan, and ask the enemy."""
    for row in range(len(battles)):
        battle = battles[row]
        own, enemy = battle.ships[side], battle.ships[1 - side]
        seed_battle(battle, seeds[row])
        for order in plans[row]:
            if order != Action.WAIT:
                give_order(battle, own, order)
        own.decisions = 0  # plans of any length must meet the same luck
        _suspect_a_weapon(battle, enemy)
        open_stage(battle, enemy)


@kernel
def pick(battles: Records, side: int, orders: NDArray[np.int64]) -> None:
    """Give one order in each battle, and resolve nothing."""
    for row in range(len(battles)):
        give_order(battles[row], battles[row].ships[side], orders[row])


@jit
def _suspect_a_weapon(battle: BattleState, ship: ShipState) -> None:
    """Ships have about a hex of weapons for each Size, and a hidden petard launcher takes two.

    One that has opened fire has probably shown all that she has.
    """
    if ship.tally[Tally.SHOTS]:
        return
    room = ship.size_category
    for k in range(ship.weapon_count):
        room -= 1 + (ship.weapons[k].dice > LIGHT_DICE)
    if throw_die(battle, SUSPICION) == 1 and room >= 2 and ship.weapon_count < limits.WEAPONS:
        weapon = ship.weapons[ship.weapon_count]
        weapon.arc, weapon.concealed = ship.facing, True
        weapon.dice, weapon.max_range, weapon.crew, weapon.rate = LIGHT_DICE, 3, 3, 1
        ship.weapon_count += 1
