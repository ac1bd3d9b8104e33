"""Checks, contests, the tape and the seeded stream."""

from collections import Counter

import numpy as np
import pytest
from scipy.stats import chisquare

from skyenv import Action, Battle, Outcome, OutOfDiceError, SkyenvError, What
from skyenv.engine.records import blank
from skyenv.engine.state import BattleState
from skyenv.engine.streams import draw, throw_die

from .table import TIE, Game, galley, scenario, ship

RACER = {"racer": {"size": 2, "speed": 12, "handling": 1, "sailors": 4, "watch": 1}}


def check_passes(dice, skill, total):
    """Heaving to rolls any number of dice; past 14, pressing adds the rest."""
    heaves = min(12, dice - 2)
    pressed = dice - 2 - heaves
    game = Game(ship("racer", seamanship=skill), hulls=RACER)
    game.round("heave_to " * heaves + "evade " * pressed, dice=[total] + [20] * pressed)
    assert game.checks(What.MANEUVER)[0] == f"{dice}/{skill}"
    return game.events(What.MANEUVER)[0].outcome is Outcome.SUCCESS


def test_a_check_succeeds_at_or_under_the_skill():
    assert check_passes(3, 12, 12)
    assert not check_passes(3, 12, 13)


@pytest.mark.parametrize(("dice", "total"), [(3, 5), (4, 8), (5, 11), (6, 14), (7, 17), (10, 26)])
def test_low_rolls_always_succeed(dice, total):
    assert check_passes(dice, 1, total)
    assert not check_passes(dice, 1, total + 1)


@pytest.mark.parametrize(("dice", "total"), [(3, 16), (4, 20), (5, 22), (6, 24), (7, 26), (9, 30)])
def test_high_rolls_always_fail(dice, total):
    assert not check_passes(dice, 30, total)
    assert check_passes(dice, 30, total - 1)


def test_failure_wins_where_sure_success_and_sure_failure_overlap():
    assert check_passes(16, 1, 43)
    assert not check_passes(16, 1, 44)


@pytest.mark.parametrize(
    ("rolls", "advantage"),
    [([11, 10], (1, 0)), ([12, 10], (0, 0)), ([13, 10], (0, 1)), ([18, 17], (1, 0))],
)
def test_the_larger_margin_wins_a_contest_even_if_both_fail(rolls, advantage):
    battle = Battle(scenario(galley(captain=14), range=5), dice=rolls)
    battle.order(0, Action.CLOSE)
    battle.order(1, Action.WITHDRAW)
    assert tuple(battle.record.ships["advantage"]) == advantage
    assert not battle.dice_left


def test_a_short_tape_names_the_roll_and_leaves_the_battle_as_it_was():
    battle = Battle(scenario(range=5), dice=TIE[:1])
    battle.order(0, Action.CLOSE)
    before = battle.record.tobytes()
    with pytest.raises(OutOfDiceError, match="captain contests, 3d"):
        battle.order(1, Action.TRACK)
    assert (battle.record.tobytes(), battle.dice_left) == (before, TIE[:1])
    battle.add_dice(TIE[1:])
    battle.order(1, Action.TRACK)
    assert not battle.dice_left


@pytest.mark.parametrize("total", [2, 19])
def test_a_total_that_the_dice_cannot_show_is_refused(total):
    with pytest.raises(SkyenvError, match="cannot be rolled"):
        Game().round("evade", dice=[total])


def stream_from(state):
    battle = blank(BattleState)[0]
    battle.stream = state
    return battle


@pytest.mark.parametrize(
    ("state", "outputs"),
    [
        (0, [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4, 0x06C45D188009454F]),
        (1234567, [6457827717110365317, 3203168211198807973, 9817491932198370423]),
    ],
)
@np.errstate(over="ignore")
def test_the_stream_is_splitmix64(state, outputs):
    battle = stream_from(state)
    assert [int(draw(battle)) for _ in outputs] == outputs


@pytest.mark.parametrize("faces", [2, 6, 7])
@np.errstate(over="ignore")
def test_dice_are_fair_and_independent(faces):
    battle = stream_from(faces)
    pairs = Counter((throw_die(battle, faces), throw_die(battle, faces)) for _ in range(5000))
    assert set(pairs) == {(a + 1, b + 1) for a in range(faces) for b in range(faces)}
    assert chisquare(list(pairs.values())).pvalue > 0.001


def test_neighboring_seeds_give_fair_first_rolls():
    battle, rolls = Battle(scenario()), Counter()
    for seed in range(3000):
        battle.restart(seed)
        rolls[int(battle.record.range)] += 1
    assert chisquare([rolls[hexes] for hexes in (10, 9, 8, 7)], [1000, 1000, 500, 500])[1] > 0.001
