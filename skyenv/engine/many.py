"""The kernels behind `BattleBatch`: the same rules, over a row for each of the chosen slots."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from skyenv.engine.endings import reward
from skyenv.engine.jit import jit, kernel
from skyenv.engine.observation import observe, observe_both, write_mask
from skyenv.engine.orders import give_order, is_legal, passive_order
from skyenv.engine.records import Records, Row
from skyenv.engine.round import advance, seed_battle
from skyenv.engine.state import BattleState, Step
from skyenv.engine.streams import NEXT_BATTLE, branch, draw_variant, luck
from skyenv.engine.table import Table
from skyenv.terms import ACTION_COUNT, TALLY_COUNT, Ending

Integers = NDArray[np.int64]
Tallies = Annotated[Row[Annotated[Row[int], TALLY_COUNT]], 2]
NO_FAULT = -1


class Slot:
    """What a batch keeps about one place in it, across battles."""

    first_opening: int  # its next battle is drawn from the openings that start here
    last_opening: int
    next_seed: np.uint64
    forbidden: Annotated[Row[int], 2]  # in its next battles, beside what the scenario forbids
    paid: bool  # its battle is over and has given its rewards
    ending: Ending  # NONE unless the slot's last step ended a battle
    winner: int
    rounds: int
    masked: Annotated[Row[bool], 2]
    tallies_before: Tallies  # its last step
    tallies_at_end: Tallies


@kernel
def find_fault(battles: Records, chosen: Integers, actions: Integers, strict: bool) -> int:
    """The flat index of the first action outside the space or, if `strict`, masked."""
    for row in range(len(chosen)):
        for side in range(2):
            action = actions[row, side]
            if not 0 <= action < ACTION_COUNT:
                return 2 * row + side
            if strict and not is_legal(battles[chosen[row]].ships[side], action):
                return 2 * row + side
    return NO_FAULT


@kernel
def step(
    battles: Records,
    slots: Records,
    tables: Records,
    chosen: Integers,
    actions: Integers,
    observations: NDArray[np.float32],
    masks: NDArray[np.int8],
    rewards: NDArray[np.float32],
    done: NDArray[np.bool_],
) -> None:
    """Give each pair of orders. Empty `observations` and `masks` are left unwritten."""
    for row in range(len(chosen)):
        battle, slot = battles[chosen[row]], slots[chosen[row]]
        _play(battle, slot, tables[0], actions[row, 0], actions[row, 1])
        done[row] = battle.step == Step.OVER
        for side in range(2):
            rewards[row, side] = 0.0 if slot.paid else reward(battle, side)
        slot.paid = done[row]
        if len(observations) > 0:
            _show(battle, observations[row], masks[row])


@jit
def _play(battle: BattleState, slot: Slot, table: Table, first: int, second: int) -> None:
    for side in range(2):
        ship, action = battle.ships[side], second if side else first
        slot.masked[side] = not is_legal(ship, action)
        give_order(battle, ship, passive_order(battle, ship) if slot.masked[side] else action)
        for tally in range(TALLY_COUNT):
            slot.tallies_before[side][tally] = ship.tally[tally]
    advance(battle, table)
    slot.ending = battle.ending
    if battle.step == Step.OVER:
        slot.winner = battle.winner
        slot.rounds = battle.round_number
        for side in range(2):
            for tally in range(TALLY_COUNT):
                slot.tallies_at_end[side][tally] = battle.ships[side].tally[tally]


@kernel
def restart(
    battles: Records,
    battle_words: Integers,
    opening_words: Integers,
    bounds: NDArray[np.float64],
    slots: Records,
    tables: Records,
    chosen: Integers,
    rows: Integers,
    observations: NDArray[np.float32],
    masks: NDArray[np.int8],
) -> None:
    """Begin the next battle in the slot of each of `rows`."""
    for row in rows:
        index = chosen[row]
        battle, slot = battles[index], slots[index]
        variant = draw_variant(slot.next_seed, bounds[slot.first_opening : slot.last_opening + 1])
        target, source = battle_words[index], opening_words[slot.first_opening + variant]
        for word in range(len(target)):
            target[word] = source[word]
        for side in range(2):
            battle.ships[side].forbidden |= slot.forbidden[side]
        seed_battle(battle, slot.next_seed)
        slot.next_seed = branch(slot.next_seed, NEXT_BATTLE)
        advance(battle, tables[0])
        slot.paid = False
        if len(observations) > 0:
            _show(battle, observations[row], masks[row])


@jit
def _show(battle: BattleState, observations: NDArray[np.float32], masks: NDArray[np.int8]) -> None:
    observe_both(battle, observations)
    for side in range(2):
        write_mask(battle.ships[side], masks[side])


@kernel
def look(battles: Records, chosen: Integers, observations: NDArray[np.float32]) -> None:
    for row in range(len(chosen)):
        observe_both(battles[chosen[row]], observations[row])


@kernel
def find_asked(
    battles: Records, chosen: Integers, sides: Integers, asked: NDArray[np.bool_]
) -> None:
    for row in range(len(chosen)):
        asked[row] = battles[chosen[row]].ships[sides[row]].orders.legal != 0


@kernel
def prompt(
    battles: Records,
    chosen: Integers,
    sides: Integers,
    observations: NDArray[np.float32],
    masks: NDArray[np.int8],
    first: NDArray[np.bool_],
    numbers: NDArray[np.float64],
) -> None:
    """Fill a captain's request."""
    for row in range(len(chosen)):
        battle, side = battles[chosen[row]], sides[row]
        observe(battle, side, observations[row])
        write_mask(battle.ships[side], masks[row])
        first[row] = battle.ships[side].decisions == 0
        numbers[row] = luck(battle, side)
