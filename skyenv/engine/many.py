"""The kernels behind `BattleBatch`: the same rules, over a row for each of the chosen slots."""

from collections.abc import Callable
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from skyenv.engine.endings import reward
from skyenv.engine.jit import jit
from skyenv.engine.masks import any_order, write_mask
from skyenv.engine.observation import observe, observe_both, show
from skyenv.engine.orders import give_order, is_legal, passive_order
from skyenv.engine.records import Records, Row, Wide
from skyenv.engine.round import advance, seed_battle
from skyenv.engine.rows import NEVER, RowKernel, Rule, row_kernel
from skyenv.engine.scratch import room_for_a_situation
from skyenv.engine.state import NOBODY, BattleState, Step
from skyenv.engine.streams import NEXT_BATTLE, branch, draw_variant, luck
from skyenv.terms import ACTION_COUNT, TALLY_COUNT, Ending

Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]
Reals = NDArray[np.float32]
Masks = NDArray[np.int8]
Tallies = Annotated[Row[Annotated[Row[int], TALLY_COUNT]], 2]

BY_HAND, AT_RANDOM, FIRST_SCRIPT = range(3)
"""Who gives a side's orders: the batch's caller, or one of the autopilots inside the kernel."""


class Slot:
    """What a batch keeps about one place in it, across battles."""

    pilots: Annotated[Row[int], 2]
    paid: bool  # its battle is over and has given its rewards
    ending: Ending  # NONE unless the slot's last step ended a battle
    masked: Annotated[Row[bool], 2]
    tallies_before: Tallies  # its last step
    tallies_at_end: Tallies
    winner: int
    rounds: int
    first_opening: int  # its next battle is drawn from the openings that start here
    last_opening: int
    next_seed: np.uint64
    forbidden: Annotated[Row[Wide], 2]  # in its next battles, beside what the scenario forbids


@row_kernel(least=NEVER)
def find_faults(
    row: int,
    battles: Records,
    slots: Records,
    chosen: Integers,
    actions: Integers,
    strict: bool,
    faults: Flags,
) -> None:
    """Flag each action that is outside the space or, if `strict`, masked."""
    for side in range(2):
        action = actions[row, side]
        faults[row, side] = not 0 <= action < ACTION_COUNT or (
            strict
            and slots[chosen[row]].pilots[side] == BY_HAND
            and not is_legal(battles[chosen[row]].ships[side], action)
        )


class Autopilots:
    """The kernels that give orders themselves: at random, or by `script(number, battle, side)`."""

    def __init__(self, script: Callable[[int, BattleState, int], int]) -> None:
        @jit
        def order_of(pilot: int, battle: BattleState, side: int) -> int:
            if pilot == AT_RANDOM:
                return _random_order(battle, side)
            return script(pilot - FIRST_SCRIPT, battle, side)

        self.step = RowKernel(_stepping(order_of), least=384, home=script)
        self.order = RowKernel(_ordering(order_of), least=384, home=script)


@jit
def _random_order(battle: BattleState, side: int) -> int:
    mask = room_for_a_situation().view(np.int8)
    write_mask(battle.ships[side], mask)
    return any_order(mask, luck(battle, side))


def _ordering(order_of: Callable[[int, BattleState, int], int]) -> Rule:
    def order(
        row: int, battles: Records, chosen: Integers, sides: Integers, pilot: int, orders: Integers
    ) -> None:
        orders[row] = order_of(pilot, battles[chosen[row]], sides[row])

    return order


def _stepping(order_of: Callable[[int, BattleState, int], int]) -> Rule:
    def step(
        row: int,
        battles: Records,
        slots: Records,
        tables: Records,
        chosen: Integers,
        actions: Integers,
        piloted_orders: NDArray[np.int32],
        rewards: Reals,
        done: Flags,
        observations: Reals,
        masks: Masks,
    ) -> None:
        """Empty `observations` and `masks` are left unwritten."""
        battle, slot = battles[chosen[row]], slots[chosen[row]]
        _take_orders(battle, slot, actions[row])
        while True:
            advance(battle, tables[0])
            side = _side_to_pilot(battle, slot)
            if side == NOBODY:
                break
            order = order_of(slot.pilots[side], battle, side)
            give_order(battle, battle.ships[side], order)
            piloted_orders[chosen[row], side, order] += 1
        done[row] = _settle(battle, slot, rewards[row])
        if len(observations) > 0:
            show(battle, observations[row], masks[row])

    return step


@jit
def _no_script(number: int, battle: BattleState, side: int) -> int:
    return passive_order(battle, battle.ships[side])


UNSCRIPTED = Autopilots(_no_script)
step = UNSCRIPTED.step


@jit
def _take_orders(battle: BattleState, slot: Slot, actions: Integers) -> None:
    for side in range(2):
        ship, action = battle.ships[side], actions[side]
        by_hand = slot.pilots[side] == BY_HAND
        slot.masked[side] = by_hand and not is_legal(ship, action)
        if by_hand:
            give_order(battle, ship, passive_order(battle, ship) if slot.masked[side] else action)
        for tally in range(TALLY_COUNT):
            slot.tallies_before[side][tally] = ship.tally[tally]


@jit
def _is_asked_by_hand(battle: BattleState, slot: Slot, side: int) -> bool:
    return slot.pilots[side] == BY_HAND and battle.ships[side].orders.legal != 0


@jit
def _side_to_pilot(battle: BattleState, slot: Slot) -> int:
    """An autopilot gives its orders once the caller has none to give."""
    if _is_asked_by_hand(battle, slot, 0) or _is_asked_by_hand(battle, slot, 1):
        return NOBODY
    return NOBODY if battle.step == Step.OVER else int(battle.ships[0].orders.legal == 0)


@jit
def _settle(battle: BattleState, slot: Slot, rewards: Reals) -> bool:
    """Pay a battle that has just ended, and say whether it is over."""
    over = battle.step == Step.OVER
    slot.ending = battle.ending
    rewards[0] = rewards[1] = 0
    if over and not slot.paid:
        slot.winner, slot.rounds = battle.winner, battle.round_number
        for side in range(2):
            rewards[side] = reward(battle, side)
            for tally in range(TALLY_COUNT):
                slot.tallies_at_end[side][tally] = battle.ships[side].tally[tally]
    slot.paid = over
    return over


@row_kernel(least=256)
def restart(
    number: int,
    rows: Integers,
    battles: Records,
    battle_words: Integers,
    opening_words: Integers,
    bounds: NDArray[np.float64],
    slots: Records,
    tables: Records,
    chosen: Integers,
    finals: Reals,
    observations: Reals,
    masks: Masks,
) -> None:
    """Begin the next battle in the slot of each of `rows`. Empty arrays are left unwritten.

    With `finals` it is a part of the step that ended the last one, which the slot still tells of.
    """
    row = rows[number]
    battle, slot = battles[chosen[row]], slots[chosen[row]]
    if len(finals) > 0:
        observe_both(battle, finals[number])
    else:
        _forget_last_step(slot)
    variant = draw_variant(slot.next_seed, bounds[slot.first_opening : slot.last_opening + 1])
    target, source = battle_words[chosen[row]], opening_words[slot.first_opening + variant]
    for word in range(len(target)):
        target[word] = source[word]
    for side in range(2):
        battle.ships[side].forbidden |= slot.forbidden[side]
    seed_battle(battle, slot.next_seed)
    slot.next_seed = branch(slot.next_seed, NEXT_BATTLE)
    advance(battle, tables[0])
    slot.paid = False
    if len(observations) > 0:
        show(battle, observations[row], masks[row])


@jit
def _forget_last_step(slot: Slot) -> None:
    slot.ending = Ending.NONE
    for side in range(2):
        slot.masked[side] = False
        for tally in range(TALLY_COUNT):
            slot.tallies_before[side][tally] = 0


@row_kernel(least=1024)
def look(row: int, battles: Records, chosen: Integers, observations: Reals) -> None:
    observe_both(battles[chosen[row]], observations[row])


@row_kernel(least=8192)
def find_asked(
    row: int, battles: Records, slots: Records, chosen: Integers, sides: Integers, asked: Flags
) -> None:
    asked[row] = _is_asked_by_hand(battles[chosen[row]], slots[chosen[row]], sides[row])


@row_kernel(least=1024)
def prompt(
    row: int,
    battles: Records,
    chosen: Integers,
    sides: Integers,
    observations: Reals,
    masks: Masks,
    first: Flags,
    numbers: NDArray[np.float64],
) -> None:
    """Fill a captain's request."""
    battle, side = battles[chosen[row]], sides[row]
    observe(battle, side, observations[row])
    write_mask(battle.ships[side], masks[row])
    first[row] = battle.ships[side].decisions == 0
    numbers[row] = luck(battle, side)
