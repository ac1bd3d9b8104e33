"""Many battles as arrays."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from skyenv import inputs
from skyenv.captain import Actions, Captain, Masks, Observations, consult, request
from skyenv.engine import many
from skyenv.engine.features import FEATURE_COUNT
from skyenv.engine.opening import openings
from skyenv.engine.records import Records, blank, canonical, read_only, words
from skyenv.engine.seeds import Seeds, spread_seed
from skyenv.engine.state import NOBODY, BattleState
from skyenv.engine.table import Table
from skyenv.engine.view import views
from skyenv.errors import SkyenvError
from skyenv.sheets.loading import ScenarioLike, load_scenario
from skyenv.terms import ACTION_COUNT, Ending, Tally

MAX_SIZE = 2_000_000
TALLIES = np.dtype([(tally.name.lower(), np.int64) for tally in Tally])

Rewards = NDArray[np.float32]
Flags = NDArray[np.bool_]


class BattleBatch:
    """`size` battles that step together, both sides at once.

    A side with nothing to decide has only `WAIT` in its mask. Wherever `slots` is taken, it is a
    list of indices or a flag for each slot, and arrays in and out have a row for each one chosen.
    No later call overwrites an array that was returned.

    Args:
        scenario: A built-in name, a path or a `Scenario`.
        seed: Gives each slot a stream of its own, the same in a batch of any size.
        strict: Raise on a masked action, instead of replacing it with the passive one.
        autoreset: Restart a battle in the step that ends it. Otherwise it stays over, and pays
            nothing more, until its slot is reset.
    """

    def __init__(
        self,
        scenario: ScenarioLike = "raid",
        size: int = 1024,
        seed: int | None = None,
        *,
        strict: bool = False,
        autoreset: bool = True,
    ) -> None:
        self._size = inputs.whole_number(size, "size", 1, MAX_SIZE)
        self.strict = strict
        self._autoreset = autoreset
        self._openings, self._bounds = openings(load_scenario(scenario))
        self._all = np.arange(self._size)
        self._battles = blank(BattleState, self._size)
        self._slots = blank(many.Slot, self._size)
        self._slots["last_opening"] = len(self._openings) - 1
        self._slots["next_seed"] = spread_seed(inputs.check_seed(seed), self._size)
        self._table = blank(Table)
        self._final_observations: dict[int, Observations] = {}
        self._begun = False

    @property
    def size(self) -> int:
        return self._size

    def reset(
        self, seed: int | Sequence[int] | Seeds | None = None, *, slots: ArrayLike | None = None
    ) -> tuple[Observations, Masks]:
        """Begin a new battle in each slot, and give its observations and masks.

        One `seed` works as the constructor's. A list gives each battle's own, as `Battle` takes.
        """
        chosen = self._all if slots is None else inputs.check_slots(slots, self._size)
        if not self._begun and len(chosen) < self._size:
            raise SkyenvError("the first reset() must be of all slots")
        if seed is not None:
            self._slots["next_seed"][chosen] = self._seeds_for(seed, chosen)
        observations, masks = _empty(len(chosen))
        self._restart(chosen, np.arange(len(chosen)), observations, masks)
        for of_last_step in ("ending", "masked", "tallies_before"):
            self._slots[of_last_step][chosen] = 0
        self._begun = True
        return observations, masks

    def step(
        self, actions: ArrayLike, *, slots: ArrayLike | None = None
    ) -> tuple[Observations, Masks, Rewards, Flags]:
        """Give a pair of orders in each slot. Returns observations, masks, rewards and done."""
        chosen = self._choose(slots)
        shown = _empty(len(chosen))
        return *shown, *self._step(chosen, actions, *shown)

    def advance(
        self, actions: ArrayLike, *, slots: ArrayLike | None = None
    ) -> tuple[Rewards, Flags]:
        """`step` without the observations and masks, which are most of its cost."""
        return self._step(self._choose(slots), actions, *_empty(0))

    def asked(self, sides: ArrayLike, *, slots: ArrayLike | None = None) -> Flags:
        """Whether one side of each slot has a decision to make."""
        return self._asked(*self._choose_sides(sides, slots))

    def observe(
        self, sides: ArrayLike, *, slots: ArrayLike | None = None
    ) -> tuple[Observations, Masks]:
        """The observation and mask of one side of each slot."""
        asking = request(self._battles, *self._choose_sides(sides, slots))
        return asking.observations, asking.masks

    def ask(self, captain: Captain, sides: ArrayLike, *, slots: ArrayLike | None = None) -> Actions:
        """A captain's order for one side of each slot; `WAIT` where it has nothing to decide."""
        chosen, seats = self._choose_sides(sides, slots)
        rows = self._asked(chosen, seats).nonzero()[0]
        actions = np.zeros(len(chosen), np.int64)
        if len(rows):
            actions[rows] = consult(captain, request(self._battles, chosen[rows], seats[rows]))
        return actions

    def set_scenario(self, scenario: ScenarioLike, *, slots: ArrayLike | None = None) -> None:
        """Choose the scenario of each slot's next battles. Those under way go on."""
        chosen = self._all if slots is None else inputs.check_slots(slots, self._size)
        added = openings(load_scenario(scenario))
        records = np.concatenate([words(self._openings), words(added.records)])
        first, last = self._slots["first_opening"], self._slots["last_opening"]
        first[chosen], last[chosen] = len(self._openings), len(records) - 1
        # Keep only those still in use, so that a long curriculum takes no more memory.
        begun, ended = (np.bincount(ends, minlength=len(records) + 1) for ends in (first, last + 1))
        in_use = np.cumsum(begun - ended)[:-1] > 0
        places = np.cumsum(in_use) - 1
        first[:], last[:] = places[first], places[last]
        self._openings = canonical(records[in_use].reshape(-1), BattleState)
        self._bounds = np.concatenate([self._bounds, added.bounds])[in_use]

    def forbid(self, orders: ArrayLike, *, slots: ArrayLike | None = None) -> None:
        """Take orders out of each slot's next battles, by flags of [2, actions] or a row each."""
        chosen = self._all if slots is None else inputs.check_slots(slots, self._size)
        flags, shape = np.asarray(orders, np.bool_), (len(chosen), 2, ACTION_COUNT)
        if flags.shape not in (shape, shape[1:]):
            raise SkyenvError(f"orders must have shape {shape[1:]} or {shape}, not {flags.shape}")
        self._slots["forbidden"][chosen] = flags @ (1 << np.arange(ACTION_COUNT))

    def state(self) -> NDArray[np.float32]:
        """The referee's view, [size, 2 * features]: both sides' observations end to end."""
        return self._observe_both(self._choose(None)).reshape(self._size, -1)

    def views(self, sides: ArrayLike, *, slots: ArrayLike | None = None) -> Records:
        """Each battle's record, less what is hidden from that side."""
        chosen, seats = self._choose_sides(sides, slots)
        return views(self._battles[chosen], seats)

    @property
    def seeds(self) -> Seeds:
        """[size] The seed of each battle under way, with which `Battle` replays it."""
        return self._battles["seed"].copy()

    @property
    def next_seeds(self) -> Seeds:
        """[size] The seed of each slot's next battle."""
        return self._slots["next_seed"].copy()

    @property
    def masked(self) -> Flags:
        """[size, 2] Where the slot's last step replaced a masked action."""
        return self._slots["masked"].astype(np.bool_)

    @property
    def endings(self) -> NDArray[np.int64]:
        """[size] The `Ending` that the slot's last step brought, or `Ending.NONE`."""
        return self._slots["ending"].copy()

    @property
    def winners(self) -> NDArray[np.int64]:
        """[size] The side that won in the slot's last step; -1 for a draw or no ending."""
        return np.where(self._ended, self._slots["winner"], NOBODY)

    @property
    def rounds(self) -> NDArray[np.int64]:
        """[size] The round that the slot's last step reached, or ended its battle in."""
        return np.where(self._ended, self._slots["rounds"], self._battles["round_number"])

    @property
    def final_observations(self) -> Observations:
        """[size, 2, features] The last observations where a battle has just ended; else zeros."""
        final = np.zeros((self._size, 2, FEATURE_COUNT), np.float32)
        ended = self._ended.nonzero()[0]
        if not self._autoreset:
            final[ended] = self._observe_both(ended)
        elif len(ended):
            final[ended] = [self._final_observations[slot] for slot in ended.tolist()]
        return final

    @property
    def tallies(self) -> Records:
        """[size, 2] What befell each ship in the slot's last step: a field for each `Tally`."""
        counts, ended = self._battles["ships"]["tally"].copy(), self._ended
        counts[ended] = self._slots["tallies_at_end"][ended]
        counts -= self._slots["tallies_before"]
        return counts.view(TALLIES)[..., 0]

    @property
    def records(self) -> Records:
        """[size] The referee's record of each battle. It is read-only, and follows the batch."""
        return read_only(self._battles)

    @property
    def _ended(self) -> Flags:
        ended: Flags = self._slots["ending"] != Ending.NONE
        return ended

    def _choose(self, slots: ArrayLike | None) -> NDArray[np.int64]:
        if not self._begun:
            raise SkyenvError("call reset() before anything else")
        return self._all if slots is None else inputs.check_slots(slots, self._size)

    def _choose_sides(
        self, sides: ArrayLike, slots: ArrayLike | None
    ) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        chosen = self._choose(slots)
        return chosen, inputs.check_sides(sides, len(chosen))

    def _seeds_for(self, seed: Any, chosen: NDArray[np.int64]) -> Seeds:
        if np.ndim(seed) == 0:
            return spread_seed(inputs.check_seed(seed), self._size)[chosen]
        if len(seed) != len(chosen):
            raise SkyenvError(f"{len(chosen)} slots need {len(chosen)} seeds, not {len(seed)}")
        return np.array([inputs.check_seed(each) for each in seed], np.uint64)

    def _step(
        self,
        chosen: NDArray[np.int64],
        actions: ArrayLike,
        observations: Observations,
        masks: Masks,
    ) -> tuple[Rewards, Flags]:
        orders = inputs.check_actions(actions, (len(chosen), 2))
        self._check_orders(chosen, orders)
        rewards, done = np.empty((len(chosen), 2), np.float32), np.empty(len(chosen), np.bool_)
        many.step(
            self._battles, self._slots, self._table, chosen, orders,
            observations, masks, rewards, done,
        )  # fmt: skip
        if self._autoreset and len(ended := done.nonzero()[0]):
            self._keep_final_observations(chosen[ended])
            self._restart(chosen, ended, observations, masks)
        return rewards, done

    def _keep_final_observations(self, ended: NDArray[np.int64]) -> None:
        """Few slots end in a step, so a row for every slot would be mostly waste."""
        endings, last = self._slots["ending"], self._final_observations
        self._final_observations = {slot: seen for slot, seen in last.items() if endings[slot]}
        self._final_observations.update(zip(ended.tolist(), self._observe_both(ended), strict=True))

    def _observe_both(self, chosen: NDArray[np.int64]) -> Observations:
        observations = np.empty((len(chosen), 2, FEATURE_COUNT), np.float32)
        many.look(self._battles, chosen, observations)
        return observations

    def _asked(self, chosen: NDArray[np.int64], sides: NDArray[np.int64]) -> Flags:
        asked = np.empty(len(chosen), np.bool_)
        many.find_asked(self._battles, chosen, sides, asked)
        return asked

    def _check_orders(self, chosen: NDArray[np.int64], orders: Actions) -> None:
        fault = many.find_fault(self._battles, chosen, orders, bool(self.strict))
        if fault == many.NO_FAULT:
            return
        row, side = divmod(fault, 2)
        action, where = int(orders[row, side]), f"slot {chosen[row]}: "
        if not 0 <= action < ACTION_COUNT:
            raise inputs.outside_the_space(action, where)
        mask = request(self._battles, chosen[row : row + 1], np.full(1, side)).masks[0]
        raise inputs.masked(action, side, mask, where)

    def _restart(
        self, chosen: NDArray[np.int64], rows: NDArray[np.int64], *shown: NDArray[Any]
    ) -> None:
        many.restart(
            self._battles, words(self._battles), words(self._openings), self._bounds,
            self._slots, self._table, chosen, rows, *shown,
        )  # fmt: skip

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__ = state
        self._battles = canonical(self._battles, BattleState)
        self._slots = canonical(self._slots, many.Slot)
        self._table = canonical(self._table, Table)


def _empty(rows: int) -> tuple[Observations, Masks]:
    return np.empty((rows, 2, FEATURE_COUNT), np.float32), np.empty(
        (rows, 2, ACTION_COUNT), np.int8
    )
