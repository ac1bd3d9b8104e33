"""Where a hit lands, and what it does to hull, sails, rudders, weapons and their crews."""

from skyenv.engine.dice import pick, roll
from skyenv.engine.jit import jit
from skyenv.engine.ship import add_to_tally, count_fallen, enemy_of, top_speed
from skyenv.engine.state import NO_WEAPON, BattleState, Fire, Sections, ShipState, WeaponState
from skyenv.engine.table import Table, What, note
from skyenv.sheets.rules import WeaponCrewDamage
from skyenv.terms import Action, Tally


@jit
def land_hit(
    battle: BattleState,
    table: Table,
    attacker: ShipState,
    weapon: WeaponState,
    aim: Action,
    multiple: int,
) -> None:
    """Place a hit and roll its damage. A system with nothing left passes it to the hull."""
    ship = enemy_of(battle, attacker)
    place = roll_location(battle, table, attacker, ship).value if aim == Action.FIRE else aim
    struck = NO_WEAPON
    if aim == Action.AIM_WEAPON:
        struck = most_dangerous_weapon(ship)
    elif place == Action.AIM_WEAPON:
        struck = _random_weapon(battle, table, attacker, ship)
    damage = multiple * roll(battle, table, attacker, What.DAMAGE, weapon.dice)
    if struck != NO_WEAPON:
        _hit_weapon(battle, table, ship, struck, damage)
    elif place == Action.AIM_SAILS and ship.sails.left > 0:
        _hit_sails(battle, table, ship, damage)
        _ignite(battle, table, attacker, weapon, ship.sails, place)
    elif place == Action.AIM_RUDDERS and ship.rudders.left > 0:
        _hit_rudders(battle, table, ship, damage)
        _ignite(battle, table, attacker, weapon, ship.rudders, place)
    else:
        _hit_hull(battle, table, ship, weapon, damage)


@jit
def roll_location(
    battle: BattleState, table: Table, attacker: ShipState, ship: ShipState
) -> Action:
    """The place that unaimed fire strikes, named by the order that would aim at it."""
    rules = battle.rules
    system_faces = (7 - rules.system_hit_from) * (2 if ship.dived else 1)
    if roll(battle, table, attacker, What.LOCATION, 1) <= 6 - system_faces:
        return Action.FIRE
    system = roll(battle, table, attacker, What.SYSTEM, 1)
    if system >= rules.rudder_hit_from:
        return Action.AIM_RUDDERS
    return Action.AIM_WEAPON if system >= rules.weapon_hit_from else Action.AIM_SAILS


@jit
def most_dangerous_weapon(ship: ShipState) -> int:
    """Of the weapons in sight: one that bears, then the most damage dice a round."""
    worst = NO_WEAPON
    for k in range(ship.weapon_count):
        weapon = ship.weapons[k]
        in_sight = not (weapon.lost or weapon.concealed)
        if in_sight and (worst == NO_WEAPON or _outranks(ship, weapon, ship.weapons[worst])):
            worst = k
    return worst


@jit
def _outranks(ship: ShipState, weapon: WeaponState, other: WeaponState) -> bool:
    if (weapon.arc == ship.facing) != (other.arc == ship.facing):
        return weapon.arc == ship.facing
    return weapon.dice * other.rate > other.dice * weapon.rate


@jit
def _random_weapon(battle: BattleState, table: Table, attacker: ShipState, ship: ShipState) -> int:
    surviving = 0
    for k in range(ship.weapon_count):
        surviving += not ship.weapons[k].lost
    to_skip = pick(battle, table, attacker, What.WEAPON_PICK, surviving)
    for k in range(ship.weapon_count):
        if not ship.weapons[k].lost:
            if to_skip == 0:
                return k
            to_skip -= 1
    return NO_WEAPON


@jit
def _past_armor(battle: BattleState, ship: ShipState, damage: int, armor: int) -> int:
    return max(0, damage - armor - battle.rules.roll_armor * ship.rolled)


@jit
def _hit_hull(
    battle: BattleState, table: Table, ship: ShipState, weapon: WeaponState, damage: int
) -> None:
    armor = ship.armor
    if battle.at_sea and weapon.incendiary:
        armor = max(0, armor - ship.scorching)  # earlier flames have used up this much of it
        ship.scorching = min(ship.armor, ship.scorching + damage)
    damage_hull(battle, table, ship, _past_armor(battle, ship, damage, armor))


@jit
def crash_into(battle: BattleState, table: Table, ship: ShipState, damage: int) -> None:
    """Damage from a ram or a collision, against which a Roll is no help."""
    damage_hull(battle, table, ship, max(0, damage - ship.armor * battle.rules.armor_stops_rams))


@jit
def damage_hull(battle: BattleState, table: Table, ship: ShipState, damage: int) -> None:
    ship.hull -= damage
    add_to_tally(ship, Tally.DAMAGE, damage)
    note(battle, table, ship, What.HULL_HIT, ship.hull, damage)


@jit
def _hit_sails(battle: BattleState, table: Table, ship: ShipState, damage: int) -> None:
    damage = _past_armor(battle, ship, damage, battle.rules.sail_armor)
    note(battle, table, ship, What.SAIL_HIT, 0, damage)
    ship.sails.damage += damage
    if ship.sails.damage >= battle.rules.sail_strength:
        lose_sail(battle, table, ship)


@jit
def _hit_rudders(battle: BattleState, table: Table, ship: ShipState, damage: int) -> None:
    damage = _past_armor(battle, ship, damage, battle.rules.rudder_armor)
    note(battle, table, ship, What.RUDDER_HIT, 0, damage)
    ship.rudders.damage += damage
    if ship.rudders.damage >= battle.rules.rudder_strength:
        lose_rudder(battle, table, ship)


@jit
def lose_sail(battle: BattleState, table: Table, ship: ShipState) -> None:
    _lose_section(ship.sails)
    ship.speed = min(ship.speed, top_speed(ship))
    add_to_tally(ship, Tally.SAILS_LOST, 1)
    note(battle, table, ship, What.SAIL_LOST, 0, ship.sails.left)


@jit
def lose_rudder(battle: BattleState, table: Table, ship: ShipState) -> None:
    _lose_section(ship.rudders)
    add_to_tally(ship, Tally.RUDDERS_LOST, 1)
    note(battle, table, ship, What.RUDDER_LOST, 0, ship.rudders.left)


@jit
def _lose_section(sections: Sections) -> None:
    sections.left -= 1
    sections.damage = 0
    if sections.left == 0:
        sections.fire = Fire.OUT


@jit
def _ignite(
    battle: BattleState,
    table: Table,
    attacker: ShipState,
    weapon: WeaponState,
    sections: Sections,
    place: int,
) -> None:
    rules = battle.rules
    can_catch = sections.left > 0 and sections.fire == Fire.OUT
    if not (weapon.incendiary and rules.fire_spreads and can_catch):
        return
    if roll(battle, table, attacker, What.IGNITION, 1) <= rules.ignites_up_to:
        sections.fire = Fire.KINDLED
        note(battle, table, enemy_of(battle, attacker), What.ABLAZE, place, 0)


@jit
def _hit_weapon(battle: BattleState, table: Table, ship: ShipState, k: int, rolled: int) -> None:
    weapon, rules = ship.weapons[k], battle.rules
    damage = _past_armor(battle, ship, rolled, rules.weapon_armor)
    note(battle, table, ship, What.WEAPON_HIT, k, damage)
    fallen = rolled // 2 // rules.hand_strength
    if fallen > 0 and rules.weapon_crew_damage == WeaponCrewDamage.EACH:
        fallen = weapon.hands
    _fell_gunners(battle, table, ship, weapon, min(fallen, weapon.hands))
    weapon.damage += damage
    if weapon.damage >= rules.weapon_strength:
        lose_weapon(battle, table, ship, k)


@jit
def _fell_gunners(
    battle: BattleState, table: Table, ship: ShipState, weapon: WeaponState, fallen: int
) -> None:
    """Sailors fall first, then marines, and last the captain, who is one of the sailors."""
    marines = min(ship.marines, fallen - min(fallen, max(0, ship.sailors - 1)))
    weapon.hands -= fallen
    ship.sailors -= fallen - marines
    ship.marines -= marines
    count_fallen(battle, table, ship, False, fallen - marines)
    count_fallen(battle, table, ship, True, marines)


@jit
def lose_weapon(battle: BattleState, table: Table, ship: ShipState, k: int) -> None:
    weapon = ship.weapons[k]
    weapon.lost = True
    weapon.hands = weapon.damage = 0
    add_to_tally(ship, Tally.WEAPONS_LOST, 1)
    note(battle, table, ship, What.WEAPON_LOST, k, 0)
