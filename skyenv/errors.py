"""The errors that a user's input can cause."""

import difflib
from collections.abc import Iterable


class SkyenvError(ValueError):
    """Bad input. The message names the cause, and nothing was changed."""


class SheetError(SkyenvError):
    """A scenario or another file cannot be used. The message has a line for each mistake."""


class IllegalOrderError(SkyenvError):
    """An order is outside the action space, or is not open to that captain now."""


class OutOfDiceError(SkyenvError):
    """The dice tape ended before a roll that the battle needs."""

    def __init__(self, message: str, dice: int = 0, faces: int = 6) -> None:
        super().__init__(message)
        self.dice = dice
        self.faces = faces


def nearest(word: str, choices: Iterable[str]) -> str | None:
    """The choice of which `word` is a near miss, if there is one."""
    word, choices = word.lower()[:100], list(choices)
    begun = [choice for choice in choices if choice.startswith(f"{word}_")]
    return next(iter([*difflib.get_close_matches(word, choices, n=1), *begun]), None)


def suggest(word: str, choices: Iterable[str]) -> str:
    """The end of an error message: the nearest choice, or else all of them."""
    choices = list(choices)
    meant = nearest(word, choices)
    return f"did you mean {meant!r}?" if meant else f"choose from {', '.join(choices)}"


def missing_extra(use: str, extra: str) -> SkyenvError:
    return SkyenvError(
        f'{use} needs the {extra} extra: in the checkout, pip install ".[{extra}]", '
        "or name it with the wheel or git URL that you installed"
    )
