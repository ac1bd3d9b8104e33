"""Values that are drawn for each battle: `{ one_of = [...] }` and `{ between = [a, b] }`."""

import math
import random
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import reduce
from itertools import islice
from operator import getitem
from typing import Any, TypeVar

from skyenv.sheets import limits
from skyenv.sheets.mistakes import Key, Mistake

Pick = Callable[[Key, int], int]
"""Given a choice's place and its number of options, gives the option to take."""

_Drawn = TypeVar("_Drawn")


def choice_faults(value: Any, key: Key = ()) -> Iterator[Mistake]:
    """Every choice that is badly written. The others can be given to `choose`."""
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from choice_faults(item, (*key, index))
    elif isinstance(value, dict):
        if "between" in value and (fault := _between_fault(value, key)):
            yield Mistake((*key, "between"), fault)
        if "one_of" in value and (fault := _one_of_fault(value, key)):
            yield Mistake((*key, "one_of"), fault)
        for name, item in value.items():
            yield from choice_faults(item, (*key, name))


def set_aside(tables: dict[str, Any], fault: Mistake) -> None:
    """Take out the key that holds a badly written choice, so that the rest can be checked."""
    *way, name = fault.key[:-1] or fault.key
    while isinstance(name, int):
        *way, name = way
    with suppress(LookupError):  # it was inside another that has gone
        del reduce(getitem, way, tables)[name]  # type: ignore[arg-type]


def _between_fault(table: dict[str, Any], key: Key) -> str | None:
    ends = table["between"]
    if len(table) > 1 or not key:
        return "must stand alone as a value, as in captain = { between = [10, 14] }"
    if not (isinstance(ends, list) and [type(end) for end in ends] == [int, int]):
        return "must be two whole numbers, as in [10, 14]"
    if ends[0] > ends[1]:
        return f"the lower number goes first: [{ends[1]}, {ends[0]}]"
    return None if ends[1] - ends[0] <= limits.STRENGTH else "these are too far apart for any key"


def _one_of_fault(table: dict[str, Any], key: Key) -> str | None:
    options = table["one_of"]
    if not (isinstance(options, list) and 0 < len(options) <= limits.VARIANTS):
        return f"must be a list of 1 to {limits.VARIANTS:,} options"
    if (len(table) > 1 or not key) and not all(isinstance(option, dict) for option in options):
        return "beside other keys, each option must be a table of keys to add to them"
    return None


def choose(value: Any, pick: Pick, lay: Callable[[Any, Any], Any], key: Key) -> Any:
    """`value` with each choice made. `lay` puts a chosen table over the keys beside it."""
    if isinstance(value, list):
        return [choose(item, pick, lay, (*key, index)) for index, item in enumerate(value)]
    if not isinstance(value, dict):
        return value
    if "between" in value:
        least, most = value["between"]
        return least + pick(key, most - least + 1)
    others = {
        name: choose(item, pick, lay, (*key, name)) if isinstance(item, list | dict) else item
        for name, item in value.items()
        if name != "one_of"
    }
    if "one_of" not in value:
        return others
    index = pick(key, len(value["one_of"]))
    return lay(others, choose(value["one_of"][index], pick, lay, (*key, "one_of", index)))


def draws(draw: Callable[[Pick], _Drawn]) -> list[tuple[_Drawn, float]]:
    """Every way that `draw` can go, with its chance; or a fixed sample, if there are too many."""
    ways = list(islice(_every_way(draw), limits.VARIANTS + 1))
    if len(ways) <= limits.VARIANTS:
        return ways
    dealer = _Dealer()
    return [(draw(dealer.pick), 1 / limits.VARIANTS) for _ in range(limits.VARIANTS)]


def _every_way(draw: Callable[[Pick], _Drawn]) -> Iterator[tuple[_Drawn, float]]:
    """Counts through the choices like an odometer."""
    picks: list[int] = []
    counts: list[int] = []

    def pick(_: Key, count: int) -> int:
        counts.append(count)
        if len(picks) < len(counts):
            picks.append(0)
        return picks[len(counts) - 1]

    while True:
        counts.clear()
        yield draw(pick), 1 / math.prod(counts)
        while picks and picks[-1] + 1 == counts[len(picks) - 1]:
            picks.pop()
        if not picks:
            return
        picks[-1] += 1


class _Dealer:
    """Deals each choice's options from a shuffled pack, so that all come up equally often."""

    def __init__(self) -> None:
        self._packs: dict[Key, list[int]] = {}
        self._random = random.Random(0).random  # the one method that Python keeps stable

    def pick(self, key: Key, count: int) -> int:
        if not self._packs.get(key):
            self._packs[key] = sorted(range(count), key=lambda _: self._random())
        return self._packs[key].pop()
