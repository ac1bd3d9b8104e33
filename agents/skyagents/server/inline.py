"""A scenario that is sent in a request. Nothing here opens a file."""

import random
from collections.abc import Iterable, Mapping

from skyagents.server.limits import INLINE_HANDS, INLINE_ROUNDS, INLINE_SIZE
from skyagents.server.offer import offered
from skyagents.server.refusals import Refusal
from skyenv import Deck, Scenario
from skyenv.engine.opening import variant_for
from skyenv.sheets import limits
from skyenv.sheets.choices import choice_faults, choose
from skyenv.sheets.layers import lay
from skyenv.sheets.mistakes import Key, Mistake, examine
from skyenv.sheets.reading import Tables, nests_past


def inline_scenario(tables: Tables, bases: Mapping[str, Scenario | Deck], seed: int) -> Scenario:
    """Only the variant that this battle draws is built, since a whole deck takes seconds."""
    if nests_past(tables, limits.NESTING):
        raise _refused([Mistake((), f"its tables and lists are over {limits.NESTING} deep")])
    if faults := list(choice_faults(tables)):
        raise _refused(faults)
    draw = random.Random(seed).random
    tables = choose(tables, lambda _, count: int(draw() * count), lay, ())
    if faults := list(_ship_files(tables)):
        raise _refused(faults)
    if "extends" in tables:
        base = bases[offered(bases, tables.pop("extends"), "body.scenario.extends")]
        drawn = variant_for(base, seed)[0]
        tables = lay(drawn.model_dump(mode="json", exclude_unset=True, exclude={"name"}), tables)
    scenario, faults = examine(Scenario, tables, also=["extends", "one_of"])
    if scenario is None:
        raise _refused(faults)
    if faults := list(_excesses(scenario)):
        raise _refused(faults)
    return scenario


def _excesses(scenario: Scenario) -> Iterable[Mistake]:
    """A file's own limits would let one request make millions of rolls."""
    amounts: list[tuple[Key, str, int, int]] = [
        (("rounds",), "rounds", scenario.rounds, INLINE_ROUNDS)
    ]
    for side in range(2):
        ship = scenario.ship(side)
        amounts.append((("sides", side, "ship"), "Size", ship.hull.size, INLINE_SIZE))
        amounts.append((("sides", side), "hands", ship.sailors + ship.marines, INLINE_HANDS))
    for key, what, amount, most in amounts:
        if amount > most:
            yield Mistake(key, f"{what} must be at most {most} in an inline scenario, not {amount}")


def _ship_files(tables: Tables) -> Iterable[Mistake]:
    sides = tables.get("sides")
    for number, side in enumerate(sides if isinstance(sides, list) else ()):
        if isinstance(side, dict) and str(side.get("ship")).lower().endswith(".toml"):
            yield Mistake(("sides", number, "ship"), "must be a class; put the file's keys here")


def _refused(mistakes: Iterable[Mistake]) -> Refusal:
    return Refusal(422, ((("body", "scenario", *key), fault) for key, fault in mistakes))
