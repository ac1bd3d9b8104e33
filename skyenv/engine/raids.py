"""Ornithopter raids. Pilots who land are off their own ship's books until they fly home."""

from skyenv.engine.boarding import muster, step_forward, unfought, wins_bout
from skyenv.engine.dice import passes
from skyenv.engine.jit import jit
from skyenv.engine.ship import add_to_tally, count_fallen, enemy_of, hands, lose_hand, whose_turn
from skyenv.engine.state import BattleState, ShipState
from skyenv.engine.table import Table, What
from skyenv.terms import Action, Tally


@jit
def fly_next_ornithopter(battle: BattleState, table: Table) -> bool:
    """Fly one machine across. True when all have flown."""
    first, second = battle.ships[0], battle.ships[1]
    if battle.cursor == 0:
        _launch(first)
        _launch(second)
    if battle.cursor < first.party.launched + second.party.launched:
        ship = whose_turn(battle, first.party.launched)
        _fly(battle, table, ship)
        return False
    first.party.launched = second.party.launched = 0
    return True


@jit
def _launch(ship: ShipState) -> None:
    if ship.party.order == Action.LAUNCH:
        ship.party.launched = min(ship.ornithopters, ship.marines)
        add_to_tally(ship, Tally.RAIDS, 1)


@jit
def _fly(battle: BattleState, table: Table, ship: ShipState) -> None:
    dexterity = battle.rules.marine_dexterity
    aloft = ship.gliding or passes(battle, table, ship, What.GLIDE, 3, dexterity)
    if aloft and passes(battle, table, ship, What.FLIGHT, 3, dexterity):
        ship.marines -= 1
        ship.ornithopters -= 1
        if passes(battle, table, ship, What.LANDING, 3, dexterity):
            ship.party.pilots += 1
        else:
            ship.party.stranded += 1


@jit
def fight_next_raid_bout(battle: BattleState, table: Table) -> bool:
    """Fight one bout, or begin a wave. True when the raids are over."""
    first, second = battle.ships[0], battle.ships[1]
    for ship in (first, second):
        enemy = enemy_of(battle, ship)
        if ship.party.fresh_pilots + ship.party.fresh_stranded > 0 and hands(enemy) > 0:
            if unfought(enemy) == 0:  # outnumbered defenders fight again
                muster(enemy)
            _fight(battle, table, ship, enemy)
            return False
    raiders = (
        first.party.pilots + first.party.stranded + second.party.pilots + second.party.stranded
    )
    if battle.wave < battle.rules.waves and raiders > 0:
        battle.wave += 1
        for ship in (first, second):
            muster(ship)
            ship.party.fresh_pilots = ship.party.pilots
            ship.party.fresh_stranded = ship.party.stranded
        return False
    _fly_home(battle, table, first)
    _fly_home(battle, table, second)
    return True


@jit
def _fight(battle: BattleState, table: Table, ship: ShipState, enemy: ShipState) -> None:
    party = ship.party
    stranded = party.fresh_pilots == 0
    party.fresh_pilots -= not stranded
    party.fresh_stranded -= stranded
    marine_defends = step_forward(enemy, enemy.party.sailors == 0)
    modifier = -battle.rules.crash_penalty if stranded and battle.wave == 1 else 0
    if wins_bout(battle, table, ship, What.RAID_BOUT, True, marine_defends, modifier):
        lose_hand(battle, table, enemy, marine_defends)
    else:
        party.pilots -= not stranded
        party.stranded -= stranded
        count_fallen(battle, table, ship, True, 1)


@jit
def _fly_home(battle: BattleState, table: Table, ship: ShipState) -> None:
    party = ship.party
    ship.marines += party.pilots
    ship.ornithopters += party.pilots
    count_fallen(battle, table, ship, True, party.stranded)
    party.pilots = party.stranded = party.fresh_pilots = party.fresh_stranded = 0
