"""The odds of a shot."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from typing import Any, TypedDict, Unpack

from skyenv.battle import Battle
from skyenv.engine.state import Step
from skyenv.engine.table import Outcome, What
from skyenv.errors import SkyenvError
from skyenv.inputs import whole_number
from skyenv.odds.enumeration import Enumeration, classes_of
from skyenv.odds.spread import Spread
from skyenv.odds.staging import (
    Stories,
    amount,
    chance_of,
    chance_of_wreck,
    fixed,
    give,
    passed,
    staged,
)
from skyenv.sheets import limits
from skyenv.sheets.classes import WeaponKind
from skyenv.sheets.condition import FirstStage
from skyenv.sheets.fields import match_name
from skyenv.sheets.loading import ScenarioLike
from skyenv.terms import Action

AIMS = {
    "none": Action.FIRE,
    "sails": Action.AIM_SAILS,
    "weapon": Action.AIM_WEAPON,
    "rudders": Action.AIM_RUDDERS,
}
_HITS = (What.HULL_HIT, What.SAIL_HIT, What.RUDDER_HIT, What.WEAPON_HIT)


class Terms(TypedDict, total=False):
    """The attacker has the `aim`, and has `climbed`; the rest are the target's."""

    aim: str
    evasions: int
    climbed: bool
    dived: bool
    rolled: bool


@dataclass(frozen=True)
class ShotOdds:
    """Each chance is for one shot, hit or miss."""

    range: int
    needs: int
    """What the crew must roll at or under."""
    hit: float
    jam: float
    burst: float
    damage: Spread
    """After armor, to whatever is struck. A miss counts as 0."""
    damage_of_a_hit: Spread
    hull_damage: Spread
    sail: float
    """The chance of taking one; so too for `weapon` and `rudder`."""
    weapon: float
    rudder: float
    fire: float
    wreck: float
    hands: Spread
    """Gunners who fall."""


def weapon_named(scenario: ScenarioLike, weapon: str) -> tuple[str, WeaponKind]:
    """The proper name and kind of a weapon that side 0 could mount."""
    kinds = fixed(scenario).weapons_for(0)
    name = match_name(weapon, kinds, "weapon")
    return name, kinds[name]


def shot(scenario: ScenarioLike, weapon: str, hexes: int, **terms: Unpack[Terms]) -> ShotOdds:
    """One shot at a range of `hexes`."""
    return shots(scenario, weapon, [hexes], **terms)[0]


def shots(
    scenario: ScenarioLike, weapon: str, ranges: Iterable[int], **terms: Unpack[Terms]
) -> list[ShotOdds]:
    """`shot` at each range. Range changes only the attack roll, so what follows is found once."""
    sequels: dict[Outcome, ShotOdds] = {}
    rows = []
    for hexes in ranges:
        battle = _aimed(scenario, weapon, hexes, **terms)
        roll = battle.wanted
        assert roll is not None and battle.record.step == Step.GUNFIRE
        needs = roll.skill + roll.modifier
        classes = classes_of(battle.scenario.rules, What.SHOT, roll.dice, needs)
        future = Enumeration(battle)
        for outcome, (total, _) in classes.items():
            if outcome not in sequels:
                sequels[outcome] = summed(future.stories(future.start, total))
        mix = [(sequels[outcome], chance) for outcome, (_, chance) in classes.items()]
        rows.append(_mixed(mix, int(hexes), needs))
    return rows


def _aimed(
    scenario: ScenarioLike,
    weapon: str,
    hexes: int,
    *,
    aim: str = "none",
    evasions: int = 0,
    climbed: bool = False,
    dived: bool = False,
    rolled: bool = False,
) -> Battle:
    """A battle that waits for the attack roll."""
    name, kind = weapon_named(scenario, weapon)
    hexes = whole_number(hexes, f"the range of a {name}", kind.min_range, kind.max_range)
    evasions = whole_number(evasions, "evasions", 0, limits.HANDLING + limits.PRESSING)
    order = AIMS[match_name(aim, AIMS, "aim")]
    attacker = {
        "weapons": [{"kind": name, "arc": "bow"}],
        "facing": "bow",
        "waive_space": True,
        "condition": {"weapons": [], "climbed": climbed},
    }
    target = {"condition": {"evasions": evasions, "dived": dived, "rolled": rolled}}
    battle = staged(scenario, FirstStage.ATTACK, hexes, attacker, target)
    if not battle.record.ships[0].weapons[0].hands:
        raise SkyenvError(f"{battle.ships[0].title} has too few hands for its watch and a {name}")
    if hexes == 0 and len(battle.legal_orders(0)) > 1 and Action.HOLD in battle.legal_orders(0):
        battle.order(0, Action.HOLD)
    give(battle, 0, [order], f"can see no {aim} to aim at")
    give(battle, 1, [], "")
    return battle


def _mixed(mix: list[tuple[ShotOdds, float]], hexes: int, needs: int) -> ShotOdds:
    def mean(figure: str) -> float | Spread:
        parts = [(getattr(odds, figure), chance) for odds, chance in mix]
        if isinstance(parts[0][0], Spread):
            return Spread.of((n, p * q) for spread, q in parts for n, p in spread.items())
        return float(sum(p * q for p, q in parts))

    figures: dict[str, Any] = {field.name: mean(field.name) for field in fields(ShotOdds)}
    return replace(ShotOdds(**figures), range=hexes, needs=needs)


def summed(stories: Stories) -> ShotOdds:
    """The figures of side 0's shot, but for its range and what it needs."""
    hits = [(story, chance) for story, chance in stories if passed(story, What.SHOT)]
    return ShotOdds(
        range=0,
        needs=0,
        hit=sum(chance for _, chance in hits),
        jam=chance_of(stories, What.SHOT, 0, Outcome.JAM),
        burst=chance_of(stories, What.SHOT, 0, Outcome.BURST),
        damage=Spread.of((amount(story, 1, *_HITS), p) for story, p in stories),
        damage_of_a_hit=Spread.of((amount(story, 1, *_HITS), p) for story, p in hits),
        hull_damage=Spread.of((amount(story, 1, What.HULL_HIT), p) for story, p in stories),
        sail=chance_of(hits, What.SAIL_LOST, 1),
        weapon=chance_of(hits, What.WEAPON_LOST, 1),
        rudder=chance_of(hits, What.RUDDER_LOST, 1),
        fire=chance_of(hits, What.ABLAZE, 1),
        wreck=chance_of_wreck(hits, 1),
        hands=Spread.of(
            (amount(story, 1, What.SAILOR_LOST, What.MARINE_LOST), p) for story, p in stories
        ),
    )
