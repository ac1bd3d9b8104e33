"""A batch of battles as one seat in each sees them. Vector environments are built on it."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from skyenv import inputs
from skyenv.batch import MAX_SIZE, BattleBatch, Flags, Seeding
from skyenv.captain import (
    Actions,
    Captain,
    Masks,
    Observations,
    RandomCaptain,
    autopilot_of,
    check_captain,
)
from skyenv.engine import sampling
from skyenv.engine.seeds import draw_seats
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
        self._all, self._masks = np.arange(size), np.zeros((size, ACTION_COUNT), np.int8)
        self._plays_itself = autopilot_of(self.opponent) is not None

    def reset(self, slots: Slots, seeds: Seeding = None) -> None:
        self.batch.begin(seeds, slots=slots)
        if self._fixed_seat is None:
            self.seats[slots] = draw_seats(self.batch.records["seed"][slots])
        if self._plays_itself:
            self.batch.entrust(None, self.seats[slots], slots=slots)
            self.batch.entrust(self.opponent, 1 - self.seats[slots], slots=slots)

    def observe(self) -> Observations:
        """Every seat's. Call it after each reset or step, since it also renews the masks."""
        observations, self._masks = self.batch.observe(self.seats)
        return observations

    def final_observations(self, slots: Slots) -> Observations:
        return self.batch.observe(self.seats[slots], slots=slots)[0]

    def step(self, actions: ArrayLike, resting: Flags) -> tuple[NDArray[np.float64], Flags, Flags]:
        """For each slot: its reward, if it ended, and if its action was masked.

        The actions of `resting` slots, whose battles are over, are ignored.
        """
        self._require_reset()
        own = inputs.check_actions(actions, resting.shape) * ~resting
        masked = self._masked(own)
        if self._plays_itself:
            paid, done = self.batch.advance(np.stack([own, own], axis=1))
            rewards = paid[self._all, self.seats].astype(np.float64)
        else:
            rewards, done = self._play_by_asking(own)
        return rewards, done & ~resting, masked

    def _play_by_asking(self, own: Actions) -> tuple[NDArray[np.float64], Flags]:
        rewards, done = np.zeros(len(own)), np.zeros(len(own), np.bool_)
        playing = self._all
        while len(playing):
            rows, seats = np.arange(len(playing)), self.seats[playing]
            orders = np.empty((len(playing), 2), np.int64)
            orders[rows, seats] = own
            orders[rows, 1 - seats] = self.batch.ask(self.opponent, 1 - seats, slots=playing)
            paid, ended = self.batch.advance(orders, slots=playing)
            rewards[playing], done[playing] = paid[rows, seats], ended
            playing = playing[~(ended | self.batch.asked(seats, slots=playing))]
            own = np.full(len(playing), Action.WAIT.value)
        return rewards, done

    def action_masks(self) -> Masks:
        self._require_reset()
        return self._masks.copy()

    def results(self, slots: Slots) -> dict[str, NDArray[Any]]:
        """A column for each key of `ending_info`."""
        batch = self.batch
        return ending_info(batch.endings[slots], batch.winners[slots], batch.rounds[slots])

    def _require_reset(self) -> None:
        if not self._masks[0].any():  # a battle's mask is never empty
            raise SkyenvError("call reset() before anything else")

    def _masked(self, actions: Actions) -> Flags:
        """Checked here, so that an action that is refused has not troubled the opponent."""
        masked = np.zeros(len(actions), np.bool_)
        if (slot := sampling.first_illegal(self._masks, actions)) != sampling.NONE:
            outside = (actions < 0) | (actions >= ACTION_COUNT)
            if self.strict or outside.any():
                slot = slot if self.strict else int(outside.argmax())
                side, mask = self.seats[slot], self._masks[slot]
                raise inputs.refusal(actions[slot], side, mask, f"slot {slot}: ")
            masked = self._masks[self._all, actions] == 0
        return masked
