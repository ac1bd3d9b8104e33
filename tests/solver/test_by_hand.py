"""One-round battles, worked out with pencil and paper."""

import pytest

from skyagents.solver import solve
from skyenv import Action, Battle, RandomCaptain, Scenario
from tests.solver.battles import GUESS, MANEUVERS, battle, side


def test_one_shot_at_a_hull_with_nothing_left():
    hulk = {"damage": 63, "rudders_lost": 1}
    quarry = {"ship": "sloop", "role": "quarry", "weapons": [], "condition": hulk}
    keys = {"rounds": 1, "range": 1, "first_stage": "attack", "sides": [{"ship": "sloop"}, quarry]}
    # 13 or under hits in 181 rolls of 216, of which 4 are critical. Six dice fail to pass AD 8 in
    # 28 rolls. Only the sails, 4 faces of a system hit, keep a hit from the hull.
    pierces = 177 / 216 * (1 - 28 / 6**6) + 4 / 216
    assert solve(Scenario.model_validate(keys)).score == pytest.approx(
        pierces * (1 - 2 / 6 * 4 / 6)
    )


def test_a_chase_that_turns_on_the_contest():
    # Only the advantage gives the lead of 3. Equal captains tie in 4,332 rolls of six dice.
    chase = battle(side(), side(role="quarry", speed=1), range=3, objective={"range": 0})
    assert solve(chase).score == pytest.approx((1 - 4332 / 6**6) / 2)


def test_one_bout_against_a_crew_that_holds():
    solution = solve(battle(side(sailors=1), side(role="quarry", sailors=1), engaged=True))
    # The boarder needs 9 against a hold, 10 against a boarder and 11 against a cutter.
    assert solution.score == pytest.approx(81 / 216)
    # A quarry that may not hold leaves the hunter [[135, 0], [108, 135]], in 216ths.
    assert solution.score_without(1, Action.HOLD) == pytest.approx(135**2 / 162 / 216)
    assert solution.score_without(0, Action.BOARD) == pytest.approx(0)
    against_random = (81 + 108 + 135) / 3 / 216, 1 - 81 / 216 / 3
    assert solution.best_responses(RandomCaptain()) == pytest.approx(against_random)


def test_a_guess_at_the_stance_is_mixed():
    solution = solve(GUESS)  # the matrix is [[1, 0], [0, 0.4]]
    assert solution.score == pytest.approx(2 / 7)
    assert solution.mixed_states == 1
    for number in range(2):
        observation, mask = Battle(GUESS, 0).observe(number)
        odds = solution.captain.probabilities(observation[None], mask[None])[0]
        assert odds[[Action.CLOSE, Action.WITHDRAW]] == pytest.approx([2 / 7, 5 / 7])
    assert solution.best_responses(RandomCaptain()) == pytest.approx((0.5, 0.8))
    assert solution.exploitability(RandomCaptain()) == pytest.approx(0.15)


def test_a_battle_with_no_choice_has_no_states():
    mute = {"forbid": [*MANEUVERS, "close", "withdraw"]}
    solution = solve(battle(side() | mute, side(role="quarry") | mute))
    assert (solution.score, solution.states) == (0, 0)
    assert solution.best_responses(solution.captain) == (0, 1)
