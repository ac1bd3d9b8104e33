"""All chance goes through `check`, `roll` and `pick`."""

from skyenv.engine.jit import jit
from skyenv.engine.state import BattleState, ShipState
from skyenv.engine.streams import throw_die
from skyenv.engine.table import Outcome, Table, What, next_event, write_event
from skyenv.sheets.rules import Rules


@jit
def check(
    battle: BattleState,
    table: Table,
    ship: ShipState,
    what: What,
    subject: int,
    dice: int,
    skill: int,
    modifier: int,
) -> Outcome:
    """Roll at or under `skill + modifier`."""
    total = _throw(battle, table, ship, what, subject, dice, 6, skill, modifier)
    outcome = judge(battle.rules, what, dice, skill + modifier, total)
    if table.logging:
        table.log[table.logged - 1].outcome = outcome
    return outcome


@jit
def passes(
    battle: BattleState, table: Table, ship: ShipState, what: What, dice: int, skill: int
) -> bool:
    """A plain check, with no modifier."""
    return succeeded(check(battle, table, ship, what, 0, dice, skill, 0))


@jit
def margin(battle: BattleState, table: Table, ship: ShipState, skill: int, modifier: int) -> int:
    """By how much one side of a contest rolls under its skill."""
    return skill + modifier - _throw(battle, table, ship, What.CONTEST, 0, 3, 6, skill, modifier)


@jit
def roll(battle: BattleState, table: Table, ship: ShipState, what: What, dice: int) -> int:
    """The total of some dice. None are thrown for none."""
    return _throw(battle, table, ship, what, 0, dice, 6, 0, 0) if dice > 0 else 0


@jit
def pick(battle: BattleState, table: Table, ship: ShipState, what: What, count: int) -> int:
    """One of `count` things, numbered from 0. No die is thrown for one."""
    return _throw(battle, table, ship, what, 0, 1, count, 0, 0) - 1 if count > 1 else 0


@jit
def judge(rules: Rules, what: What, dice: int, target: int, total: int) -> Outcome:
    """The class of outcome that a check's total falls in."""
    if what == What.SHOT and rules.criticals:
        if total <= max(rules.triple_up_to, rules.double_up_to):
            return Outcome.TRIPLE if total <= rules.triple_up_to else Outcome.DOUBLE
        if total >= min(rules.jam_from, rules.burst_from):
            return Outcome.BURST if total >= rules.burst_from else Outcome.JAM
    if what == What.ALONGSIDE and total >= rules.collision_from:
        return Outcome.COLLISION
    best = max(target, rules.sure_success + rules.sure_success_per_die * (dice - 3))
    return (
        Outcome.SUCCESS if total <= min(best, _sure_failure(rules, dice) - 1) else Outcome.FAILURE
    )


@jit
def succeeded(outcome: Outcome) -> bool:
    return outcome.value <= Outcome.SUCCESS.value


@jit
def _sure_failure(rules: Rules, dice: int) -> int:
    if dice == 3:
        return rules.sure_failure
    return rules.sure_failure_on_four + rules.sure_failure_per_die * (dice - 4)


@jit
def _throw(
    battle: BattleState,
    table: Table,
    ship: ShipState,
    what: What,
    subject: int,
    dice: int,
    faces: int,
    skill: int,
    modifier: int,
) -> int:
    total = 0
    if not table.taped:
        for _ in range(dice):
            total += throw_die(battle, faces)
    elif _tape_fits(table, dice, faces):
        total = table.tape[table.tape_used]
        table.tape_used += 1
    else:
        # Rules cannot raise, so the step runs on with any total and its caller discards it.
        total = dice
        if not table.halted:
            write_event(table.wanted, battle, ship, what, subject, dice, faces, skill, modifier, 0)
            table.halted, table.logged_before_halt = True, table.logged
    if table.logging:
        event = next_event(table)
        write_event(event, battle, ship, what, subject, dice, faces, skill, modifier, total)
    return total


@jit
def _tape_fits(table: Table, dice: int, faces: int) -> bool:
    return (
        not table.halted
        and table.tape_used < table.tape_length
        and dice <= table.tape[table.tape_used] <= dice * faces
    )
