"""Many battles as arrays."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from skyenv import inputs
from skyenv.captain import (
    Actions,
    Captain,
    Masks,
    Observations,
    autopilot_of,
    orders_by,
    prompt,
)
from skyenv.devices import CPU, device_named
from skyenv.engine import many
from skyenv.engine.features import FEATURE_COUNT
from skyenv.engine.opening import openings
from skyenv.engine.records import Records, canonical, read_only, words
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
Seeding = int | Sequence[int] | Seeds | None
Shown = tuple[Observations, Masks]

_PILOTED_ROWS = 64
"""The fewest that repay a thread, where a row may be a whole battle."""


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
        device: With "cuda" the battles are on the GPU. `reset`, `step`, `observe`, `state` and
            `final_observations` then give CuPy arrays; all else gives NumPy's.
    """

    def __init__(
        self,
        scenario: ScenarioLike = "raid",
        size: int = 1024,
        seed: int | None = None,
        *,
        strict: bool = False,
        autoreset: bool = True,
        device: str = "cpu",
    ) -> None:
        self._size = inputs.whole_number(size, "size", 1, MAX_SIZE)
        self.strict = strict
        self._autoreset = autoreset
        self._device = on = device_named(device)
        self._set_openings(*openings(load_scenario(scenario)))
        self._all = np.arange(self._size)
        self._all_there = on.put(self._all)
        self._battles, self._table = on.blank(BattleState, self._size), on.blank(Table)
        self._words = on.words(self._battles)
        self._slots = on.blank(many.Slot, self._size)
        self._write("last_opening", self._all, len(self._openings) - 1)
        self._write("next_seed", self._all, spread_seed(inputs.check_seed(seed), self._size))
        self._stepping, self._piloted_orders = many.step, self._no_orders(0)
        self._unseen = self._room_to_show(0)
        self._finals = self._all_there[:0], self._unseen[0]
        self._begun = False

    @property
    def size(self) -> int:
        return self._size

    @property
    def device(self) -> str:
        return self._device.name

    def reset(
        self, seed: Seeding = None, *, slots: ArrayLike | None = None
    ) -> tuple[Observations, Masks]:
        """Begin a new battle in each slot, and give its observations and masks.

        One `seed` works as the constructor's. A list gives each battle's own, as `Battle` takes.
        """
        chosen = self._among(slots)
        shown = self._room_to_show(len(chosen))
        self._begin(seed, chosen, shown)
        return shown

    def begin(self, seed: Seeding = None, *, slots: ArrayLike | None = None) -> None:
        """`reset` without the observations and masks."""
        self._begin(seed, self._among(slots), self._unseen)

    def step(
        self, actions: ArrayLike, *, slots: ArrayLike | None = None
    ) -> tuple[Observations, Masks, Rewards, Flags]:
        """Give a pair of orders in each slot. Returns observations, masks, rewards and done."""
        chosen = self._choose(slots)
        shown = self._room_to_show(len(chosen))
        return *shown, *self._step(chosen, actions, shown)

    def advance(
        self, actions: ArrayLike, *, slots: ArrayLike | None = None
    ) -> tuple[Rewards, Flags]:
        """`step` without the observations and masks, which are most of its cost."""
        rewards, done = self._step(self._choose(slots), actions, self._unseen)
        return self._device.get(rewards), self._device.get(done)

    def asked(self, sides: ArrayLike, *, slots: ArrayLike | None = None) -> Flags:
        """Whether one side of each slot has a decision to make."""
        return self._asked(*self._choose_sides(sides, slots))

    def observe(
        self, sides: ArrayLike, *, slots: ArrayLike | None = None
    ) -> tuple[Observations, Masks]:
        """The observation and mask of one side of each slot."""
        return prompt(self._battles, *self._choose_sides(sides, slots), self._device)[:2]

    def ask(self, captain: Captain, sides: ArrayLike, *, slots: ArrayLike | None = None) -> Actions:
        """A captain's order for one side of each slot; `WAIT` where it has nothing to decide."""
        chosen, seats = self._choose_sides(sides, slots)
        rows = self._asked(chosen, seats).nonzero()[0]
        actions = np.zeros(len(chosen), np.int64)
        if len(rows):
            actions[rows] = orders_by(
                captain, self._battles, chosen[rows], seats[rows], self._device
            )
        return actions

    def entrust(
        self, captain: Captain | None, sides: ArrayLike, *, slots: ArrayLike | None = None
    ) -> None:
        """Let a doctrine or the random captain play one side of each slot from inside the steps.

        That side is then never `asked`, its actions are ignored, and a step goes on until the other
        has a decision. Any other captain, or None, leaves the side to be asked as usual.
        """
        chosen = self._among(slots)
        seats = self._seats(sides, chosen)
        autopilot = None if captain is None else autopilot_of(captain)
        if autopilot and not len(self._piloted_orders):
            self._piloted_orders = self._no_orders(self._size)
        if autopilot and self._stepping is many.step:  # which every other kernel can stand in for
            self._stepping = autopilot.kernels.step
        self._write("pilots", (chosen, seats), autopilot.pilot if autopilot else many.BY_HAND)

    def set_scenario(self, scenario: ScenarioLike, *, slots: ArrayLike | None = None) -> None:
        """Choose the scenario of each slot's next battles. Those under way go on."""
        chosen = self._among(slots)
        added = openings(load_scenario(scenario))
        records = np.concatenate([words(self._openings), words(added.records)])
        first, last = self._read("first_opening"), self._read("last_opening")
        first[chosen], last[chosen] = len(self._openings), len(records) - 1
        # Keep only those still in use, so that a long curriculum takes no more memory.
        begun, ended = (np.bincount(ends, minlength=len(records) + 1) for ends in (first, last + 1))
        in_use = np.cumsum(begun - ended)[:-1] > 0
        places = np.cumsum(in_use) - 1
        self._write("first_opening", self._all, places[first])
        self._write("last_opening", self._all, places[last])
        bounds = np.concatenate([self._bounds, added.bounds])
        self._set_openings(canonical(records[in_use].reshape(-1), BattleState), bounds[in_use])

    def forbid(self, orders: ArrayLike, *, slots: ArrayLike | None = None) -> None:
        """Take orders out of each slot's next battles, by flags of [2, actions] or a row each."""
        chosen = self._among(slots)
        flags, shape = self._device.get(orders).astype(np.bool_), (len(chosen), 2, ACTION_COUNT)
        if flags.shape not in (shape, shape[1:]):
            raise SkyenvError(f"orders must have shape {shape[1:]} or {shape}, not {flags.shape}")
        self._write("forbidden", chosen, flags @ (1 << np.arange(ACTION_COUNT)))

    def state(self) -> NDArray[np.float32]:
        """The referee's view, [size, 2 * features]: both sides' observations end to end."""
        return self._observe_both(self._choose(None)).reshape(self._size, -1)

    def views(self, sides: ArrayLike, *, slots: ArrayLike | None = None) -> Records:
        """Each battle's record, less what is hidden from that side."""
        chosen, seats = self._choose_sides(sides, slots)
        return views(self._device.copies(self._battles, chosen), seats)

    @property
    def seeds(self) -> Seeds:
        """[size] The seed of each battle under way, with which `Battle` replays it."""
        return self._device.get(self._battles["seed"].copy())

    @property
    def next_seeds(self) -> Seeds:
        """[size] The seed of each slot's next battle."""
        return self._read("next_seed")

    @property
    def masked(self) -> Flags:
        """[size, 2] Where the slot's last step replaced a masked action."""
        return self._read("masked").astype(np.bool_)

    @property
    def endings(self) -> NDArray[np.int64]:
        """[size] The `Ending` that the slot's last step brought, or `Ending.NONE`."""
        return self._read("ending")

    @property
    def winners(self) -> NDArray[np.int64]:
        """[size] The side that won in the slot's last step; -1 for a draw or no ending."""
        return np.where(self._ended, self._read("winner"), NOBODY).astype(np.int64)

    @property
    def rounds(self) -> NDArray[np.int64]:
        """[size] The round that the slot's last step reached, or ended its battle in."""
        reached = self._device.get(self._battles["round_number"])
        return np.where(self._ended, self._read("rounds"), reached).astype(np.int64)

    @property
    def final_observations(self) -> Observations:
        """[size, 2, features] The last observations where a battle has just ended; else zeros."""
        final: Observations = self._device.arrays.zeros((self._size, 2, FEATURE_COUNT), np.float32)
        ended = self._ended.nonzero()[0]
        slots, seen = (
            self._finals if self._autoreset else (self._there(ended), self._observe_both(ended))
        )
        standing = self._slots["ending"][slots] != Ending.NONE.value
        final[slots[standing]] = seen[standing]
        return final

    @property
    def tallies(self) -> Records:
        """[size, 2] What befell each ship in the slot's last step: a field for each `Tally`."""
        counts, ended = self._device.get(self._battles["ships"]["tally"].copy()), self._ended
        counts[ended] = self._device.get(self._slots["tallies_at_end"])[ended]
        counts -= self._device.get(self._slots["tallies_before"])
        return counts.astype(np.int64).view(TALLIES)[..., 0]

    @property
    def entrusted_orders(self) -> NDArray[np.int32]:
        """[size, 2, actions] How often each order has been given by an entrusted captain."""
        counts = self._piloted_orders if len(self._piloted_orders) else self._no_orders(self._size)
        return self._device.get(counts.copy())

    @property
    def records(self) -> Records:
        """[size] The referee's record of each battle, read-only. From a GPU it is a copy."""
        return read_only(self._device.get(self._battles))

    @property
    def _ended(self) -> Flags:
        ended: Flags = self._read("ending") != Ending.NONE.value
        return ended

    def _read(self, field: str) -> NDArray[Any]:
        return self._device.get(self._slots[field].copy())

    def _write(self, field: str, where: Any, values: ArrayLike) -> None:
        self._slots[field][where] = self._device.put(np.asarray(values))

    def _set_openings(self, records: Records, bounds: NDArray[np.float64]) -> None:
        self._openings, self._bounds = records, bounds
        self._openings_there = self._device.put(words(records)), self._device.put(bounds)

    def _there(self, chosen: NDArray[np.int64]) -> Any:
        """The slots, in the device's memory."""
        return self._all_there if chosen is self._all else self._device.put(chosen)

    def _among(self, slots: ArrayLike | None) -> NDArray[np.int64]:
        if slots is None:
            return self._all
        return inputs.check_slots(self._device.get(slots), self._size)

    def _choose(self, slots: ArrayLike | None) -> NDArray[np.int64]:
        if not self._begun:
            raise SkyenvError("call reset() before anything else")
        return self._among(slots)

    def _choose_sides(
        self, sides: ArrayLike, slots: ArrayLike | None
    ) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        chosen = self._choose(slots)
        return chosen, self._seats(sides, chosen)

    def _seats(self, sides: ArrayLike, chosen: NDArray[np.int64]) -> NDArray[np.int64]:
        return inputs.check_sides(self._device.get(sides), len(chosen))

    def _seeds_for(self, seed: Any, chosen: NDArray[np.int64]) -> Seeds:
        if np.ndim(seed) == 0:
            return spread_seed(inputs.check_seed(seed), self._size)[chosen]
        if len(seed) != len(chosen):
            raise SkyenvError(f"{len(chosen)} slots need {len(chosen)} seeds, not {len(seed)}")
        if isinstance(seed, np.ndarray) and seed.dtype == np.uint64 and seed.ndim == 1:
            return seed
        return np.array([inputs.check_seed(each) for each in seed], np.uint64)

    def _begin(self, seed: Seeding, chosen: NDArray[np.int64], shown: Shown) -> None:
        if not self._begun and len(chosen) < self._size:
            raise SkyenvError("the first reset() must be of all slots")
        if seed is not None:
            self._write("next_seed", chosen, self._seeds_for(seed, chosen))
        self._restart(self._there(chosen), self._all_there[: len(chosen)], None, shown)
        self._begun = True

    def _step(
        self, chosen: NDArray[np.int64], actions: ArrayLike, shown: Shown
    ) -> tuple[Rewards, Flags]:
        device, rows, there = self._device, len(chosen), self._there(chosen)
        orders = inputs.check_actions(actions, (rows, 2), arrays=device.arrays)
        self._check_orders(there, orders)
        rewards, done = device.arrays.empty((rows, 2), np.float32), device.arrays.empty(rows, bool)
        device.run(
            self._stepping, rows, self._battles, self._slots, self._table, there, orders,
            self._piloted_orders, rewards, done, *shown,
            least=_PILOTED_ROWS if len(self._piloted_orders) else None,
        )  # fmt: skip
        if self._autoreset and len(ended := done.nonzero()[0]):
            finals = device.arrays.empty((len(ended), 2, FEATURE_COUNT), np.float32)
            self._restart(there, ended, finals, shown)
            self._keep_finals(there, there[ended], finals)
        return rewards, done

    def _keep_finals(self, stepped: Any, ended: Any, finals: Observations) -> None:
        """Few slots end in a step, so a row for every slot would be mostly waste."""
        if len(stepped) < self._size:
            arrays, (slots, seen) = self._device.arrays, self._finals
            standing = ~arrays.isin(slots, stepped)
            ended = arrays.concatenate([slots[standing], ended])
            finals = arrays.concatenate([seen[standing], finals])
        self._finals = ended, finals

    def _observe_both(self, chosen: NDArray[np.int64]) -> Observations:
        seen = self._room_to_show(len(chosen))[0]
        self._device.run(many.look, len(chosen), self._battles, self._there(chosen), seen)
        return seen

    def _asked(self, chosen: NDArray[np.int64], sides: NDArray[np.int64]) -> Flags:
        device, there = self._device, self._there(chosen)
        asked = device.arrays.empty(len(chosen), bool)
        device.run(many.find_asked, len(chosen), self._battles, self._slots, there, sides, asked)
        return device.get(asked)

    def _check_orders(self, there: Any, orders: Actions) -> None:
        device, faults = self._device, self._device.arrays.empty(orders.shape, bool)
        kept = self._battles, self._slots, there
        device.run(many.find_faults, len(orders), *kept, orders, bool(self.strict), faults)
        if not device.arrays.count_nonzero(faults):
            return
        row, side = divmod(int(faults.argmax()), 2)
        slot = int(there[row])
        mask = device.get(self.observe(side, slots=[slot])[1][0])
        raise inputs.refusal(int(orders[row, side]), side, mask, f"slot {slot}: ")

    def _restart(self, there: Any, rows: Any, finals: Observations | None, shown: Shown) -> None:
        self._device.run(
            many.restart, len(rows), rows, self._battles, self._words,
            *self._openings_there, self._slots, self._table, there,
            self._unseen[0] if finals is None else finals, *shown,
        )  # fmt: skip

    def _room_to_show(self, rows: int) -> Shown:
        empty = self._device.arrays.empty
        return empty((rows, 2, FEATURE_COUNT), np.float32), empty((rows, 2, ACTION_COUNT), np.int8)

    def _no_orders(self, rows: int) -> Any:
        return self._device.arrays.zeros((rows, 2, ACTION_COUNT), np.int32)

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_words": None}  # a view of the battles

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__ = state
        if self.device == CPU.name:
            self._battles = canonical(self._battles, BattleState)
            self._slots = canonical(self._slots, many.Slot)
            self._table = canonical(self._table, Table)
        self._words = self._device.words(self._battles)
