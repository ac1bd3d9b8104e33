"""A person at the terminal, who picks from a menu of the legal orders."""

import sys
from collections.abc import Callable

from skyenv import Action, Request, SkyenvError
from skyenv.render.orders import MEANINGS, prompt
from skyenv.sheets.fields import find_name


class InputEnded(SkyenvError):  # noqa: N818
    pass


def read_line() -> str:
    print("> ", end="", file=sys.stderr, flush=True)
    if typed := sys.stdin.readline():
        return typed
    raise InputEnded("the input ended before the battle did")


class HumanCaptain:
    """Prompts on standard error, and by default reads standard input."""

    def __init__(self, read: Callable[[], str] = read_line) -> None:
        self._read = read

    def decide(self, request: Request) -> list[Action]:
        return [
            _choose(prompt(seen), [action for action in Action if mask[action]], self._read)
            for seen, mask in zip(request.observations, request.masks, strict=True)
        ]


def _choose(question: str, legal: list[Action], read: Callable[[], str]) -> Action:
    # Digits would be ambiguous beside ranges, so a range's key is the range itself.
    keys = [
        str(action - Action.RANGE_0 if Action.RANGE_0 <= action <= Action.ESCAPE else number)
        for number, action in enumerate(legal, 1)
    ]
    menu = dict(zip(keys, legal, strict=True))
    print(question, file=sys.stderr)
    for key, action in menu.items():
        print(f"  {key:>2}  {action.name.lower():<15} {MEANINGS[action]}", file=sys.stderr)
    while True:
        typed = read().strip()
        # Names ignore punctuation, which must not turn "-1" into 1, or "1.0" into 10.
        if typed in menu:
            return menu[typed]
        if name := find_name(typed, [action.name for action in legal]):
            return Action[name]
        print("Type a number or a name from the menu.", file=sys.stderr)
