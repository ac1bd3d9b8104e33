"""The bit tricks behind masks and random orders, against the plain way."""

import numpy as np
import pytest

from skyenv import Action, SkyenvError, random_orders
from skyenv.captain import sample

RNG = np.random.default_rng(0)


@pytest.mark.parametrize("density", [0.05, 0.5, 1.0])
def test_luck_picks_its_share_of_the_legal_orders(density):
    flags = RNG.integers(-128, 128, (2000, len(Action)), np.int8)
    masks = flags * (RNG.random(flags.shape) < density)
    masks = masks[masks.any(axis=1)]
    luck = RNG.random(len(masks))
    legal = [mask.nonzero()[0] for mask in masks]
    expected = [each[int(number * len(each))] for each, number in zip(legal, luck, strict=True)]
    assert random_orders(masks, luck).tolist() == expected


def test_a_lone_order_is_picked_with_any_luck():
    for luck in (0, np.nextafter(1, 0)):
        picked = random_orders(np.eye(len(Action)), np.full(len(Action), luck))
        assert picked.tolist() == list(Action)


@pytest.mark.parametrize("draw", [random_orders, sample])
@pytest.mark.parametrize("luck", [1, -0.1, np.nan])
def test_luck_out_of_range_is_refused(draw, luck):
    with pytest.raises(SkyenvError, match="luck must be"):
        draw(np.ones((3, len(Action))), [0.5, luck, 0.5])
