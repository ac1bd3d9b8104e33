"""A batch of battles as one seat in each sees them. Vector environments are built on it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from skyenv import inputs
from skyenv.batch import MAX_SIZE, BattleBatch
from skyenv.captain import Captain, Masks, RandomCaptain, check_captain
from skyenv.engine.features import FEATURE_COUNT
from skyenv.engine.seeds import Seeds, draw_seats
from skyenv.envs.common import ending_info
from skyenv.errors import SkyenvError
from skyenv.sheets.loading import ScenarioLike
from skyenv.terms import ACTION_COUNT, Action

Slots = NDArray[np.int64]


def check_opponent(opponent: object) -> Captain:
    return RandomCaptain() if opponent is None else check_captain(opponent)


def check_seat(seat: object) -> int | None:
    return None if seat is None else inputs.whole_number(seat, "seat", 0, 1)


class SeatedBatch:
    """Battles against `opponent`, who plays on in each until the seat has a decision to make.

    `observations`, `masks` and `seats` are the present ones, and are overwritten in place.
    A battle that is over stays so until it is reset.
    """

    def __init__(
        self,
        scenario: ScenarioLike,
        size: int,
        opponent: Captain | None = None,
        seat: int | None = None,
        seed: int | None = None,
        strict: bool = False,
    ) -> None:
        size = inputs.whole_number(size, "num_envs", 1, MAX_SIZE)
        self.batch = BattleBatch(scenario, size, seed, autoreset=False)
        self.opponent = check_opponent(opponent)
        self.strict = strict
        self._fixed_seat = check_seat(seat)
        self.seats = np.full(size, self._fixed_seat or 0)
        self.observations = np.zeros((size, FEATURE_COUNT), np.float32)
        self.masks = np.zeros((size, ACTION_COUNT), np.int8)

    def reset(self, slots: Slots, seeds: int | Sequence[int] | Seeds | None = None) -> None:
        self.batch.reset(seeds, slots=slots)
        if self._fixed_seat is None:
            self.seats[slots] = draw_seats(self.batch.seeds[slots])
        self._observe(slots)

    def step(
        self, actions: ArrayLike, slots: Slots
    ) -> tuple[NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_]]:
        """Step `slots`. For every slot: its reward, if it ended, and if its action was masked."""
        self._require_reset()
        size = self.batch.size
        own = inputs.check_actions(actions, (size,))[slots]
        masked = np.zeros(size, np.bool_)
        masked[slots] = self._masked(own, slots)
        rewards, done = np.zeros(size), np.zeros(size, np.bool_)
        playing = slots
        while len(playing):
            rows, seats = np.arange(len(playing)), self.seats[playing]
            orders = np.empty((len(playing), 2), np.int64)
            orders[rows, seats] = own
            orders[rows, 1 - seats] = self.batch.ask(self.opponent, 1 - seats, slots=playing)
            paid, ended = self.batch.advance(orders, slots=playing)
            rewards[playing], done[playing] = paid[rows, seats], ended
            playing = playing[~(ended | self.batch.asked(seats, slots=playing))]
            own = np.full(len(playing), Action.WAIT)
        self._observe(slots)
        return rewards, done, masked

    def action_masks(self) -> Masks:
        self._require_reset()
        return self.masks.copy()

    def ending_infos(self, slots: Slots) -> list[dict[str, Any]]:
        batch = self.batch
        results = (
            column[slots].tolist() for column in (batch.endings, batch.winners, batch.rounds)
        )
        return [ending_info(*result) for result in zip(*results, strict=True)]

    def _require_reset(self) -> None:
        if not self.masks[0].any():  # a battle's mask is never empty
            raise SkyenvError("call reset() before anything else")

    def _masked(self, actions: NDArray[np.int64], slots: Slots) -> NDArray[np.bool_]:
        """Checked here, so that an action that is refused has not troubled the opponent."""
        outside = (actions < 0) | (actions >= ACTION_COUNT)
        masked: NDArray[np.bool_] = self.masks[slots, actions % ACTION_COUNT] == 0
        if (refused := outside | masked if self.strict else outside).any():
            row = refused.argmax()
            slot = slots[row]
            raise inputs.refusal(actions[row], self.seats[slot], self.masks[slot], f"slot {slot}: ")
        return masked

    def _observe(self, slots: Slots) -> None:
        shown = self.batch.observe(self.seats[slots], slots=slots)
        self.observations[slots], self.masks[slots] = shown
