"""Intervals and verdicts, on made-up adaptations whose truth is known."""

from dataclasses import astuple

import numpy as np
import pytest

from skyagents.captains.doctrines import DOCTRINES
from skyagents.lab.dominance import dominance_of
from skyagents.lab.estimates import Pooled
from skyagents.lab.measuring.trials import Ban, Trials
from skyagents.lab.prices import prices_of
from skyenv import Action, load_scenario

ADAPTATIONS = 6


def noisy(truth, dice, own, seed=0):
    """Adaptations that differ by `own`, each measured to within `dice`."""
    shape = (ADAPTATIONS, *np.shape(truth))
    noise = np.random.default_rng(seed).normal(0, np.hypot(dice, own), shape)
    return Pooled(truth + noise, np.full(shape, dice**2))


def as_parts(**figures):
    return [
        {
            name: np.stack([each.means[n], each.variances[n]]) if type(each) is Pooled else each
            for name, each in figures.items()
        }
        for n in range(ADAPTATIONS)
    ]


@pytest.mark.parametrize("own", [0, 0.01, 0.05])
def test_intervals_hold_the_truth_however_much_adaptations_differ(own):
    pooled = noisy(np.full(3000, 0.5), 0.01, own)
    intervals = np.array([pooled[n].estimate().ci95 for n in range(3000)])
    assert 0.94 < np.mean((intervals[:, 0] < 0.5) & (intervals[:, 1] > 0.5)) < 0.99


def test_adaptations_that_agree_by_luck_are_no_surer_than_their_dice():
    _, (low, high) = Pooled(np.full(4, 0.5), np.full(4, 0.02**2)).estimate()
    assert (low, high) == pytest.approx((0.5 - 0.0196, 0.5 + 0.0196), abs=1e-4)


def test_testing_many_worthless_orders_seldom_finds_one_that_matters():
    studies = [noisy(np.zeros(48), 0.005, 0.02, seed) for seed in range(300)]
    assert np.mean([study.differs_from(0).any() for study in studies]) < 0.09


def test_a_ratio_takes_in_an_adaptation_that_counted_nothing():
    share, (low, high) = Pooled.ratio(np.array([30, 0, 10]), np.array([60, 0, 40])).estimate()
    assert low < share == pytest.approx(0.4) and high > 0.5


def test_a_price_is_the_loss_of_the_side_that_is_banned():
    truths = {
        Ban(0, Action.RAM): (0.4, 0.2, "matters"),
        Ban(1, Action.RAM): (0.7, 0.1, "matters"),
        Ban(1, Action.ROLL): (0.5, -0.1, "better without"),
        Ban(0, Action.CUT): (0.6, 0, "worth little"),
        Ban(0, Action.DIVE): (0.6, 0, "too close to tell"),
    }
    scores = noisy(np.array([0.6, *(score for score, _, _ in truths.values())]), 0.003, 0)
    scores.means[:, -1] += [-0.1, 0.1] * 3
    uses = noisy(np.ones((6, 2, len(Action))), 0.01, 0)
    uses.means[:] = 0
    uses.means[:, :, 1, Action.LAUNCH] = 0.001
    parts = as_parts(score=scores, orders=uses, used=uses, games=np.full(6, 100))
    prices = prices_of(Trials((load_scenario("raid"),), tuple(truths)), parts)
    truths[1, Action.LAUNCH] = 0, 0, "too close to tell"
    for price in prices:
        _, lost, verdict = truths.get((price.side, Action[price.order]), (0, 0, "never usable"))
        assert (price.price, price.verdict) == (pytest.approx(lost, abs=0.01), verdict)
    assert len(prices) == 48


def cross_table(table):
    parts = as_parts(cross=noisy(table, 0.004, 0), cross_games=np.full(table.shape, 100))
    return dominance_of(["adapted", *DOCTRINES], parts)


def test_a_cycle_is_found_and_its_captains_share_the_equilibrium():
    table = np.full((5, 5), 0.5)
    table[:3, :3] += 0.2 * np.array([[0, 1, -1], [-1, 0, 1], [1, -1, 0]])
    table[3:, :3], table[:3, 3:] = 0.2, 0.8
    found = cross_table(table)
    assert found.cycles == [["adapted", "boarder", "gunner"]]
    for each in found.equilibrium:
        share = (each.captain in found.cycles[0]) / 3
        assert each.ci95[0] <= share <= each.ci95[1] < share + 0.05


def test_a_doctrine_is_nearly_as_good_only_in_the_seat_where_it_is():
    table = np.full((5, 5), 0.6)
    table[1:, 0], table[0, 1:] = [0.59, 0.3, 0.3, 0.3], [0.8, 0.4, 0.61, 0.8]
    found = cross_table(table)
    good = [astuple(each)[:3] for each in found.doctrines if each.verdict != "worse"]
    assert good == [
        (0, "boarder", "nearly as good"), (1, "gunner", "better"), (1, "rammer", "nearly as good"),
    ]  # fmt: skip
