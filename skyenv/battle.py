"""One battle, an order at a time."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Self, SupportsIndex, cast

import numpy as np
from numpy.typing import NDArray

from skyenv import inputs, saves
from skyenv.captain import Captain, Masks, Observations, orders_by
from skyenv.engine import orders, single
from skyenv.engine.features import FEATURE_COUNT
from skyenv.engine.opening import variant_for
from skyenv.engine.records import Records, blank, canonical, read_only, words
from skyenv.engine.single import NO_ORDER
from skyenv.engine.state import NOBODY, BattleState
from skyenv.engine.table import Table
from skyenv.engine.view import views
from skyenv.errors import OutOfDiceError, SheetError, SkyenvError
from skyenv.events import Event, EventLog
from skyenv.render.drawing import draw
from skyenv.render.scene import Scene, scene_of
from skyenv.render.status import status
from skyenv.render.words import question, tell
from skyenv.sheets.loading import ScenarioLike, load_scenario
from skyenv.sheets.scenario import Scenario
from skyenv.sheets.shipyard import Ship
from skyenv.tape import Tape, checked_totals
from skyenv.terms import ACTION_COUNT, Action, Ending, Stage, Tally

_ASKED: dict[int, tuple[int, ...]] = {1: (0,), 2: (1,), 3: (0, 1)}
_ASKED |= {single.OVER: (), single.UNRESOLVED: ()}
_ONE = np.array([0], np.int64), np.array([1], np.int64)
_REAL, _FLAG = np.dtype(np.float32), np.dtype(np.int8)  # NumPy would look them up at each call


class Battle:
    """A battle between side 0 and side 1, resolved whenever both have sealed their orders.

    Args:
        scenario: A built-in name, a path or a `Scenario`. `battle.scenario` is what was drawn
            from any choices.
        seed: Fixes that draw, the dice, and the random numbers that captains are given.
        dice: Totals to use, one for each roll, instead of seeded dice. When they run out,
            `OutOfDiceError` names the roll that is needed and the battle stays as it was.
        wait: When `dice` run out, take the order and wait for `add_dice` instead of raising.
        events: Whether to keep the events.
    """

    scenario: Scenario

    def __init__(
        self,
        scenario: ScenarioLike = "raid",
        seed: int | None = None,
        *,
        dice: Iterable[int] | None = None,
        wait: bool = False,
        events: bool = True,
    ) -> None:
        self.source = load_scenario(scenario)
        self._opening: Records | None = None
        self._battles = blank(BattleState)
        self._waits = bool(wait)
        self._tables = blank(Table)
        self._tables["logging"] = bool(events)
        self._begin(seed, None if dice is None else Tape(checked_totals(dice)))

    def restart(self, seed: int | None = None) -> None:
        """Begin another battle of the same scenario, with seeded dice."""
        self._begin(seed, None)

    def _begin(self, seed: int | None, tape: Tape | None) -> None:
        self.seed = inputs.check_seed(seed)
        if self._opening is None or self.scenario is not self.source:
            self.scenario, self._opening = variant_for(self.source, self.seed)
        self._tape = tape
        self._history: list[tuple[int, int]] = []
        self._log = EventLog(self.scenario, self.seed if tape is None else None)
        self._status = single.UNRESOLVED
        words(self._battles)[:] = words(self._opening)
        single.begin(self._battles, self._tables, np.uint64(self.seed), tape is not None)
        self._play(NO_ORDER, NO_ORDER)

    # Giving orders

    @property
    def asked(self) -> tuple[int, ...]:
        """The sides that have a decision to make; none when it is over, or waits for dice."""
        return _ASKED[self._status]

    def stage(self, side: int) -> Stage:
        """The kind of question that a side is being asked."""
        return Stage(self.record.ships[inputs.check_side(side)].orders.stage)

    def legal_orders(self, side: int) -> list[Action]:
        """The orders open to a side: `WAIT` alone when it has nothing to decide."""
        return [_ACTIONS[action] for action in self.observe(side)[1].nonzero()[0].tolist()]

    def passive_order(self, side: int) -> Action:
        """The order that changes least: what the environments put in place of a masked one."""
        battle = self.record
        return Action(orders.passive_order(battle, battle.ships[inputs.check_side(side)]))

    def order(self, side: int, action: SupportsIndex, *, strict: bool = True) -> bool:
        """Give one order, and resolve all that follows from it.

        An order that is not legal raises `IllegalOrderError` or, without `strict`, is replaced by
        the passive one. Returns whether it was replaced.
        """
        side, number = inputs.check_side(side), inputs.check_action(action)
        if self._play(NO_ORDER, number) if side else self._play(number, NO_ORDER):
            return False
        if strict:
            raise self._refusal(side, number)
        self.order(side, self.passive_order(side))
        return True

    def order_both(
        self, first: SupportsIndex, second: SupportsIndex, *, strict: bool = True
    ) -> tuple[bool, bool]:
        """`order` for both sides at once, each judged by its mask as it stands now."""
        first, second = inputs.check_action(first), inputs.check_action(second)
        if self._play(first, second):
            return False, False
        actions = [first, second]
        masked = [not self.observe(side)[1][action] for side, action in enumerate(actions)]
        for side in np.flatnonzero(masked).tolist():
            if strict:
                raise self._refusal(side, actions[side])
            actions[side] = int(self.passive_order(side))
        self._play(*actions)
        return masked[0], masked[1]

    def ask(self, captain: Captain, side: int) -> Action:
        """The order that a captain would give for a side. It is not asked when it must wait."""
        side = inputs.check_side(side)
        if side not in self.asked:
            return Action.WAIT
        return _ACTIONS[orders_by(captain, self._battles, _ONE[0], _ONE[side]).item()]

    def add_dice(self, totals: Iterable[int]) -> None:
        """Add to the tape of a battle that was begun with `dice`."""
        if self._tape is None:
            raise SkyenvError("this battle has seeded dice; begin one with dice=[...]")
        tape = replace(self._tape, totals=self._tape.totals + checked_totals(totals))
        if tape.wanted is None:
            self._tape = tape
        else:
            self._status = self._play_on_tape(tape, NO_ORDER, NO_ORDER)

    @property
    def wanted(self) -> Event | None:
        """The roll that a battle with `wait` is waiting for: its dice, faces and target."""
        return None if self._tape is None else self._tape.wanted

    def drop_dice(self) -> None:
        """Take the unused totals off the tape, so that a mistyped one can be given again."""
        if self._tape is not None and self._tape.wanted is None:
            self._tape = replace(self._tape, totals=self._tape.totals[: self._tape.used])

    @property
    def dice_left(self) -> list[int]:
        """The totals on the tape that have not been used."""
        tape = self._tape
        return [] if tape is None or tape.wanted else list(tape.totals[tape.used :])

    # What one side sees

    def observe(self, side: int) -> tuple[Observations, Masks]:
        """A side's observation and its mask."""
        observation, mask = np.empty(FEATURE_COUNT, _REAL), np.empty(ACTION_COUNT, _FLAG)
        single.look(self._battles, inputs.check_side(side), observation, mask)
        return observation, mask

    def observe_both(self) -> tuple[Observations, Masks]:
        """`observe`, with a row for each side."""
        shown = np.empty((2, FEATURE_COUNT), _REAL), np.empty((2, ACTION_COUNT), _FLAG)
        single.look_at_both(self._battles, *shown)
        return shown

    def view(self, side: int) -> BattleState:
        """A copy of `record` without the dice, or the enemy's orders and concealed weapons."""
        return cast(BattleState, views(self._battles, np.full(1, inputs.check_side(side)))[0])

    def events(self, side: int | None = None) -> list[Event]:
        """All that has happened, for the referee or as one side saw it."""
        if not self._tables["logging"][0]:
            raise SkyenvError("this battle keeps no events; begin one with events=True")
        self._log.drain(self._tables[0])
        viewer = None if side is None else inputs.check_side(side)
        return self._log.seen_by(viewer, [] if self._tape is None else self._tape.so_far)

    def scene(self, side: int | None = None) -> Scene:
        """Both ships as they stand, for the referee or as one side sees them."""
        return scene_of(self.record, self.ships, None if side is None else inputs.check_side(side))

    def status(self, side: int | None = None) -> str:
        """The scene in words."""
        return "\n".join(status(self.scene(side)))

    def draw(self, side: int | None = None) -> str:
        """The scene and the latest events, as SVG."""
        return draw(self.scene(side), self.events(side) if self._tables["logging"][0] else [])

    def _repr_svg_(self) -> str:
        return self.draw()

    def tell(self, side: int | None = None) -> str:
        """The battle so far in words, with its dice, and then the status."""
        return "\n".join([*tell(self.events(side), self.names), "", self.status(side)])

    # What the referee sees

    @property
    def record(self) -> BattleState:
        """The whole state, hidden parts included. It is read-only, and follows the battle."""
        return cast(BattleState, read_only(self._battles)[0])

    def state(self) -> NDArray[np.float32]:
        """Both sides' observations, end to end."""
        return self.observe_both()[0].reshape(-1)

    @property
    def ships(self) -> tuple[Ship, Ship]:
        """The two ships as they were built."""
        return self._log.ships

    @property
    def names(self) -> tuple[str, str]:
        return self.ships[0].name, self.ships[1].name

    @property
    def history(self) -> list[tuple[int, Action]]:
        """Each side and order given so far."""
        return [(side, _ACTIONS[action]) for side, action in self._history]

    @property
    def round(self) -> int:
        return int(self._battles["round_number"][0])

    @property
    def over(self) -> bool:
        return self._status == single.OVER

    @property
    def ending(self) -> Ending:
        return Ending(self._battles["ending"][0])

    @property
    def winner(self) -> int | None:
        """The side that won; None for a draw, or while the battle goes on."""
        winner = int(self._battles["winner"][0])
        return None if winner == NOBODY else winner

    @property
    def rewards(self) -> tuple[float, float]:
        """Each side's reward: 0 until the end, and then zero-sum."""
        return single.rewards(self._battles)

    def tallies(self, side: int) -> dict[str, int]:
        """A ship's losses and deeds so far, by the names of `Tally`."""
        counts = self.record.ships[inputs.check_side(side)].tally
        return {tally.name.lower(): int(counts[tally]) for tally in Tally}

    # Copies and saves

    def copy(self) -> Self:
        """An independent battle with the same future dice and sealed orders: the referee's."""
        twin = object.__new__(type(self))
        twin.__dict__ = self.__dict__ | {
            "_battles": self._battles.copy(),
            "_tables": self._tables.copy(),
            "_history": self._history.copy(),
            "_log": self._log.copy(),
        }
        return twin

    __copy__ = copy

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__ = state
        self._battles = canonical(self._battles, BattleState)
        self._tables = canonical(self._tables, Table)

    def to_json(self) -> str:
        """The referee's save: the scenario, the seed or dice, and every order given."""
        return self.saved().model_dump_json()

    def saved(self) -> saves.SavedBattle:
        """What `to_json` writes."""
        return saves.SavedBattle(
            kind="skyenv battle",
            format=saves.FORMAT,
            scenario=self.scenario,
            seed=self.seed,
            dice=None if self._tape is None else self._tape.totals,
            wait=self._waits,
            orders=tuple(self.history),
        )

    @classmethod
    def from_json(cls, text: str, source: object = "saved battle") -> Self:
        """The battle that `to_json` saved. `source` names it in errors."""
        return cls.replay(saves.read_saved(text, source), source)

    @classmethod
    def replay(cls, saved: saves.SavedBattle, source: object = "saved battle") -> Self:
        """The battle that `saved` gave."""
        try:
            battle = cls(saved.scenario, saved.seed, dice=saved.dice, wait=saved.wait)
            for side, action in saved.orders:
                battle.order(side, action)
        except SkyenvError as error:
            raise SheetError(f"{source}: its orders do not replay: {error}") from None
        return battle

    # Driving the engine

    def _refusal(self, side: int, action: int) -> SkyenvError:
        where = "the battle is over: " if self.over else "a roll is wanted: " if self.wanted else ""
        return inputs.masked(action, side, self.observe(side)[1], where)

    def _play(self, first: int, second: int) -> bool:
        """Give each side's order, or `NO_ORDER`. False if one is refused, and so neither given."""
        asked = self._status
        if self._tape is None:
            status = single.play(self._battles, self._tables, first, second)
            while status == single.UNRESOLVED:
                self._log.drain(self._tables[0])
                status = single.play(self._battles, self._tables, NO_ORDER, NO_ORDER)
        else:
            status = self._play_on_tape(replace(self._tape), first, second)
        if status == single.REFUSED:
            return False
        self._status = status
        if asked & 1 and first != NO_ORDER:
            self._history.append((0, first))
        if asked & 2 and second != NO_ORDER:
            self._history.append((1, second))
        return True

    def _play_on_tape(self, tape: Tape, first: int, second: int) -> int:
        """Play on copies, and keep them only if the tape serves."""
        battles, log = self._battles.copy(), self._log.copy()
        if (first, second) != single.NO_ORDERS:
            status = single.play(battles, self._tables, first, second)
            if status == single.REFUSED:
                return status
        status = tape.resolve(battles, self._tables, log)
        if (roll := tape.wanted) is not None:
            needed, at = question(roll, self.names).strip(), tape.wanted_at
            if at < len(tape.totals):
                total = tape.totals[at]
                raise SkyenvError(f"dice[{at}] is {total}, which cannot be rolled for: {needed}")
            if not self._waits:
                message = f"the dice have run out. Next: {needed}"
                raise OutOfDiceError(message, roll.dice, roll.faces)
        words(self._battles)[:] = words(battles)
        self._log, self._tape = log, tape
        return status


_ACTIONS = tuple(Action)
