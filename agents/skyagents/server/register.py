"""The battles that the server keeps."""

import time

from skyagents.server import limits
from skyagents.server.encounter import Encounter
from skyagents.server.refusals import refusal


class Register:
    """Used only from the event loop, so it needs no lock."""

    def __init__(self) -> None:
        self._kept: dict[str, Encounter] = {}
        self._free_slots = list(range(limits.OPEN_BATTLES))[::-1]

    def add(self, encounter: Encounter) -> None:
        if not self._free_slots:
            self.remove(self._least_missed())
        encounter.slot = self._free_slots.pop()
        self._kept[encounter.id] = encounter

    def find(self, battle: str) -> Encounter:
        if (encounter := self._kept.get(battle)) is None:
            raise refusal(404, "path.battle", "no battle here has this id; start a new one")
        encounter.touched = time.monotonic()
        return encounter

    def remove(self, encounter: Encounter) -> None:
        del self._kept[encounter.id]
        self._free_slots.append(encounter.slot)

    def _least_missed(self) -> Encounter:
        stale = time.monotonic() - limits.IDLE_SECONDS
        spare = [
            each
            for each in self._kept.values()
            if (each.standing.battle.over or each.touched < stale) and not each.lock.locked()
        ]
        if not spare:
            full = f"the server is at its limit of {limits.OPEN_BATTLES:,} open battles"
            raise refusal(429, "path", f"{full}; finish or delete one")
        return min(spare, key=lambda each: each.touched)
