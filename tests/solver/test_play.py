"""The perfect captain, best responses and restricted games, against battles really fought."""

import gymnasium
import numpy as np
import pytest

import skyagents
from skyagents.solver import solve
from skyagents.solver.solution import _forbidding
from skyenv import Action, MemorylessCaptain, RandomCaptain, SkyenvError
from tests.solver.battles import CHASE, GUESS, MELEE, PURSUIT, battle, side


def holds(result, score):
    """Within twice the 95% interval."""
    return abs(result.score - score) < result.ci95[1] - result.ci95[0]


@pytest.mark.parametrize(("scenario", "memoryless"), [(PURSUIT, True), (CHASE, False)])
def test_perfect_play_scores_the_value_and_concedes_nothing(scenario, memoryless):
    solution = solve(scenario)
    perfect = solution.captain
    assert isinstance(perfect, MemorylessCaptain) == memoryless
    assert solution.mixed_states > 0
    assert holds(skyagents.match(perfect, "perfect", scenario, 30_000, seat=0), solution.score)
    best = solution.best_responses(perfect)
    assert best == pytest.approx((solution.score, 1 - solution.score), abs=1e-6)
    # Random orders lead it through states that perfect play never sees.
    for seat, most in enumerate(solution.best_responses(RandomCaptain())):
        low, high = skyagents.match(perfect, "random", scenario, 10_000, seat=seat).ci95
        assert best[seat] < low and low - (high - low) / 2 < most


@pytest.mark.parametrize("name", ["gunner", "midshipman"])
def test_nobody_beats_a_best_response(name):
    solution, captain = solve(CHASE), skyagents.load(name)
    assert solution.exploitability(captain) > 0.001
    for seat, most in enumerate(solution.best_responses(captain)):
        result = skyagents.match(solution.captain, captain, CHASE, 4000, seat=seat)
        assert result.score < most or holds(result, most)


def test_it_is_an_opponent_in_gymnasium():
    opponent = skyagents.load("perfect", MELEE)
    env = gymnasium.make("skyenv/Battle-v0", scenario=MELEE, opponent=opponent, seat=0)
    for seed in range(5):
        env.reset(seed=seed)
        over = False
        while not over:
            _, paid, over, _, _ = env.step(Action.HOLD)
        assert paid == -1


def test_with_no_scenario_it_plays_the_built_in_one(monkeypatch):
    monkeypatch.setattr("skyagents.captains.perfect.HOME", MELEE)
    env = gymnasium.make("skyenv/Battle-v0", scenario=MELEE, opponent=skyagents.load("perfect"))
    env.reset(seed=0)
    assert env.step(Action.HOLD)[1] <= 0


@pytest.mark.parametrize("scenario", [GUESS, CHASE])
def test_it_refuses_another_battle(scenario):
    with pytest.raises(SkyenvError, match="this situation cannot arise"):
        skyagents.match(solve(scenario).captain, "random", "raid", 2)


@pytest.mark.parametrize(
    ("number", "order"),
    [(0, "CLOSE"), (0, "RANGE_0"), (0, "RAM"), (0, "DONE"), (0, "FIRE"), (1, "FIRE"), (1, "HOLD")],
)
def test_giving_up_an_order_is_forbidding_it(number, order):
    solution = solve(CHASE)
    without = solution.score_without(number, Action[order])
    assert without == pytest.approx(
        solve(_forbidding(CHASE, number, Action[order])).score, abs=1e-7
    )
    assert (without - solution.score) * (1 if number else -1) > 0


def test_an_order_that_is_never_offered_is_worth_nothing():
    solution = solve(MELEE)
    assert solution.score_without(0, Action.CLIMB) == solution.score


def test_a_forbidden_passive_order_returns_when_nothing_else_is_left():
    must_fire = side(armed=True, forbid=["hold_fire", "aim_sails", "aim_rudders"])
    solution = solve(battle(must_fire, side(role="quarry"), range=1, first_stage="attack"))
    assert solution.score > 0
    assert solution.score_without(0, Action.FIRE) == 0


class Faulty(MemorylessCaptain):
    def __init__(self, fault):
        self.fault = fault

    def probabilities(self, observations, masks):
        return self.fault(masks / masks.sum(axis=1, keepdims=True))


@pytest.mark.parametrize(
    ("captain", "fault"),
    [
        ("admiral", "skyagents.load gives"),
        (skyagents.load("search"), "Search has none"),
        (Faulty(lambda odds: odds[:, 1:]), "expected shape"),
        (Faulty(lambda odds: odds * np.nan), "none below 0"),
        (Faulty(lambda odds: -odds), "none below 0"),
        (Faulty(lambda odds: odds * 2), "sum to 1, not 2"),
        (Faulty(lambda odds: odds + 0.01), "WAIT a chance"),
        (Faulty(lambda odds: "close"), "array of numbers"),
    ],
)
def test_a_best_response_needs_sound_probabilities(captain, fault):
    with pytest.raises(SkyenvError, match=fault):
        solve(GUESS).best_responses(captain)


@pytest.mark.parametrize("arguments", [(2, Action.FIRE), (0, 99), (0, "FIRE")])
def test_giving_up_needs_a_side_and_an_order(arguments):
    with pytest.raises(SkyenvError):
        solve(GUESS).score_without(*arguments)
