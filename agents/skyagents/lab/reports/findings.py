"""A study's findings, in plain sentences."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from skyagents.lab.balance import Balance
from skyagents.lab.compare import ALIKE, HELPS, SAME, Comparison
from skyagents.lab.dominance import BETTER, NEARLY, NEARLY_AS_GOOD, WORSE, Dominance
from skyagents.lab.estimates import UNSURE
from skyagents.lab.parts import DEFAULT, Effort
from skyagents.lab.prices import HARMS, LITTLE, MATTERS, UNUSABLE, WORTH_LITTLE, Price
from skyagents.lab.tactics import Tactics

ENDINGS = {
    "escape": "escape",
    "limit": "the round limit",
    "capture": "capture",
    "strike_to_boarders": "striking to boarders",
    "strike_without_sails": "striking without sails",
    "wreck_by_ram": "wreck by ram",
    "other_wreck": "wreck by guns, collision or flooding",
    "objective": "the objective",
}
COMMON, OFTEN, ROUGH = 0.05, 0.5, 0.06
MOST_NAMED = 8


def figure(value: float, ci95: tuple[float, float], form: str = "z.2f") -> str:
    """As in "0.54 (0.52 to 0.56)"."""
    return "{} ({} to {})".format(*(format(number, form) for number in (value, *ci95)))


def tactics_findings(study: Tactics) -> list[str]:
    ships, balance = [side.ship for side in study.balance.sides], study.balance
    sentences = [*_cautions(ships, study), _favourite(balance), _endings(balance)]
    for side, ship in enumerate(ships):
        own = [price for price in study.prices if price.side == side]
        sentences.append(" ".join(_prices(ship, sorted(own, key=lambda each: -each.price))))
    return [*sentences, *_doctrines(ships, study.dominance), _cycles(study.dominance)]


def comparison_findings(study: Comparison) -> list[str]:
    first, *others = study.scenarios
    sentences = [f"{first.scenario}: {_favourite(first.balance)}"]
    for row in others:
        ships = [side.ship for side in row.balance.sides]
        change = f"the score of {ships[0]} changes by {figure(*row.difference, '+z.2f')}"
        told = {
            SAME: "It is the same battle, so there is no difference.",
            ALIKE: f"It is alike within {LITTLE}: {change}.",
            UNSURE: f"It is {UNSURE}: {change}.",
        }.get(row.verdict) or f"It helps {ships[HELPS.index(row.verdict)]}: {change}."
        sentences.append(f"{row.scenario}: {told}")
    intervals = [row.balance.sides[0].ci95 for row in study.scenarios]
    return [*_too_brief(study.effort), *_too_rough(intervals), *_even(study), *sentences]


def _cautions(ships: Sequence[str], study: Tactics) -> Iterator[str]:
    yield from _too_brief(study.effort)
    yield from _too_rough([price.ci95 for price in study.prices if price.usable])
    if beaten := {ships[each.side] for each in study.dominance.doctrines if each.verdict == BETTER}:
        yield (
            f"A simple doctrine outplays the adapted captain of {_listed(sorted(beaten))}, so "
            "these figures are not yet those of strong play. Raise --effort."
        )


def _too_brief(effort: Effort) -> Iterator[str]:
    if effort.effort < DEFAULT.effort:
        yield (
            f"At --effort {effort.effort:g} the captains have only partly adapted, so a figure may "
            f"be far outside its interval. Check it at {DEFAULT.effort:g} or more."
        )


def _too_rough(intervals: Sequence[tuple[float, float]]) -> Iterator[str]:
    if (reach := median([(high - low) / 2 for low, high in intervals] or [0])) > ROUGH:
        yield (
            f"This study is rough: a typical figure is known only to ±{reach:.2f}. "
            "Raise --effort or --adaptations."
        )


def _even(study: Comparison) -> Iterator[str]:
    if (even := study.even) is None:
        return
    row = next(row for row in study.scenarios if row.value == even.value)
    side = row.balance.sides[0]
    scores = f"{row.scenario}, where {side.ship} scores {figure(side.score, side.ci95)}"
    if even.candidates:
        yield f"The fight is most even with {scores}."
        yield f"These values cannot be told from even: {_listed([*map(str, even.candidates)])}."
    elif even.crosses:
        before, after = next(
            pair
            for pair in pairwise(study.scenarios)
            if len({each.balance.sides[0].score > 0.5 for each in pair}) == 2
        )
        tips = f"between {before.scenario} and {after.scenario}"
        yield f"No value is even, and the balance tips {tips}. The nearest is {scores}."
    else:
        yield f"None of these values makes the fight even. The nearest is {scores}."


def _favourite(balance: Balance) -> str:
    best = max(balance.sides, key=lambda side: side.score)
    score = f"scores {figure(best.score, best.ci95)}"
    if best.ci95[0] > 0.5:
        return f"Strong play favours {best.ship}, who {score}."
    return f"Which side strong play favours is {UNSURE}: {best.ship} {score}."


def _endings(balance: Balance) -> str:
    ranked = sorted(balance.endings, key=lambda each: -each.share.value)
    common = [
        f"{ENDINGS[each.ending]} in {figure(*each.share, '.0%')}"
        for each in ranked
        if each.share.value >= COMMON
    ]
    return f"A battle lasts {figure(*balance.rounds, '.1f')} rounds, and ends by {_listed(common)}."


def _prices(ship: str, prices: Sequence[Price]) -> Iterator[str]:
    def those(verdict: str) -> list[Price]:
        return [price for price in prices if price.verdict == verdict]

    def priced(some: Sequence[Price]) -> str:
        return _listed([f"{each.order} {figure(each.price, each.ci95)}" for each in some])

    def named(some: Sequence[Price]) -> str:
        return _listed([each.order for each in some])

    if needed := those(MATTERS):
        yield f"The orders that {ship} would miss, with their prices, are {priced(needed)}."
    else:
        yield f"No one order is shown to matter to {ship}."
    if traps := those(HARMS):
        yield f"It does better without {priced(traps)}."
    if habits := [each for each in those(WORTH_LITTLE) if each.battles_with_it.value >= OFTEN]:
        yield f"It gives {named(habits)} in most battles, yet each is worth under {LITTLE}."
    if unsure := those(UNSURE):
        which = named(unsure) if len(unsure) <= MOST_NAMED else f"{len(unsure)} orders"
        yield f"Allowing for how many were tested, it is {UNSURE} for {which}."
    if never := those(UNUSABLE):
        yield f"It never has the choice of {named(never)}."


def _doctrines(ships: Sequence[str], dominance: Dominance) -> Iterator[str]:
    for side, ship in enumerate(ships):
        own = [each for each in dominance.doctrines if each.side == side]
        good = [each for each in own if each.verdict in (BETTER, NEARLY_AS_GOOD)]
        best = min(good or own, key=lambda each: each.shortfall)
        gap = f"the {best.captain} falls short by {figure(best.shortfall, best.ci95)}"
        if best.shortfall < 0:
            lead = figure(-best.shortfall, (-best.ci95[1], -best.ci95[0]))
            gap = f"the {best.captain} leads the adapted captain by {lead}"
        if best.verdict == BETTER:
            yield f"For {ship}, a simple doctrine is the best play found: {gap}."
        elif best.verdict == NEARLY_AS_GOOD:
            yield f"For {ship}, a simple doctrine is nearly as good as the best play: {gap}."
        elif all(each.verdict == WORSE for each in own):
            yield f"For {ship}, no simple doctrine comes within {NEARLY} of the best play: {gap}."
        else:
            yield f"For {ship}, whether a doctrine is nearly as good is {UNSURE}: {gap}."


def _cycles(dominance: Dominance) -> str:
    if not dominance.cycles:
        return "No three ways of fighting are shown to beat each other in a cycle."
    first, second, third = dominance.cycles[0]
    more = len(dominance.cycles) - 1
    cycle = f"“{first}” beats “{second}”, which beats “{third}”, which beats “{first}”"
    return f"There is a cycle: {cycle}." + f" The cross-table has {more} more." * bool(more)


def _listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
