"""The order of a round, as a list of small steps."""

import numpy as np

from skyenv.engine.boarding import reveal_boarding_orders
from skyenv.engine.endings import check_limit, check_losses, check_range
from skyenv.engine.grapnels import come_alongside, cut_next_line, throw_next_grapnel
from skyenv.engine.gunnery import fire_next_weapon, reload_weapons
from skyenv.engine.hazards import suffer_hazards
from skyenv.engine.jit import jit
from skyenv.engine.maneuvers import attempt_next_maneuver, land_ram
from skyenv.engine.melee import fight_next_bout, roll_morale, settle_foothold
from skyenv.engine.movement import move, reveal_stances, sight_enemy
from skyenv.engine.orders import forget_orders, open_stage
from skyenv.engine.raids import fight_next_raid_bout, fly_next_ornithopter
from skyenv.engine.ship import engaged
from skyenv.engine.state import BattleState, Step
from skyenv.engine.streams import DICE, branch
from skyenv.engine.table import LOG_LENGTH, STEP_EVENTS, Table
from skyenv.terms import Action, Ending


def _steps(*steps: Step) -> int:
    return sum(1 << step for step in steps)


_TAKE_ORDERS = _steps(Step.STANCE, Step.RANGE, Step.MANEUVERS, Step.ATTACK)
_CAN_LOSE_A_SHIP = _steps(
    Step.RAM, Step.ATTACK, Step.GUNFIRE, Step.GRAPNELS, Step.MORALE, Step.HAZARDS
)


@jit
def seed_battle(battle: BattleState, seed: np.uint64) -> None:
    battle.seed = seed
    battle.stream = branch(seed, DICE)


@jit
def can_resolve(battle: BattleState) -> bool:
    """Whether the battle goes on and both sides have sealed their orders."""
    asking = battle.ships[0].orders.legal | battle.ships[1].orders.legal
    return asking == 0 and battle.step != Step.OVER


@jit
def advance(battle: BattleState, table: Table) -> None:
    """Resolve steps until a captain must decide, the battle ends or the log needs emptying."""
    while can_resolve(battle) and table.logged + STEP_EVENTS <= LOG_LENGTH:
        resolve_step(battle, table)


@jit
def resolve_step(battle: BattleState, table: Table) -> None:
    """Resolve one check, shot or bout, and move on if it was the last of its kind."""
    if battle.step <= Step.RAM:
        finished = _sail(battle, table)
    elif Step.FLIGHTS <= battle.step <= Step.CUTTING:
        finished = _board(battle, table)
    else:
        finished = _fight(battle, table)
    if finished:
        _check_endings(battle, table)
        _begin_next_step(battle)
    else:
        battle.cursor += 1


@jit
def _sail(battle: BattleState, table: Table) -> bool:
    if battle.step == Step.MANEUVERS:
        return attempt_next_maneuver(battle, table)
    if battle.step == Step.STANCE:
        reveal_stances(battle, table)
    elif battle.step == Step.RANGE:
        move(battle, table)
    elif battle.step == Step.RAM:
        land_ram(battle, table)
    else:
        sight_enemy(battle, table)
    return True


@jit
def _fight(battle: BattleState, table: Table) -> bool:
    if battle.step == Step.GUNFIRE:
        return fire_next_weapon(battle, table)
    if battle.step == Step.HAZARDS:
        return suffer_hazards(battle, table)
    if battle.step == Step.ATTACK:
        reveal_boarding_orders(battle, table)
    else:
        _end_round(battle, table)
    return True


@jit
def _board(battle: BattleState, table: Table) -> bool:
    if battle.step == Step.FLIGHTS:
        return fly_next_ornithopter(battle, table)
    if battle.step == Step.RAIDS:
        return fight_next_raid_bout(battle, table)
    if battle.step == Step.GRAPNELS:
        return throw_next_grapnel(battle, table)
    if battle.step == Step.MELEE:
        return fight_next_bout(battle, table)
    if battle.step == Step.CUTTING:
        return cut_next_line(battle, table)
    if battle.step == Step.ALONGSIDE:
        come_alongside(battle, table)
    else:
        roll_morale(battle, table)
    return True


@jit
def _end_round(battle: BattleState, table: Table) -> None:
    first, second = battle.ships[0], battle.ships[1]
    settle_foothold(battle, table, first)
    settle_foothold(battle, table, second)
    battle.wave = 0
    for ship in (first, second):
        reload_weapons(ship)
        ship.stance = ship.party.order = Action.WAIT
        ship.advantage = ship.rolled = False
        ship.evasions = ship.party.bouts_lost = ship.party.marines = ship.party.sailors = 0


@jit
def _check_endings(battle: BattleState, table: Table) -> None:
    if battle.step == Step.RANGE:
        check_range(battle, table)
    elif battle.step == Step.ROUND_END:
        check_limit(battle, table)
    elif _CAN_LOSE_A_SHIP >> battle.step & 1:
        check_losses(battle, table)


@jit
def _begin_next_step(battle: BattleState) -> None:
    first, second = battle.ships[0], battle.ships[1]
    if _TAKE_ORDERS >> battle.step & 1:
        forget_orders(first)
        forget_orders(second)
    if battle.step == Step.SIGHTING:
        battle.step, battle.round_number = battle.first_step, battle.first_round
    else:
        battle.step = _next_step(battle)
        battle.round_number += battle.step == Step.STANCE
    battle.cursor = 0
    if _TAKE_ORDERS >> battle.step & 1:
        open_stage(battle, first)
        open_stage(battle, second)


@jit
def _next_step(battle: BattleState) -> Step:
    if battle.ending != Ending.NONE:
        return Step.OVER
    if battle.step == Step.ROUND_END:
        return Step.STANCE
    if battle.step == Step.GRAPNELS or (battle.step == Step.GUNFIRE and battle.range > 0):
        return Step.HAZARDS
    if battle.step == Step.GUNFIRE and engaged(battle):
        return Step.MELEE
    return battle.step + 1  # type: ignore[return-value]
