"""The same battles as game trees, by the plain enumerator of the odds, solved by OpenSpiel.

The trees have every pair of plans and every total of the dice, and merge no states.
"""

import functools
import itertools

import numpy as np
import pytest

from skyagents.solver import solve
from skyenv import Battle, RandomCaptain
from skyenv.engine import single
from skyenv.engine.endings import reward
from skyenv.engine.opening import openings
from skyenv.engine.records import blank, dtype_of
from skyenv.engine.round import can_resolve
from skyenv.engine.state import BattleState, Step
from skyenv.engine.table import Table
from skyenv.odds.enumeration import Enumeration, record_of
from skyenv.terms import ACTION_COUNT
from tests.solver.battles import GUESS, MELEE, RAMMING, VOLLEY

pyspiel = pytest.importorskip("pyspiel")


def tree_of(scenario):
    """In Gambit's format. A side knows all the history but the enemy's picks in this stage."""
    enumeration, tables = Enumeration(Battle(scenario, 0)), blank(Table)
    tables["taped"] = True
    lines, sets, numbers = ['EFG 2 R "" { "0" "1" } ""'], ({}, {}), itertools.count(1)

    @functools.cache
    def futures(state):
        ends, going = {}, {}
        for after, chance in enumeration.until({state: 1}, lambda b: not can_resolve(b)).items():
            if record_of(after).step == Step.OVER:
                paid = float(reward(record_of(after), 0))
                ends[paid] = ends.get(paid, 0) + chance
            else:
                going[after] = chance
        return ends, going

    def write(state, stage, picks):
        asked = [side for side in range(2) if record_of(state).ships[side].orders.legal]
        if not asked:
            ends, going = futures(state)
            odds = [f'"{k}" {p:.17f}' for k, p in enumerate([*ends.values(), *going.values()])]
            lines.append(f'c "" {next(numbers)} "" {{ {" ".join(odds)} }} 0')
            lines.extend(f't "" {next(numbers)} "" {{ {paid} {-paid} }}' for paid in ends)
            for after in going:
                write(after, next(numbers), ((), ()))
            return
        side = asked[0]
        legal = [
            k for k in range(ACTION_COUNT) if record_of(state).ships[side].orders.legal >> k & 1
        ]
        known = sets[side].setdefault((stage, picks[side]), len(sets[side]) + 1)
        names = " ".join(f'"{order}"' for order in legal)
        lines.append(f'p "" {side + 1} {known} "{side}-{known}" {{ {names} }} 0')
        for order in legal:
            battles = np.frombuffer(state, dtype_of(BattleState)).copy()
            single.play(battles, tables, *np.where([side == 0, side == 1], order, single.NO_ORDER))
            made = [(*own, order) if who == side else own for who, own in enumerate(picks)]
            write(battles.tobytes(), stage, made)

    write(openings(scenario).records.tobytes(), 0, ((), ()))
    return pyspiel.load_efg_game("\n".join(lines))


def best_responses(game, policy):
    start = game.new_initial_state()
    best = [pyspiel.TabularBestResponse(game, side, policy) for side in range(2)]
    return [(each.value_from_state(start) + 1) / 2 for each in best]


@pytest.mark.parametrize(
    "scenario", [GUESS, VOLLEY, RAMMING, MELEE], ids=["guess", "volley", "ramming", "melee"]
)
def test_open_spiel_agrees(scenario):
    game, solution = tree_of(scenario), solve(scenario)
    exact = best_responses(game, pyspiel.UniformRandomPolicy(game))
    assert solution.best_responses(RandomCaptain()) == pytest.approx(exact, abs=1e-9)
    solver = pyspiel.CFRPlusSolver(game)
    for _ in range(400):
        solver.evaluate_and_update_policy()
    # Best responses to its solution bound the true value from both sides.
    most, second = best_responses(game, solver.tabular_average_policy())
    assert 1 - second - 1e-9 <= solution.score <= most + 1e-9
    assert most - (1 - second) < 2e-3
