"""The Captain protocol, and the captains that need no tactics."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, Self, SupportsIndex, cast, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from skyenv.devices import CPU, Device, device_of
from skyenv.engine import many, sampling
from skyenv.engine.features import FEATURE_COUNT
from skyenv.engine.records import Records
from skyenv.engine.rows import RowKernel
from skyenv.engine.view import views
from skyenv.errors import SkyenvError
from skyenv.inputs import check_action, check_actions, for_kernels, refusal
from skyenv.terms import ACTION_COUNT

Observations = NDArray[np.float32]
Masks = NDArray[np.int8]
Actions = NDArray[np.int64]


@dataclass(slots=True)
class Request:
    """A row for each decision asked of a captain. No row is a `WAIT`."""

    observations: Observations
    """[rows, features]"""
    masks: Masks
    """[rows, actions]"""
    slots: NDArray[np.int64]
    """Each battle's place, which it keeps until it ends. Key any memory by slot and side."""
    sides: NDArray[np.int64]
    first: NDArray[np.bool_]
    """Whether this is the side's first decision of the battle: the time to clear its memory."""
    luck: NDArray[np.float64]
    """A number in [0, 1) from the side's own stream, so that batching changes no result."""
    views: Callable[[], Records]
    """Gives each battle's record, less what is hidden from that side."""

    def __len__(self) -> int:
        return len(self.slots)

    def select(self, rows: NDArray[np.int64]) -> Self:
        """The same request for some of its rows."""
        return type(self)(
            self.observations[rows],
            self.masks[rows],
            self.slots[rows],
            self.sides[rows],
            self.first[rows],
            self.luck[rows],
            lambda: self.views()[rows],
        )


@runtime_checkable
class Captain(Protocol):
    """Whatever gives orders: a network, a doctrine, a search, a person."""

    def decide(self, request: Request) -> ArrayLike:
        """A legal action for each row."""


class Autopilot(NamedTuple):
    """A captain's rule as kernels have it, so that it needs no requests."""

    kernels: many.Autopilots
    pilot: int


def autopilot_of(captain: Captain) -> Autopilot | None:
    return cast(Autopilot | None, _declared(captain, "autopilot"))


def is_thread_safe(captain: Captain) -> bool:
    """Whether it says that several threads may ask it at once, each about a batch of its own."""
    return bool(_declared(captain, "thread_safe"))


def _declared(captain: Captain, trait: str) -> Any:
    """A subclass does not inherit these, since it may decide in another way."""
    plain = trait in vars(type(captain)) and "decide" not in getattr(captain, "__dict__", ())
    return getattr(captain, trait) if plain else None


class MemorylessCaptain(ABC):
    """A captain whose orders depend on the observation alone, and who can give their odds."""

    @abstractmethod
    def probabilities(self, observations: Observations, masks: Masks) -> NDArray[np.float32]:
        """[rows, actions]: each row sums to 1, and is 0 where it is masked."""

    def decide(self, request: Request) -> Actions:
        return sample(self.probabilities(request.observations, request.masks), request.luck)


class RandomCaptain(MemorylessCaptain):
    """Gives each legal order the same chance."""

    autopilot = Autopilot(many.UNSCRIPTED, many.AT_RANDOM)
    thread_safe = True

    def probabilities(self, observations: Observations, masks: Masks) -> NDArray[np.float32]:
        return np.asarray(masks / masks.sum(axis=-1, keepdims=True), np.float32)

    def decide(self, request: Request) -> Actions:
        return random_orders(request.masks, request.luck)


@dataclass(frozen=True)
class FunctionCaptain:
    """Makes a captain of `function(observation, mask) -> action`."""

    function: Callable[[Observations, Masks], SupportsIndex]

    def decide(self, request: Request) -> list[int]:
        rows = zip(request.observations, request.masks, strict=True)
        return [check_action(self.function(observation, mask)) for observation, mask in rows]


def check_captain(captain: object) -> Captain:
    # isinstance on a protocol would cost as much as a random captain's whole decision.
    if not callable(getattr(captain, "decide", None)) or isinstance(captain, type):
        raise SkyenvError(
            f"{captain!r:.80} is not a captain, which has a decide(request) method; "
            "skyagents.load gives one by name, and skyenv.FunctionCaptain wraps a function"
        )
    return cast(Captain, captain)


def orders_by(
    captain: Captain,
    battles: Records,
    slots: NDArray[np.int64],
    sides: NDArray[np.int64],
    device: Device = CPU,
) -> Actions:
    """The captain's order for one side of each of these battles, which must all be asked."""
    if not (autopilot := autopilot_of(captain)):
        return consult(captain, request(battles, slots, sides, device))
    orders = device.arrays.empty(len(slots), np.int64)
    device.run(autopilot.kernels.order, len(slots), battles, slots, sides, autopilot.pilot, orders)
    return device.get(orders)


def request(
    battles: Records, slots: NDArray[np.int64], sides: NDArray[np.int64], device: Device = CPU
) -> Request:
    """The request for one side of each of these battles. The indices must have been checked."""
    observations, masks, first, luck = map(device.get, prompt(battles, slots, sides, device))
    return Request(
        observations, masks, slots.copy(), sides.copy(), first, luck,
        lambda: views(device.copies(battles, slots), sides),
    )  # fmt: skip


def prompt(
    battles: Records, slots: NDArray[np.int64], sides: NDArray[np.int64], device: Device
) -> tuple[Observations, Masks, NDArray[np.bool_], NDArray[np.float64]]:
    """A request's observations, masks, `first` and `luck`, in the device's memory."""
    rows, empty = len(slots), device.arrays.empty
    shown = empty((rows, FEATURE_COUNT), np.float32), empty((rows, ACTION_COUNT), np.int8)
    filled = *shown, empty(rows, np.bool_), empty(rows)
    device.run(many.prompt, rows, battles, slots, sides, *filled)
    return filled


def consult(captain: Captain, request: Request) -> Actions:
    """The captain's orders. An illegal one is an error, never a silent loss."""
    masks = request.masks.copy()  # the captain may write on its own
    who = f"{type(captain).__name__}: "
    actions = check_actions(check_captain(captain).decide(request), (len(masks),), who)
    if (row := sampling.first_illegal(masks, actions)) != sampling.NONE:
        raise refusal(actions[row], request.sides[row], masks[row], who)
    return actions


def consult_each(
    captains: Sequence[Captain], of_row: NDArray[np.int64], request: Request
) -> Actions:
    """`consult`, where each row has one of several captains."""
    actions = np.empty(len(request), np.int64)
    for number in np.unique(of_row):
        rows = (of_row == number).nonzero()[0]
        part = request if len(rows) == len(request) else request.select(rows)
        actions[rows] = consult(captains[number], part)
    return actions


def sample(probabilities: ArrayLike, luck: ArrayLike) -> Actions:
    """Draw an action from each row of probabilities, using that row's number in [0, 1)."""
    weights = for_kernels(probabilities, np.float32)
    if not weights.min(initial=0) >= 0:  # written so that NaN fails too
        raise SkyenvError("probabilities must be numbers, and none below 0")
    return _draw(sampling.by_weight, weights, luck, CPU)


def random_orders(masks: ArrayLike, luck: ArrayLike) -> Actions:
    """Draw a legal action from each mask, of any leading shape, using its number in [0, 1).

    Masks on a GPU give actions there.
    """
    device = device_of(masks)
    return _draw(sampling.evenly, for_kernels(masks, np.int8, device.arrays), luck, device)


def _draw(kernel: RowKernel, rows: NDArray[np.generic], luck: ArrayLike, device: Device) -> Actions:
    numbers = for_kernels(luck, np.float64, device.arrays)
    if rows.shape != (*numbers.shape, ACTION_COUNT):
        raise SkyenvError(f"expected shape {(*numbers.shape, ACTION_COUNT)}, not {rows.shape}")
    actions: Actions = device.arrays.empty(numbers.size, np.int64)
    device.run(kernel, len(actions), rows.reshape(-1, ACTION_COUNT), numbers.reshape(-1), actions)
    if len(actions) and actions[row := actions.argmin()] == sampling.NONE:  # quicker than min()
        if 0 <= numbers.reshape(-1)[row] < 1:
            raise SkyenvError("a row of probabilities is all zeros")
        raise SkyenvError("luck must be from 0 to under 1")
    return actions.reshape(numbers.shape)
