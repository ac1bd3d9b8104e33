"""The orders that have a price, and those of them that a side ever gets to give."""

import numpy as np
from numpy.typing import NDArray

from skyagents.captains.doctrines import DOCTRINES
from skyagents.captains.loading import load
from skyagents.lab.measuring.trials import Ban
from skyenv import Action, BattleBatch, Captain, Deck, RandomCaptain, Request, Scenario, Stage
from skyenv.captain import Actions, consult
from skyenv.playout import play_out
from skyenv.render.orders import ORDERS_OF
from skyenv.sheets.deck import mixed, variants_of
from skyenv.terms import ACTION_COUNT

PRICED = {
    stage: [order for order in ORDERS_OF[stage] if order is not Action.DONE]
    for stage in (Stage.STANCE, Stage.MANEUVERS, Stage.TARGETS, Stage.BOARDING)
}
BANS = [Ban(side, order) for side in range(2) for orders in PRICED.values() for order in orders]

BATTLES = 4096
WHIMS = 0.0, 0.1, 0.3, 1.0
_PASSIVE = Action.TRACK, Action.HOLD_FIRE, Action.HOLD


def usable_bans(scenario: Scenario | Deck) -> tuple[Ban, ...]:
    """Those of orders that were open to their side in any of many battles of every style."""
    offered = np.zeros((2, ACTION_COUNT), np.bool_)
    scouts = [_Scout(load(name), offered) for name in DOCTRINES]
    batch = BattleBatch(_with_passive_orders(scenario), BATTLES // len(scouts), 0, autoreset=False)
    for scout in scouts:
        for rival in (scout, scouts[0]):
            batch.reset()
            for _ in play_out(batch, (scout, rival), np.arange(batch.size) % 2):
                pass
    forbids = [[{*each.sides[side].forbid} for each in variants_of(scenario)] for side in range(2)]
    barred = [set.intersection(*sets) for sets in forbids]
    return tuple(ban for ban in BANS if offered[ban] and ban.order not in barred[ban.side])


def _with_passive_orders(scenario: Scenario | Deck) -> Scenario | Deck:
    """Where the passive order is forbidden, the only other one is given without being offered."""
    if isinstance(scenario, Deck):
        parts = zip(map(_with_passive_orders, scenario.variants), scenario.chances, strict=True)
        return mixed(scenario.name, list(parts))
    sides = tuple(
        side.model_copy(update={"forbid": tuple(o for o in side.forbid if o not in _PASSIVE)})
        for side in scenario.sides
    )
    return scenario.model_copy(update={"sides": sides})


class _Scout:
    """A doctrine that gives some orders at random, and notes all that it is offered."""

    def __init__(self, doctrine: Captain, offered: NDArray[np.bool_]) -> None:
        self._doctrine, self._offered = doctrine, offered
        self._rng = np.random.default_rng(0)

    def decide(self, request: Request) -> Actions:
        for side in range(2):
            self._offered[side] |= request.masks[request.sides == side].any(axis=0)
        whims = np.take(WHIMS, request.slots // 2, mode="wrap")
        planned, any_order = consult(self._doctrine, request), consult(RandomCaptain(), request)
        return np.where(self._rng.random(len(request)) < whims, any_order, planned)
