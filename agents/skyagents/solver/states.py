"""A battle's record as one integer, its key.

A record has three parts: the battle's own fields and the two ships. Few of each recur in many
states, so a pool keeps each once, as the words in which it differs from the opening.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from skyagents.solver.pool import Integers, Pool, enter
from skyenv.engine.jit import jit, kernel
from skyenv.engine.orders import forget_orders
from skyenv.engine.records import Records, blank, words
from skyenv.engine.round import can_resolve
from skyenv.engine.state import BattleState, ShipState, Step
from skyenv.engine.table import Table
from skyenv.terms import TALLY_COUNT, Action, Stage

PART_BITS = 21
PART_MASK = (1 << PART_BITS) - 1
SCENE = 2
"""The part that is neither ship. Theirs are numbered by side."""
_CURSORS = 1 << 20


class States(NamedTuple):
    """The parts of a scenario's states, and a battle to unpack them into."""

    parts: Pool
    opening: Integers
    spans: Integers
    """[part] The first of its words that play can change, and the end of them."""
    battles: Records
    words: Integers
    """The memory of `battles[0]`."""
    tables: Records
    changes: Integers


def new_states(opening: Records, parts: Pool) -> States:
    battles, tables = opening.copy(), blank(Table)
    tables["taped"] = tables["logging"] = True

    def word_of(address: int) -> int:
        """The first that begins at the address or after it."""
        return math.ceil((address - battles.ctypes.data) / 8)

    spans = []
    for side in range(2):
        ship = battles["ships"][0, side : side + 1]
        weapons = ship["weapons"][0]
        end = weapons.ctypes.data + weapons[: ship[0].weapon_count].nbytes
        spans.append((word_of(ship.ctypes.data), word_of(end)))
    spans.append((0, word_of(battles["rewards"].ctypes.data)))
    memory = words(battles)[0]
    changes = np.empty(2 * len(memory), np.int64)
    return States(parts, memory.copy(), np.array(spans), battles, memory, tables, changes)


@jit
def part_of(key: Any, part: int) -> Any:
    return key >> (part * PART_BITS) & PART_MASK


@jit
def with_part(key: Any, part: int, number: Any) -> Any:
    return key & ~(PART_MASK << (part * PART_BITS)) | number << (part * PART_BITS)


@jit
def unpack(states: States, key: int) -> BattleState:
    parts = states.parts
    for part in range(3):
        start, end = states.spans[part, 0], states.spans[part, 1]
        now, opening = states.words[start:end], states.opening[start:end]
        for word in range(len(now)):
            now[word] = opening[word]
        number = part_of(key, part)
        for k in range(parts.starts[number], parts.starts[number + 1], 2):
            now[parts.words[k]] = parts.words[k + 1]
    battle: BattleState = states.battles[0]
    return battle


@kernel
def pack(states: States) -> int:
    """The key of the battle as it now stands. That of one which is over leaves out the ships."""
    battle = states.battles[0]
    tidy(battle)
    key = 0
    for part in range(SCENE if battle.step == Step.OVER else 0, 3):
        start, end = states.spans[part, 0], states.spans[part, 1]
        now, opening, length = states.words[start:end], states.opening[start:end], 0
        for word in range(len(now)):
            if now[word] != opening[word]:
                states.changes[length], states.changes[length + 1] = word, now[word]
                length += 2
        key = with_part(key, part, enter(states.parts, states.changes, length))
    return key


@jit
def tidy(battle: BattleState) -> None:
    """Clear what no rule will read and no captain will see, so that more states are alike."""
    battle.seed = battle.stream = np.uint64(0)
    for side in range(2):
        ship = battle.ships[side]
        ship.decisions = 0
        for tally in range(TALLY_COUNT):
            ship.tally[tally] = 0
        ship.hull = max(ship.hull, -1)
        if battle.step != Step.ATTACK and battle.step != Step.GUNFIRE:
            for k in range(ship.weapon_count):
                ship.weapons[k].hands = 0  # they are manned afresh before each use
        if battle.step > Step.ATTACK:  # the round's end clears these before anyone is asked
            ship.stance, ship.advantage = Action.WAIT, False
            if not _has_yet_to_fire(battle.ships[1 - side]):
                ship.evasions, ship.rolled = 0, False


@jit
def _has_yet_to_fire(ship: ShipState) -> bool:
    for k in range(ship.weapon_count):
        if ship.weapons[k].aim != Action.WAIT:
            return True
    return False


@jit
def withdraw_orders(ship: ShipState) -> None:
    """Leave a captain with no picks made and no question to answer."""
    forget_orders(ship)
    ship.orders.stage, ship.orders.legal, ship.orders.weapon = Stage.NONE, 0, 0


class Moment(NamedTuple):
    """Play only ever passes to a later one."""

    round_number: int
    step: Step
    cursor: int
    sealed: bool
    """Whether nobody is being asked for orders."""


def by_moment(states: States, keys: Integers) -> dict[Moment, Integers]:
    clocks = np.empty(len(keys), np.int64)
    _read_clocks(states, keys, clocks)
    groups = {}
    for clock in np.unique(clocks).tolist():
        steps, within = divmod(clock, 2 * _CURSORS)
        moment = Moment(steps // len(Step), Step(steps % len(Step)), within // 2, within % 2 == 1)
        groups[moment] = keys[clocks == clock]
    return groups


@kernel
def _read_clocks(states: States, keys: Integers, clocks: Integers) -> None:
    for row in range(len(keys)):
        battle = unpack(states, keys[row])
        steps = battle.round_number * (Step.OVER + 1) + battle.step
        clocks[row] = (steps * _CURSORS + battle.cursor) * 2 + can_resolve(battle)
