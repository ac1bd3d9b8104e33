import numpy as np
import pytest
from scipy.special import expit

from skyagents.arena.ratings import ELO, rate, tiers


def table(upper):
    upper = np.triu(upper, 1)
    return upper + np.tril(1 - upper.T, -1) + np.eye(len(upper)) / 2


def test_ten_to_one_is_400_points():
    scores = table([[0, 10 / 11], [0, 0]])
    points, _ = rate(scores, scores * (1 - scores), 1_000_000)
    assert points == pytest.approx([200, -200], abs=0.01)


@pytest.mark.parametrize(("games", "drawn"), [(20, 0), (200, 0), (200, 0.6)])
def test_intervals_cover_the_true_ratings(games, drawn):
    strengths, rng = np.array([0.5, 0.1, 0, -0.6]), np.random.default_rng(0)
    wins = expit(strengths[:, None] - strengths) - drawn * 0.4
    chances = np.stack([wins, np.full_like(wins, drawn * 0.8), 1 - wins - drawn * 0.8], axis=-1)
    covered = []
    for _ in range(400):
        shares = rng.multinomial(games, chances) / games
        means = shares @ [1, 0.5, 0]
        variances = np.triu(shares @ [1, 0.25, 0] - means**2, 1)
        points, reaches = rate(table(means), variances + variances.T, games)
        covered.append(abs(points - ELO * strengths) < reaches)
    assert 0.93 < np.mean(covered) < 0.975


@pytest.mark.parametrize("count", [2, 3, 32])
@pytest.mark.parametrize("games", [2, 1_000_000])
def test_sweeps_get_finite_ratings_in_order(count, games):
    scores = table(np.ones((count, count)))
    points, reaches = rate(scores, np.zeros_like(scores), games)
    assert np.isfinite([points, reaches]).all() and (reaches > 0).all()
    assert (np.diff(points) < 0).all() and points.sum() == pytest.approx(0, abs=1e-3)
    assert tiers(scores) == [[place] for place in range(count)]


def test_nothing_but_draws_leaves_equal_ratings_with_some_doubt():
    points, reaches = rate(np.full((3, 3), 0.5), np.zeros((3, 3)), 50)
    assert points == pytest.approx(0) and (reaches > 0).all()


def test_a_cycle_of_sweeps_is_one_tier():
    assert tiers(table([[0, 1, 0, 1], [0, 0, 1, 1], [0, 0, 0, 1], [0] * 4])) == [[0, 1, 2], [3]]
