"""The one function that answers whatever a captain is asked."""

from skyagents.captains.doctrines.deck import boarding_order
from skyagents.captains.doctrines.guns import choose_target
from skyagents.captains.doctrines.helm import choose_range, choose_stance
from skyagents.captains.doctrines.maneuvers import next_maneuver
from skyagents.captains.doctrines.signals import allows, first_allowed
from skyagents.captains.doctrines.tempers import Temper
from skyenv.engine.features import Situation
from skyenv.engine.jit import jit
from skyenv.terms import Action


@jit
def next_order(temper: Temper, seen: Situation, legal: int) -> int:
    """One of the orders in the bit set `legal`, whatever the scenario forbids."""
    if seen.asked_stance:
        order = choose_stance(temper, seen, legal)
    elif seen.asked_range:
        order = choose_range(temper, seen, legal)
    elif seen.asked_maneuver:
        order = next_maneuver(temper, seen, legal)
    elif seen.asked_boarding:
        order = boarding_order(temper, seen, legal)
    elif seen.asked_target:
        order = choose_target(temper, seen, legal)
    else:
        order = Action.WAIT.value
    return order if allows(legal, order) else first_allowed(legal)
