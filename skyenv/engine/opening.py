"""Writes a scenario into the record that its battles start from."""

import functools
import json
from typing import Any

import numpy as np

from skyenv.engine.records import Records, blank
from skyenv.engine.state import NO_RANGE, NOBODY, BattleState, ShipState, WeaponState
from skyenv.sheets.reading import check
from skyenv.sheets.scenario import Scenario
from skyenv.sheets.shipyard import Ship, Weapon
from skyenv.terms import Customization, Ending, Setting, Talent


def opening(scenario: Scenario) -> Records:
    """A read-only array of one battle, before the sighting and with no seed."""
    return _checked_opening(scenario.model_dump_json(warnings=False))


@functools.lru_cache(maxsize=256)
def _checked_opening(scenario_json: str) -> Records:
    # Pydantic's model_copy and model_construct skip validation, and kernels trust what they get.
    tables = json.loads(scenario_json)
    scenario = check(Scenario, tables, tables.get("name"))
    battles = blank(BattleState)
    _write_battle(battles[0], scenario)
    battles.flags.writeable = False
    return battles


def _write_battle(battle: BattleState, scenario: Scenario) -> None:
    battle.round_limit = scenario.rounds
    battle.range = NO_RANGE if scenario.range is None else scenario.range
    battle.at_sea = scenario.setting is Setting.SEA
    objective = scenario.objective
    battle.objective_range = NO_RANGE if objective.range is None else objective.range
    battle.objective_engaged = objective.engaged
    battle.winner = NOBODY
    for ending, stake in scenario.rewards:
        battle.rewards[Ending[ending.upper()]] = stake
    rules: Any = battle.rules
    for name, value in scenario.rules:
        rules[name] = np.array(value)
    for side in range(2):
        battle.ships[side].side = side
        _write_ship(battle.ships[side], scenario.ship(side))
        _write_crew(battle.ships[side], scenario.ship(side), scenario.rules.untrained_penalty)


def _write_ship(state: ShipState, ship: Ship) -> None:
    state.size_category = ship.hull.size
    state.strength = state.hull = ship.strength
    state.armor = ship.armor
    state.full_speed = ship.top_speed
    state.full_handling = ship.handling
    state.sails.whole = state.sails.left = ship.sails
    state.rudders.whole = state.rudders.left = ship.rudders
    state.ram_prow = bool(ship.fitted(Customization.RAM))
    state.extended_rudders = bool(ship.fitted(Customization.EXTENDED_RUDDERS))
    state.ornithopters = ship.ornithopters
    state.speed = ship.speed
    state.facing = ship.facing
    state.weapon_count = len(ship.weapons)
    for k, weapon in enumerate(ship.weapons):
        _write_weapon(state.weapons[k], weapon)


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
    state.sailors = ship.sailors
    state.marines = ship.marines
    state.starting_hands = ship.sailors + ship.marines


def _write_weapon(state: WeaponState, weapon: Weapon) -> None:
    state.arc = weapon.arc
    state.concealed = weapon.concealed
    state.dice = weapon.kind.dice
    state.min_range = weapon.kind.min_range
    state.max_range = weapon.kind.max_range
    state.crew = weapon.kind.crew
    state.rate = weapon.kind.rate
    state.incendiary = weapon.kind.incendiary
