"""Finds what is impossible in a start in mid-fight."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from skyenv.errors import suggest
from skyenv.sheets.condition import MOMENT, Condition, FirstStage, Rigging, Stance
from skyenv.sheets.mistakes import Mistake
from skyenv.sheets.rules import in_proportion
from skyenv.sheets.shipyard import Ship
from skyenv.terms import Setting

if TYPE_CHECKING:
    from skyenv.sheets.scenario import Scenario

_UNHARMED = Condition()


def start_faults(scenario: "Scenario") -> Iterator[Mistake]:
    """What is wrong between the two sides."""
    if scenario.first_round > scenario.rounds:
        yield Mistake(("first_round",), "this is past the round limit; raise rounds")
    if scenario.starts_engaged and scenario.range:
        yield Mistake(("range",), "engaged ships lie at range 0; leave this out")
    for number, side in enumerate(scenario.sides):
        if scenario.first_stage is FirstStage.RANGE and side.condition.stance is None:
            yield Mistake(("sides", number, "condition"), 'first_stage = "range" needs its stance')
    for key in ("foothold", "advantage"):
        if all(getattr(side.condition, key) for side in scenario.sides):
            yield Mistake(("sides", 1, "condition", key), "only one side can have this")


def line_faults(scenario: "Scenario", ships: list[Ship]) -> Iterator[Mistake]:
    frontage = min(ship.hull.size for ship in ships)
    if scenario.lines is not None and scenario.lines < frontage:
        yield Mistake(("lines",), f"these ships part under {frontage} lines")


def condition_faults(scenario: "Scenario", ship: Ship) -> Iterator[Mistake]:
    """What is wrong with one side, by its own keys."""
    if scenario.starts_engaged and ship.side.speed:
        yield Mistake(("speed",), "engaged ships lie at speed 0; write speed = 0")
    if ship.side.condition == _UNHARMED:
        return
    sails = max(0, ship.sails - ship.side.condition.sails_lost)
    may_pass = scenario.rules.accelerate_past_damage and sails
    top_speed = in_proportion(ship.top_speed, sails, ship.sails)
    if not may_pass and top_speed < (ship.side.speed or 0) <= ship.top_speed:
        yield Mistake(("speed",), f"the sails that are left give MA {top_speed}")
    for key, fault in [*_losses(scenario, ship), *_moment(scenario, ship.side.condition)]:
        yield Mistake(("condition", key), fault)
    for mistake in _weapon_faults(scenario, ship):
        yield mistake.under("condition", "weapons")


def _losses(scenario: "Scenario", ship: Ship) -> Iterator[tuple[str, str]]:
    now, rules = ship.side.condition, scenario.rules
    left = {
        Rigging.SAILS: ship.sails > now.sails_lost,
        Rigging.RUDDERS: ship.rudders > now.rudders_lost,
    }
    most = {
        "damage": ship.strength,
        "sails_lost": ship.sails,
        "sail_damage": (rules.sail_strength - 1) * left[Rigging.SAILS],
        "rudders_lost": ship.rudders,
        "rudder_damage": (rules.rudder_strength - 1) * left[Rigging.RUDDERS],
        "sailors_lost": ship.sailors - (now.marines_lost >= ship.marines),  # someone must be left
        "marines_lost": ship.marines,
        "sinking": ship.hull.size * (scenario.setting is Setting.SEA),
    }
    for key, bound in most.items():
        if getattr(now, key) > bound:
            yield key, f"this ship can fight on with at most {bound}, not {getattr(now, key)}"
    for rigging in now.burning:
        if not left[rigging]:
            yield "burning", f"it has no {rigging.name.lower()} left to burn"


def _moment(scenario: "Scenario", now: Condition) -> Iterator[tuple[str, str]]:
    for key, stages in MOMENT.items():
        if getattr(now, key) and scenario.first_stage not in stages:
            names = " or ".join(f'"{stage.name.lower()}"' for stage in stages)
            yield key, f"this needs first_stage = {names}"
    if now.foothold and not scenario.starts_engaged:
        yield "foothold", "this needs engaged = true, at the top of the file"
    closed = now.advantage and now.stance is Stance.CLOSE and scenario.range == 0
    if now.spare and (scenario.starts_engaged or not closed):
        yield "spare", 'this needs stance = "close", advantage = true and range = 0, not engaged'
    if now.climbed and now.dived:
        yield "dived", "a ship cannot both climb and dive"
    for key in ("climbed", "dived", "rolled"):
        if getattr(now, key) and scenario.setting is Setting.SEA:
            yield key, "there is no such maneuver at sea"


def _weapon_faults(scenario: "Scenario", ship: Ship) -> Iterator[Mistake]:
    labels = dict.fromkeys(weapon.label for weapon in ship.weapons)
    for number, (k, now) in enumerate(ship.weapon_conditions()):
        if k is None:
            mend = suggest(now.which, labels) if labels else "it is unarmed"
            yield Mistake((number, "which"), f"this ship has no further {now.which!r}; {mend}")
        elif now.damage >= scenario.rules.weapon_strength:
            yield Mistake((number, "damage"), "this would wreck it; write wrecked = true")
