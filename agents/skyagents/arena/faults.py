"""Catches a captain that raises or gives an illegal order, and keeps the battle that shows it."""

import traceback
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from skyagents.arena.entrants import Entrant
from skyagents.arena.games import Integers
from skyenv import Battle, BattleBatch, Captain, Deck, Request, Scenario, SkyenvError, inputs
from skyenv.captain import Actions
from skyenv.engine import sampling
from skyenv.engine.seeds import Seeds
from skyenv.playout import play_out
from skyenv.saves import SavedBattle


@dataclass
class CaptainFaultError(SkyenvError):
    """A captain raised, or gave an illegal order. Nothing is scored."""

    captain: str
    opponent: str
    cause: str
    trace: str
    """The traceback, if it raised."""
    saved: SavedBattle
    """The battle up to the fault. `Battle.replay(saved).ask(captain, side)` asks again."""
    side: int
    isolated: bool
    """False if the fault did not come again in any one battle; this one was among those asked."""

    def __str__(self) -> str:
        doubt = "" if self.isolated else " It did not fail again when asked about one battle alone."
        return (
            f"{self.captain} is not scored: as side {self.side} of {self.saved.scenario.name}, "
            f"against {self.opponent} with seed {self.saved.seed}, "
            f"after {len(self.saved.orders)} orders, {self.cause}.{doubt}"
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), tuple(vars(self).values())


class SlipError(Exception):
    """A fault as first seen: in one of the battles at `slots`."""

    def __init__(self, who: int, slots: Integers, cause: str, trace: str = "") -> None:
        self.who, self.slots, self.cause, self.trace = who, slots, cause, trace
        self.steps: list[tuple[Integers, Actions]] = []


def what_it_raised(error: BaseException) -> tuple[str, str]:
    """In a line, and as a traceback."""
    cause = f"it raised {type(error).__name__}: {error}".rstrip(".: ")
    return cause, "".join(traceback.format_exception(error))


@dataclass(frozen=True)
class _Watched:
    captain: Captain
    who: int

    def decide(self, request: Request) -> Actions:
        # The captain may write on its own.
        masks, slots, sides = request.masks.copy(), request.slots.copy(), request.sides.copy()
        try:
            actions = inputs.check_actions(self.captain.decide(request), (len(masks),))
        except (Exception, SystemExit) as error:
            raise SlipError(self.who, slots, *what_it_raised(error)) from None
        if (row := sampling.first_illegal(masks, actions)) != sampling.NONE:
            refusal = inputs.refusal(actions[row], sides[row], masks[row])
            raise SlipError(self.who, slots[row : row + 1], f"it gave an illegal order: {refusal}")
        return actions


@dataclass(frozen=True)
class Heat:
    """Battles that are fought together. `seats` are the first entrant's."""

    entrants: tuple[Entrant, Entrant]
    scenario: Scenario | Deck
    seeds: Seeds
    seats: Integers

    def fight(self, on_progress: Callable[[int], object]) -> tuple[np.ndarray, Integers]:
        """The first entrant's reward in each battle, and the side that won it."""
        try:
            return self._fight(on_progress)
        except SlipError as error:
            slip = error
        raise self._fault(slip)  # out here, or each later traceback would quote this one

    def _fight(
        self, on_progress: Callable[[int], object], most_steps: int | None = None
    ) -> tuple[np.ndarray, Integers]:
        batch = BattleBatch(self.scenario, len(self.seeds), autoreset=False)
        batch.reset(self.seeds)
        first, second = (_Watched(self.entrants[who].muster(self.scenario), who) for who in (0, 1))
        rewards, steps = np.zeros(batch.size, np.float32), []
        try:
            for slots, actions, paid, done in islice(
                play_out(batch, (first, second), self.seats), most_steps
            ):
                steps.append((slots, actions))
                rewards[slots] = paid[np.arange(len(slots)), self.seats[slots]]
                on_progress(int(done.sum()))
        except SlipError as slip:
            slip.steps = steps
            raise
        return rewards, batch.winners

    def _slip_within(self, steps: int) -> SlipError | None:
        try:
            self._fight(lambda ended: None, steps)
        except SlipError as slip:
            return slip
        return None

    def _fault(self, slip: SlipError) -> CaptainFaultError:
        """A raise does not say which battle caused it, so halves are refought until one does."""
        if len(slip.slots) > 1:
            for half in np.array_split(slip.slots, 2):
                fewer = Heat(self.entrants, self.scenario, self.seeds[half], self.seats[half])
                if again := fewer._slip_within(len(slip.steps) + 1):
                    return fewer._fault(again)
        slot = slip.slots[0]
        battle = Battle(self.scenario, int(self.seeds[slot]))
        for slots, actions in slip.steps:
            battle.order_both(*actions[slots == slot][0])
        return CaptainFaultError(
            self.entrants[slip.who].name, self.entrants[1 - slip.who].name,
            slip.cause, slip.trace, battle.saved(),
            int(self.seats[slot]) ^ slip.who, isolated=len(slip.slots) == 1,
        )  # fmt: skip
