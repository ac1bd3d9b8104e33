"""What one captain can see."""

import numpy as np
from numpy.typing import NDArray

from skyenv.engine.features import (
    FEATURE_COUNT,
    FEATURES,
    SCALES,
    SITUATION,
    ShipSituation,
    Situation,
)
from skyenv.engine.gunnery import attack_modifier, can_fire, reaches
from skyenv.engine.jit import jit
from skyenv.engine.maneuvers import picks
from skyenv.engine.masks import write_mask
from skyenv.engine.movement import contest_bonus
from skyenv.engine.scratch import room_for_a_situation
from skyenv.engine.ship import enemy_of, engaged, handling, top_speed
from skyenv.engine.state import BattleState, Fire, ShipState
from skyenv.terms import ARC_COUNT, Action, Role, Stage

_PER_UNIT = 1 / SCALES
_NAMES = [feature.name for feature in FEATURES]
_OWN, _ENEMY = _NAMES.index("own_hunter"), _NAMES.index("enemy_hunter")
_FIRST_PART = -(-_ENEMY // 8) * 8
"""The features before the enemy's, rounded up to what the processor takes at a time."""

Quantities = NDArray[np.int32]


@jit
def observe(battle: BattleState, side: int, observation: NDArray[np.float32]) -> None:
    quantities = room_for_a_situation()
    describe(battle, side, quantities)
    _scale(quantities, observation)


@jit
def describe(battle: BattleState, side: int, room: Quantities) -> Situation:
    """An observation's quantities, before they are scaled."""
    seen = _cleared(room, FEATURE_COUNT)
    _describe_own(battle, battle.ships[side], seen)
    _describe_ship(battle, battle.ships[1 - side], seen.enemy)
    _describe_weapons(battle, battle.ships[1 - side], seen.enemy, False)
    return seen


@jit
def observe_both(battle: BattleState, observations: NDArray[np.float32]) -> None:
    """`observe` for each side. A ship with nothing to hide is described only once."""
    rooms = room_for_a_situation(), room_for_a_situation()
    hiding = 0  # a bit for each side
    for side in range(2):
        seen = _cleared(rooms[side], _FIRST_PART)
        hiding |= _describe_own(battle, battle.ships[side], seen) << side
        _scale(rooms[side], observations[side, : _FIRST_PART - FEATURE_COUNT])
    for side in range(2):
        if hiding >> 1 - side & 1:
            observe(battle, side, observations[side])
        else:
            own, enemy = observations[1 - side, _OWN:], observations[side, _ENEMY:]
            for feature in range(len(enemy)):
                enemy[feature] = own[feature]


@jit
def show(battle: BattleState, observations: NDArray[np.float32], masks: NDArray[np.int8]) -> None:
    observe_both(battle, observations)
    for side in range(2):
        write_mask(battle.ships[side], masks[side])


@jit
def _cleared(room: Quantities, features: int) -> Situation:
    for feature in range(features):
        room[feature] = 0
    seen: Situation = room.view(SITUATION)[0]
    return seen


@jit
def _scale(quantities: Quantities, observation: NDArray[np.float32]) -> None:
    # With a known length it is unrolled, and then spends more on finding scales than on using them.
    for feature in range(len(observation)):
        observation[feature] = np.float32(quantities[feature]) * _PER_UNIT[feature]


@jit
def _describe_own(battle: BattleState, ship: ShipState, seen: Situation) -> int:
    """Write all but the enemy's quantities into a record of zeros. 1 if a weapon is concealed."""
    seen.round_number = battle.round_number
    seen.rounds_left = battle.round_limit - battle.round_number
    seen.range = battle.range
    seen.point_blank = battle.range == 0
    seen.engaged = engaged(battle)
    seen.lines = battle.lines
    seen.at_sea = battle.at_sea
    seen.objective_ranges = battle.objective_range + 1
    seen.objective_engaged = battle.objective_engaged
    _describe_question(battle, ship, seen)
    _describe_ship(battle, ship, seen.own)
    return _describe_weapons(battle, ship, seen.own, True)


@jit
def _describe_question(battle: BattleState, ship: ShipState, seen: Situation) -> None:
    stage = ship.orders.stage
    if stage == Stage.MANEUVERS:
        _describe_plan(ship, seen)
    elif stage == Stage.TARGETS:
        _describe_volley(battle, ship, seen)
    elif stage == Stage.RANGE:
        seen.asked_range = 1
        seen.lead = ship.lead
    else:
        seen.asked_stance = stage == Stage.STANCE
        seen.asked_boarding = stage == Stage.BOARDING


@jit
def _describe_plan(ship: ShipState, seen: Situation) -> None:
    seen.asked_maneuver = 1
    seen.spare = ship.spare
    seen.free_slots = handling(ship) - ship.orders.slots
    seen.picked_accelerate = picks(ship, Action.ACCELERATE)
    seen.picked_climb = picks(ship, Action.CLIMB)
    seen.picked_turn_port = picks(ship, Action.TURN_PORT)
    seen.picked_turn_starboard = picks(ship, Action.TURN_STARBOARD)
    seen.picked_dive = picks(ship, Action.DIVE)
    seen.picked_evade = picks(ship, Action.EVADE)
    seen.picked_heave_to = picks(ship, Action.HEAVE_TO)
    seen.picked_position = picks(ship, Action.POSITION)
    seen.picked_ram = picks(ship, Action.RAM)
    seen.picked_roll = picks(ship, Action.ROLL)


@jit
def _describe_volley(battle: BattleState, ship: ShipState, seen: Situation) -> None:
    asked = ship.orders.weapon
    weapon, enemy = ship.weapons[asked], enemy_of(battle, ship)
    seen.asked_target = 1
    seen.picked_grapple = ship.orders.choice == Action.GRAPPLE
    seen.picked_launch = ship.orders.choice == Action.LAUNCH
    seen.weapon_dice = weapon.dice
    seen.weapon_rate = weapon.rate
    seen.weapon_incendiary = weapon.incendiary
    seen.weapon_concealed = weapon.concealed
    seen.weapon_to_hit = ship.gunnery + attack_modifier(battle, ship, enemy, Action.FIRE)
    for k in range(asked):
        aim = ship.weapons[k].aim
        seen.picked_fire += aim == Action.FIRE
        seen.picked_aim_sails += aim == Action.AIM_SAILS
        seen.picked_aim_weapon += aim == Action.AIM_WEAPON
        seen.picked_aim_rudders += aim == Action.AIM_RUDDERS
    for k in range(asked + 1, ship.weapon_count):
        seen.weapons_to_follow += can_fire(battle, ship, ship.weapons[k])


@jit
def _describe_ship(battle: BattleState, ship: ShipState, seen: ShipSituation) -> None:
    seen.hunter = ship.role == Role.HUNTER
    seen.guard = ship.role == Role.GUARD
    seen.size_category = ship.size_category
    seen.strength = ship.strength
    seen.hull = max(0, ship.hull)
    seen.armor = ship.armor
    seen.speed = ship.speed
    seen.top_speed = top_speed(ship)
    seen.handling = handling(ship)
    seen.sails = ship.sails.left
    seen.sail_damage = ship.sails.damage
    seen.rudders = ship.rudders.left
    seen.fires = int(ship.sails.fire != Fire.OUT) + int(ship.rudders.fire != Fire.OUT)
    seen.sinking = ship.sinking
    seen.ram_prow = ship.ram_prow
    seen.extended_rudders = ship.extended_rudders
    seen.sailors = ship.sailors
    seen.marines = ship.marines
    seen.starting_hands = ship.starting_hands
    seen.ornithopters = ship.ornithopters
    seen.captain = ship.captain
    seen.seamanship = ship.seamanship
    seen.gunnery = ship.gunnery
    seen.contest_bonus = contest_bonus(battle, ship)
    seen.closing = ship.stance == Action.CLOSE
    seen.withdrawing = ship.stance == Action.WITHDRAW
    seen.advantage = ship.advantage
    seen.evasions = ship.evasions
    seen.climbed = ship.climbed
    seen.dived = ship.dived
    seen.rolled = ship.rolled
    seen.foothold = ship.foothold
    seen.shaken = ship.shaken


@jit
def _describe_weapons(battle: BattleState, ship: ShipState, seen: ShipSituation, own: bool) -> int:
    """Manning is left out: which weapons lack hands would betray a concealed one."""
    heaviest = gunners = reloading = concealed = 0
    for k in range(ship.weapon_count):
        weapon = ship.weapons[k]
        if weapon.lost or (weapon.concealed and not own):
            continue
        loaded = weapon.dice * (weapon.reloading == 0)
        concealed |= weapon.concealed
        heaviest = max(heaviest, weapon.dice)
        gunners += weapon.crew
        reloading += weapon.dice - loaded
        arc = seen.arcs[(weapon.arc - ship.facing) % ARC_COUNT]
        arc.loaded += loaded
        arc.in_range += loaded * reaches(weapon, battle.range)
        arc.reach = max(arc.reach, weapon.max_range)
    seen.heaviest = heaviest
    seen.gunners = gunners
    seen.reloading = reloading
    return concealed
