"""Writes a scenario into the record that its battles start from."""

import functools
import json
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from skyenv.engine.grapnels import lines_to_engage
from skyenv.engine.movement import settle_leads
from skyenv.engine.records import Records, blank, draft, pack
from skyenv.engine.seeds import draw_variants
from skyenv.engine.ship import top_speed
from skyenv.engine.state import NO_RANGE, NOBODY, BattleState, Fire, ShipState, Step, WeaponState
from skyenv.sheets.condition import Rigging
from skyenv.sheets.deck import Deck
from skyenv.sheets.mistakes import check
from skyenv.sheets.scenario import Scenario
from skyenv.sheets.shipyard import Ship, Weapon
from skyenv.terms import Action, Customization, Ending, Setting, Talent


class Openings(NamedTuple):
    """A battle for each variant of a scenario, before the sighting and with no seed."""

    records: Records
    bounds: NDArray[np.float64]
    """The chance of drawing that variant or an earlier one."""


def openings(scenario: Scenario | Deck) -> Openings:
    """The arrays are shared, and must not be changed."""
    if isinstance(scenario, Deck):
        return _deck_openings(scenario)
    return _checked_openings(scenario.model_dump_json(warnings=False))


def variant_for(scenario: Scenario | Deck, seed: int) -> tuple[Scenario, Records]:
    """The scenario that a battle's seed draws, and an array of its one opening."""
    if isinstance(scenario, Scenario):
        return scenario, openings(scenario).records
    records, bounds = openings(scenario)
    variant = int(draw_variants(np.array([seed], np.uint64), bounds)[0])
    return scenario.variants[variant], records[variant : variant + 1]


@functools.lru_cache(maxsize=16)
def _deck_openings(deck: Deck) -> Openings:
    records = blank(BattleState, len(deck.variants))
    for number, variant in enumerate(deck.variants):
        pack(_battle(variant), records[number])
    return Openings(records, np.cumsum(deck.chances))


@functools.lru_cache(maxsize=256)
def _checked_openings(scenario_json: str) -> Openings:
    # Pydantic's model_copy and model_construct skip validation, and kernels trust what they get.
    tables = json.loads(scenario_json)
    records = blank(BattleState)
    pack(_battle(check(Scenario, tables, tables.get("name"))), records[0])
    return Openings(records, np.ones(1))


def _battle(scenario: Scenario) -> BattleState:
    battle = draft(BattleState)
    battle.round_limit = scenario.rounds
    battle.first_round = scenario.first_round
    battle.first_step = Step[scenario.first_stage.name]
    battle.range = NO_RANGE if scenario.range is None else scenario.range
    battle.at_sea = scenario.setting is Setting.SEA
    objective = scenario.objective
    battle.objective_range = NO_RANGE if objective.range is None else objective.range
    battle.objective_engaged = objective.engaged
    battle.winner = NOBODY
    stakes: dict[str, Any] = dict(scenario.rewards)
    battle.rewards = [stakes.get(ending.name.lower(), 0) for ending in Ending]
    battle.rules = scenario.rules
    battle.ships = [_ship(scenario, side) for side in range(2)]
    if scenario.starts_engaged:
        battle.lines = scenario.lines or lines_to_engage(battle)
        battle.range = battle.ships[0].speed = battle.ships[1].speed = 0
    if battle.first_step == Step.RANGE:
        settle_leads(battle)
    return battle


def _ship(scenario: Scenario, side: int) -> ShipState:
    state, ship = draft(ShipState), scenario.ship(side)
    state.side = side
    _write_design(state, ship)
    _write_crew(state, ship, scenario.rules.untrained_penalty)
    _write_losses(state, ship)
    _write_moment(state, ship)
    return state


def _write_design(state: ShipState, ship: Ship) -> None:
    state.size_category = ship.hull.size
    state.strength = ship.strength
    state.armor = ship.armor
    state.full_speed = ship.top_speed
    state.full_handling = ship.handling
    state.sails.whole = ship.sails
    state.rudders.whole = ship.rudders
    state.ram_prow = bool(ship.fitted(Customization.RAM))
    state.extended_rudders = bool(ship.fitted(Customization.EXTENDED_RUDDERS))
    state.ornithopters = ship.ornithopters
    state.weapon_count = len(ship.weapons)
    state.weapons = [_weapon(weapon) for weapon in ship.weapons]


def _weapon(weapon: Weapon) -> WeaponState:
    state = draft(WeaponState)
    state.arc = weapon.arc
    state.concealed = weapon.concealed
    state.dice = weapon.kind.dice
    state.min_range = weapon.kind.min_range
    state.max_range = weapon.kind.max_range
    state.crew = weapon.kind.crew
    state.rate = weapon.kind.rate
    state.incendiary = weapon.kind.incendiary
    return state


def _write_crew(state: ShipState, ship: Ship, untrained_penalty: int) -> None:
    side = ship.side
    trained = {Talent.SIEGE_WEAPONRY, Talent.ENGINEER} & set(side.talents)
    state.role = side.role
    state.forbidden = sum(1 << action for action in set(side.forbid))
    state.captain = side.captain
    state.seamanship = side.mate or side.seamanship
    state.gunnery = side.gunnery - (0 if trained else untrained_penalty)
    state.gliding = Talent.GLIDING in side.talents
    state.escorts = side.escorts
    state.watch = ship.hull.watch
    state.starting_hands = ship.sailors + ship.marines


def _write_losses(state: ShipState, ship: Ship) -> None:
    now = ship.side.condition
    state.hull = state.strength - now.damage
    for rigging, sections, lost, damage in (
        (Rigging.SAILS, state.sails, now.sails_lost, now.sail_damage),
        (Rigging.RUDDERS, state.rudders, now.rudders_lost, now.rudder_damage),
    ):
        sections.left = sections.whole - lost
        sections.damage = damage
        sections.fire = Fire.BURNING if rigging in now.burning else Fire.OUT
    state.sailors = ship.sailors - now.sailors_lost
    state.marines = ship.marines - now.marines_lost
    state.sinking = now.sinking
    state.shaken = now.shaken
    for k, entry in ship.weapon_conditions():
        weapon = state.weapons[k or 0]
        weapon.lost = entry.wrecked
        weapon.damage = 0 if entry.wrecked else entry.damage
        weapon.reloading = entry.reloading
        weapon.concealed &= not entry.revealed


def _write_moment(state: ShipState, ship: Ship) -> None:
    now = ship.side.condition
    state.speed = top_speed(state) if ship.side.speed is None else ship.side.speed
    state.facing = ship.facing
    state.foothold = now.foothold
    state.stance = Action(now.stance or Action.WAIT)
    state.advantage = now.advantage
    state.spare = now.spare
    state.evasions = now.evasions
    state.position = now.position
    state.climbed = now.climbed
    state.dived = now.dived
    state.rolled = now.rolled
