"""Manning, aiming, firing and reloading weapons."""

from skyenv.engine.damage import land_hit, lose_weapon, most_dangerous_weapon
from skyenv.engine.dice import check, succeeded
from skyenv.engine.jit import jit
from skyenv.engine.ship import add_to_tally, bit, enemy_of, hands, offer
from skyenv.engine.state import NO_WEAPON, BattleState, ShipState, WeaponState
from skyenv.engine.table import Outcome, Table, What, note
from skyenv.sheets.rules import Rules
from skyenv.terms import Action, Tally


@jit
def man_weapons(ship: ShipState) -> None:
    """Hands fill the watch, then the weapons that bear, then the rest in listed order."""
    idle = hands(ship) - ship.watch
    for k in range(ship.weapon_count):  # there are usually enough for all
        weapon = ship.weapons[k]
        weapon.hands = 0 if weapon.lost else weapon.crew
        idle -= weapon.hands
    if idle < 0:
        _share_out_hands(ship)


@jit
def _share_out_hands(ship: ShipState) -> None:
    idle = hands(ship) - ship.watch
    for bearing in (True, False):
        for k in range(ship.weapon_count):
            weapon = ship.weapons[k]
            if (weapon.arc == ship.facing) == bearing:
                weapon.hands = weapon.crew if idle >= weapon.crew and not weapon.lost else 0
                idle -= weapon.hands


@jit
def reload_weapons(ship: ShipState) -> None:
    man_weapons(ship)
    for k in range(ship.weapon_count):
        weapon = ship.weapons[k]
        if weapon.hands > 0:
            weapon.reloading = max(0, weapon.reloading - 1)


@jit
def reaches(weapon: WeaponState, hexes: int) -> bool:
    return weapon.min_range <= hexes <= weapon.max_range


@jit
def can_fire(battle: BattleState, ship: ShipState, weapon: WeaponState) -> bool:
    return (
        weapon.arc == ship.facing
        and weapon.hands > 0
        and weapon.reloading == 0
        and reaches(weapon, battle.range)
        and not ship.rolled
    )


@jit
def next_weapon_to_aim(battle: BattleState, ship: ShipState, start: int) -> int:
    for k in range(start, ship.weapon_count):
        if can_fire(battle, ship, ship.weapons[k]):
            return k
    return NO_WEAPON


@jit
def legal_targets(enemy: ShipState) -> int:
    return (
        bit(Action.HOLD_FIRE)
        | bit(Action.FIRE)
        | offer(Action.AIM_SAILS, enemy.sails.left > 0)
        | offer(Action.AIM_WEAPON, most_dangerous_weapon(enemy) != NO_WEAPON)
        | offer(Action.AIM_RUDDERS, enemy.rudders.left > 0)
    )


@jit
def attack_modifier(
    battle: BattleState, attacker: ShipState, defender: ShipState, aim: Action
) -> int:
    """What is added to the gunners' skill."""
    rules = battle.rules
    return (
        _size_bonus(rules, defender, aim)
        + (rules.climb_bonus if attacker.climbed and not defender.climbed else 0)
        - rules.range_penalty * max(0, battle.range - 1)
        - rules.evade_penalty * defender.evasions
        - _aim_penalty(rules, aim)
    )


@jit
def _size_bonus(rules: Rules, defender: ShipState, aim: Action) -> int:
    if aim == Action.FIRE or rules.size_bonus_on_aimed_fire:
        return defender.size_category + rules.size_bonus_offset
    return 0


@jit
def _aim_penalty(rules: Rules, aim: Action) -> int:
    if aim == Action.AIM_SAILS:
        return rules.aim_sails_penalty
    if aim == Action.AIM_WEAPON:
        return rules.aim_weapon_penalty
    return rules.aim_rudders_penalty if aim == Action.AIM_RUDDERS else 0


@jit
def fire_next_weapon(battle: BattleState, table: Table) -> bool:
    """Resolve one shot. True when the volley is over.

    All fire is simultaneous, so a weapon that the volley has already wrecked still fires.
    """
    for side in range(2):
        ship = battle.ships[side]
        for k in range(ship.weapon_count):
            if ship.weapons[k].aim > Action.HOLD_FIRE:
                shoot(battle, table, ship, k)
                return False
    if battle.cursor > 0:
        _end_volley(battle, table, battle.ships[0])
        _end_volley(battle, table, battle.ships[1])
    return True


@jit
def shoot(battle: BattleState, table: Table, ship: ShipState, k: int) -> None:
    weapon, enemy = ship.weapons[k], enemy_of(battle, ship)
    aim = weapon.aim
    if aim != Action.FIRE:
        note(battle, table, ship, What.ORDER, aim, 0)
    modifier = attack_modifier(battle, ship, enemy, aim)
    outcome = check(battle, table, ship, What.SHOT, k, 3, ship.gunnery, modifier)
    weapon.aim = Action.WAIT
    weapon.fired = True
    weapon.burst = outcome == Outcome.BURST
    weapon.reloading = weapon.rate + (outcome == Outcome.JAM)
    add_to_tally(ship, Tally.SHOTS, 1)
    if succeeded(outcome):
        add_to_tally(ship, Tally.HITS, 1)
        multiple = 3 if outcome == Outcome.TRIPLE else 2 if outcome == Outcome.DOUBLE else 1
        land_hit(battle, table, ship, weapon, aim, multiple)


@jit
def _end_volley(battle: BattleState, table: Table, ship: ShipState) -> None:
    """Reveal and burst weapons only now, or side 1's aim would profit from rolling second."""
    for k in range(ship.weapon_count):
        weapon = ship.weapons[k]
        if weapon.fired:
            weapon.concealed = False
            if weapon.burst and not weapon.lost:
                lose_weapon(battle, table, ship, k)
            weapon.fired = weapon.burst = False
