"""A battle between a player and a captain."""

import asyncio
import secrets
import time
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace

from numpy.typing import ArrayLike

from skyagents.server import limits
from skyagents.server.refusals import refusal
from skyenv import Action, Battle, Captain, MemorylessCaptain, Request


@dataclass(frozen=True)
class Standing:
    """How far a battle has got. It never changes, so any thread may read it."""

    battle: Battle
    orders: tuple[Action, ...] = ()
    """The player's."""
    told: tuple[int, ...] = ()
    """How many events the player had seen before each of them."""

    @property
    def turn(self) -> int:
        return len(self.orders)


@dataclass
class Encounter:
    standing: Standing
    scenario: str
    side: int
    opponent: str
    captain: Captain
    is_inline: bool
    slot: int = 0
    id: str = field(default_factory=lambda: secrets.token_urlsafe(16))
    touched: float = field(default_factory=time.monotonic)
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    _thought: float = 0

    def is_new(self, turn: int, order: Action) -> bool:
        """False for an order that has been applied. One that cannot be is refused."""
        now = self.standing
        if turn < now.turn and now.orders[turn] is order:
            return False
        if turn < now.turn:
            given = f"turn {turn} has had its order, {now.orders[turn].name}"
            raise refusal(409, "body.turn", f"{given}; this is turn {now.turn}")
        if now.battle.over:
            raise refusal(409, "body.turn", "the battle is over")
        if turn > now.turn:
            raise refusal(409, "body.turn", f"this is turn {now.turn}, not {turn}")
        if order not in (legal := now.battle.legal_orders(self.side)):
            names = ", ".join(each.name for each in legal)
            raise refusal(422, "body.order", f"{order.name} is not legal now; choose from {names}")
        return True

    async def play(self, order: Action | None, chartroom: Executor) -> None:
        """Give any order, and play on to the player's next question; all or nothing.

        The captain picks only once the player has sealed, so none of its orders is ever waiting.
        """
        now, enemy = self.standing, 1 - self.side
        after = replace(now, battle=now.battle.copy())
        battle, self._thought = after.battle, 0
        if order is not None:
            told = len(battle.events(self.side))
            after = Standing(battle, (*now.orders, order), (*now.told, told))
            battle.order(self.side, order)
        while battle.asked == (enemy,):
            if self.is_inline and self._thought > limits.THINKING_SECONDS:
                fault = f"{self.opponent} needs over {limits.THINKING_SECONDS} seconds for this"
                raise refusal(422, "body.opponent", f"{fault}; use another, or a smaller scenario")
            if isinstance(self.captain, MemorylessCaptain):
                answer = battle.ask(self, enemy)
            else:
                answer = await asyncio.wrap_future(chartroom.submit(battle.ask, self, enemy))
            battle.order(enemy, answer)
        battle.events()  # decoded now, so that readers change nothing
        self.standing = after

    def decide(self, request: Request) -> ArrayLike:
        """The captain's order, asked for in this battle's slot, which keeps its memory apart."""
        began = time.perf_counter()
        orders = self.captain.decide(replace(request, slots=request.slots + self.slot))
        self._thought += time.perf_counter() - began
        return orders
