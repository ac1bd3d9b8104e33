"""The price of an order: the score that a side loses without it, once both sides have adapted."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from skyagents.lab.balance import games_of
from skyagents.lab.estimates import UNSURE, Estimate, Pooled
from skyagents.lab.measuring.adaptation import Arrays
from skyagents.lab.measuring.bans import BANS, PRICED
from skyagents.lab.measuring.trials import FREE, Trials

LITTLE = 0.05
MATTERS, HARMS, WORTH_LITTLE, UNUSABLE = "matters", "better without", "worth little", "never usable"
_STAGE_OF = {order.name: stage.name.lower() for stage in PRICED for order in PRICED[stage]}


@dataclass(frozen=True)
class Price:
    side: int
    order: str
    stage: str
    usable: bool
    verdict: str
    games: int
    price: float
    ci95: tuple[float, float]
    uses_a_battle: Estimate
    """Under strong play with nothing forbidden."""
    battles_with_it: Estimate


def prices_of(trials: Trials, parts: Sequence[Arrays]) -> list[Price]:
    scores, uses, used = Pooled.scores(parts), Pooled.of(parts, "orders"), Pooled.of(parts, "used")
    signs = np.array([1.0 - 2 * ban.side for ban in trials.bans])
    lost = (scores[FREE : FREE + 1] - scores[FREE + 1 :]) * signs
    tests = lost.is_within(LITTLE), ~lost.differs_from(0), lost.mean > 0
    verdicts = np.select(tests, [WORTH_LITTLE, UNSURE, MATTERS], HARMS)
    prices, never = [], Estimate(0.0, (0.0, 0.0))
    for ban in BANS:
        which = ban.side, ban.order.name, _STAGE_OF[ban.order.name]
        use = uses[FREE, *ban].estimate(0, np.inf), used[FREE, *ban].estimate()
        if (trial := trials.of(ban)) == FREE and use[0].value:
            # Too rare for the scouts to meet: only the battles in which it is given are at stake.
            prices.append(Price(*which, True, UNSURE, 0, 0.0, (0.0, use[1].ci95[1]), *use))
        elif trial == FREE:
            prices.append(Price(*which, False, UNUSABLE, 0, *never, never, never))
        else:
            verdict, price = str(verdicts[trial - 1]), lost[trial - 1].estimate(-1)
            games = games_of(parts, trial)
            prices.append(Price(*which, True, verdict, games, price.value, price.ci95, *use))
    return prices
