"""Asks a captain for its odds in every question, and checks what it says."""

from typing import Any

import numpy as np

from skyagents.solver.captains import PerfectLookout
from skyagents.solver.pool import Reals
from skyagents.solver.questions import Questions, look
from skyagents.solver.recognition import marks_of_observations, marks_of_questions
from skyagents.solver.responses import Policy
from skyagents.solver.states import States
from skyenv import Action, SkyenvError
from skyenv.captain import Masks, Observations

_SLACK = 1e-3  # far above the rounding of a network


def check_odds_are_known(captain: object) -> None:
    gives_odds = callable(getattr(captain, "probabilities", None)) and not isinstance(captain, type)
    if not (gives_odds or isinstance(captain, PerfectLookout)):
        mend = "; skyagents.load gives a captain by name" if isinstance(captain, str) else ""
        raise SkyenvError(
            "an exact best response needs a captain with a probabilities(observations, masks) "
            f"method, such as a network or a doctrine, and {type(captain).__name__} has none{mend}"
        )


def policy_of(captain: Any, states: States) -> Policy:
    check_odds_are_known(captain)

    def policy(asked: Questions) -> Reals:
        observations, masks = look(states, asked)
        if isinstance(captain, PerfectLookout):
            return _scaled(captain.odds(marks_of_questions(states, asked), masks))
        # Many questions look alike, and a network's time is most of a best response's.
        marks = marks_of_observations(observations, masks)
        _, firsts, rows = np.unique(marks, return_index=True, return_inverse=True)
        return checked_odds(captain, observations[firsts], masks[firsts])[rows]

    return policy


def checked_odds(captain: Any, observations: Observations, masks: Masks) -> Reals:
    who = type(captain).__name__
    given = captain.probabilities(observations, masks.copy())  # it may write on its own
    try:
        chances = np.asarray(given, np.float64)
    except (TypeError, ValueError):
        raise SkyenvError(f"{who}: probabilities must be an array of numbers") from None
    if chances.shape != masks.shape:
        raise SkyenvError(f"{who}: expected shape {masks.shape}, not {chances.shape}")
    if not chances.min() >= 0:  # written so that NaN fails too
        raise SkyenvError(f"{who}: probabilities must be numbers, and none below 0")
    if (masked := (chances > 0) & (masks == 0)).any():
        order = Action(np.argwhere(masked)[0, 1]).name
        raise SkyenvError(f"{who}: it gives {order} a chance where that order is masked")
    sums = chances.sum(axis=1)
    if abs((worst := sums[abs(sums - 1).argmax()]) - 1) > _SLACK:
        raise SkyenvError(f"{who}: a row of probabilities must sum to 1, not {worst:g}")
    return _scaled(chances)


def _scaled(chances: Any) -> Reals:
    exact = np.ascontiguousarray(chances, np.float64)
    return np.asarray(exact / exact.sum(axis=1, keepdims=True))
