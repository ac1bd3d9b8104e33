"""One battle at the terminal, in which people may give orders, throw dice and take steps back."""

import sys
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout, suppress

from skyagents.captains.human import HumanCaptain, InputEnded, read_line
from skyagents.table.advice import asked_about
from skyagents.table.rolls import Roller
from skyenv import Battle, Captain, Stage
from skyenv.render.words import question, tell

HELP = "At any prompt: `undo`, `status`, or `quit` to save and stop."


class Adjourned(Exception):  # noqa: N818
    """The players have asked to stop for now."""


class _TakeBack(Exception):  # noqa: N818
    pass


class Sitting:
    """`say` tells the battle, and `keep` is called with it before each wait for a person."""

    def __init__(
        self,
        battle: Battle,
        captains: Sequence[Captain],
        say: Callable[[str], None],
        keep: Callable[[Battle], object],
    ) -> None:
        self.battle = battle
        self._humans = humans_among(captains)
        self._captains = [
            HumanCaptain(self._read) if side in self._humans else captain
            for side, captain in enumerate(captains)
        ]
        # Between two people there is one screen, and so no secrets but the sealed orders.
        self._viewer = self._humans[0] if len(self._humans) == 1 else None
        self._roller = Roller(self._read)
        self._say, self._keep = say, keep
        self._told = 0
        self._briefed: tuple[int, int] | None = None

    def play(self) -> None:
        """Play to the end."""
        while True:
            try:
                while not self.battle.over:
                    self._take_next()
                self._catch_up()
                return self._confirm_the_end()
            except _TakeBack:
                self._take_back()

    def _confirm_the_end(self) -> None:
        """The entry that ended the battle may have been a slip."""
        if self._humans or self.battle.saved().dice:
            _notice("The battle is over. Press Enter, or `undo`.")
            with suppress(InputEnded, Adjourned):
                self._read()

    def _take_next(self) -> None:
        battle = self.battle
        if roll := battle.wanted:
            self._catch_up()
            battle.add_dice([self._roller.total(roll, question(roll, battle.names).strip())])
            return
        side = battle.asked[0]
        self._roller.throws_all = False
        if side in self._humans:
            self._catch_up()
            if self._briefed != (side, self._told):
                self._briefed = side, self._told
                _notice(f"\n{battle.status(side)}\nYou command {battle.names[side]}.")
            if battle.stage(side) is Stage.TARGETS:
                _notice(f"Your {asked_about(battle, side)}:")
        with redirect_stdout(sys.stderr):  # a user's own captain may print
            battle.order(side, battle.ask(self._captains[side], side))

    def _catch_up(self) -> None:
        events = self.battle.events(self._viewer)
        if lines := list(tell(events, self.battle.names, self._told)):
            self._say("\n".join(lines))
        self._told = len(events)

    def _read(self) -> str:
        self._keep(self.battle)
        while (command := (typed := read_line()).strip().lower()) in ("status", "help", "?"):
            _notice(self.battle.status(self._viewer) if command == "status" else HELP)
        if command == "undo":
            raise _TakeBack
        if command in ("quit", "exit", "save"):
            raise Adjourned
        return typed

    def _take_back(self) -> None:
        if (earlier := before_last_entry(self.battle, self._humans)) is None:
            _notice("There is nothing to take back.")
            return
        if earlier.wanted:
            thrown, kept = (each.saved().dice or () for each in (self.battle, earlier))
            entry = f"the roll of {thrown[len(kept)]}"
        else:
            entry = f"the order {self.battle.history[len(earlier.history)][1].name.lower()}"
        self.battle, self._briefed = earlier, None
        self._told = len(earlier.events(self._viewer))
        _notice(f"Taken back: {entry}.")


def humans_among(captains: Sequence[Captain]) -> list[int]:
    return [side for side, captain in enumerate(captains) if isinstance(captain, HumanCaptain)]


def before_last_entry(battle: Battle, humans: Sequence[int]) -> Battle | None:
    """The battle as it stood before its last roll at the table, or last order by a person."""
    saved = battle.saved()
    totals = saved.dice or ()
    again = Battle.replay(saved.model_copy(update={"orders": (), "dice": saved.dice and ()}))
    orders = rolls = 0
    last = None
    while rolls < len(totals) if again.wanted else orders < len(saved.orders):
        if again.wanted or saved.orders[orders][0] in humans:
            last = {"orders": saved.orders[:orders], "dice": saved.dice and totals[:rolls]}
        if again.wanted:
            again.add_dice([totals[rolls]])
            rolls += 1
        else:
            again.order(*saved.orders[orders])
            orders += 1
    return None if last is None else Battle.replay(saved.model_copy(update=last))


def _notice(text: str) -> None:
    print(text, file=sys.stderr)
