"""The captains and scenarios that a request may name. All are loaded at start-up."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from skyagents.captains import names
from skyagents.captains.human import HumanCaptain
from skyagents.captains.loading import CAPTAIN_FILE, load
from skyagents.server.refusals import refusal
from skyenv import SCENARIOS, Battle, Captain, Deck, Scenario, SkyenvError, load_scenario
from skyenv.sheets.fields import find_name, match_name

GUIDED = "search+admiral"
_NAME = re.compile(r"[\w@+ -]{1,60}")


@dataclass(frozen=True)
class Offer:
    captains: dict[str, Captain]
    scenarios: dict[str, Scenario | Deck]

    @classmethod
    def of(cls, captains: Sequence[str] = (), scenarios: Sequence[str] = ()) -> Self:
        """The built-in ones, after any others. Each of those is SOURCE, or NAME=SOURCE."""
        sources = _named(captains, (*names.CAPTAINS, GUIDED), "captain")
        offer = cls(
            {name: load(source) for name, source in sources.items()},
            {
                name: load_scenario(s)
                for name, s in _named(scenarios, SCENARIOS, "scenario").items()
            },
        )
        if any(isinstance(captain, HumanCaptain) for captain in offer.captains.values()):
            raise SkyenvError("a human cannot be offered; players come by the page")
        return offer

    def warm_up(self) -> None:
        """Compile now, so that no request waits for it."""
        for scenario in self.scenarios.values():
            Battle(scenario, 0).events()
        for captain in self.captains.values():
            Battle("raid", 0).ask(captain, 0)


def offered(choices: Collection[str], typed: object, place: str, status: int = 422) -> str:
    """The proper name of what a request asks for."""
    try:
        if isinstance(typed, str) and set(typed) & set("./\\:"):
            raise SkyenvError(f"must be a name, and no path or module: {', '.join(choices)}")
        return match_name(typed, choices, "name")
    except SkyenvError as error:
        raise refusal(status, place, str(error)) from None


def _named(own: Iterable[str], built_in: Sequence[str], kind: str) -> dict[str, str]:
    sources: dict[str, str] = {}
    for typed in own:
        name, equals, source = typed.partition("=")
        if not (equals and _NAME.fullmatch(name)):
            if find_name(typed, built_in) and _NAME.fullmatch(typed):
                continue
            name, source = _name_for(typed), typed
        if find_name(name, [*sources, *built_in]) or not _NAME.fullmatch(name):
            raise SkyenvError(f"the {kind} {typed} needs a name of its own: write NAME={source}")
        sources[name] = source
    return sources | {name: name for name in built_in}


def _name_for(source: str) -> str:
    """Without its folders, which are no player's business."""
    path = Path(source.rpartition(":")[2])
    return re.sub(r"[^\w@+ -]", "-", path.parent.name if path.name == CAPTAIN_FILE else path.stem)
