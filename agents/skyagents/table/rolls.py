"""Asks people for the dice that they have thrown."""

import random
import re
import sys
from collections.abc import Callable

from skyenv import Event

_dice = random.SystemRandom()


def throw(roll: Event) -> int:
    return sum(_dice.randint(1, roll.faces) for _ in range(roll.dice))


def read_total(typed: str, roll: Event) -> int | None:
    """A roll's total, from the total or from each die; None if these dice cannot show that."""
    if not re.fullmatch(r"\d{1,6}([\s,+]+\d{1,6})*", typed.strip()):
        return None
    numbers = [int(number) for number in re.findall(r"\d+", typed)]
    if len(numbers) == 1:
        return numbers[0] if roll.dice <= numbers[0] <= roll.dice * roll.faces else None
    each_fits = len(numbers) == roll.dice and all(1 <= die <= roll.faces for die in numbers)
    return sum(numbers) if each_fits else None


class Roller:
    """Asks for each roll, unless told to throw all up to the next order."""

    def __init__(self, read: Callable[[], str]) -> None:
        self._read = read
        self.throws_all = False

    def total(self, roll: Event, question: str) -> int:
        if self.throws_all:
            return throw(roll)
        print(f"{question}?", file=sys.stderr)
        while True:
            typed = " ".join(self._read().lower().split())
            if typed in ("roll", "roll all"):
                self.throws_all = typed == "roll all"
                return throw(roll)
            if (total := read_total(typed, roll)) is not None:
                return total
            print(
                f"Type a total from {roll.dice} to {roll.dice * roll.faces}"
                f"{f', or all {roll.dice} dice' * (roll.dice > 1)}, or `roll`.",
                file=sys.stderr,
            )
