"""Plays each battle of a batch to its end, between two captains."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from skyenv.batch import BattleBatch, Flags, Rewards
from skyenv.captain import Actions, Captain


def play_out(
    batch: BattleBatch, captains: tuple[Captain, Captain], seats: NDArray[np.int64]
) -> Iterator[tuple[NDArray[np.int64], Actions, Rewards, Flags]]:
    """For each step: the slots still fighting, and their orders, rewards and done.

    The batch must not restart its battles. `seats` has the first captain's side in each slot.
    """
    slots = np.arange(batch.size)
    while len(slots):
        rows = np.arange(len(slots))
        actions = np.empty((len(slots), 2), np.int64)
        for who, captain in enumerate(captains):
            sides = seats[slots] ^ who
            actions[rows, sides] = batch.ask(captain, sides, slots=slots)
        rewards, done = batch.advance(actions, slots=slots)
        yield slots, actions, rewards, done
        slots = slots[~done]
