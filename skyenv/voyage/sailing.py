"""The rules of a voyage, compiled as the battle's are."""

import numpy as np
from numpy.typing import NDArray

from skyenv.engine.dice import judge, succeeded
from skyenv.engine.jit import jit, kernel
from skyenv.engine.records import Records, Row
from skyenv.engine.streams import draw, fraction, throw_die
from skyenv.engine.table import What
from skyenv.voyage.state import Chart, End, Hand, LegState, Passage, VoyageState

MOST_ROUNDS = 1000
"""A ship that has not cleared its shard by then never will."""


@kernel
def sail(voyages: Records, crews: Records, charts: Records, legs: Records, one_step: bool) -> None:
    """Sail each voyage on until it ends or meets pirates."""
    for number in range(len(voyages)):
        voyage = voyages[number]
        while voyage.end == End.NONE and not voyage.meeting:
            _take_step(voyage, crews[number], charts[0], legs)  # type: ignore[arg-type]
            if one_step:
                break


@jit
def _take_step(voyage: VoyageState, crew: Row[Hand], chart: Chart, legs: Row[LegState]) -> None:
    leg = legs[voyage.leg]
    if voyage.last == Passage.LANDFALL:
        voyage.last = Passage.DEPARTURE
        _leave_shard(voyage, chart, leg)
    elif voyage.days_to_go == 0:
        voyage.last = Passage.LANDFALL
        _make_landfall(voyage, crew, chart, leg, len(legs))
    else:
        voyage.last = Passage.DAY
        voyage.day += 1
        _navigate(voyage, chart, leg)
        _breathe_thin_air(voyage, crew, chart)
        _keep_lookout(voyage, leg)


@jit
def _leave_shard(voyage: VoyageState, chart: Chart, leg: LegState) -> None:
    """Accelerate and then Climb, each tried once a round until it succeeds."""
    voyage.rounds, voyage.days_to_go, voyage.new_course = 0, leg.days, False
    to_make = 2
    while to_make > 0 and voyage.rounds < MOST_ROUNDS:
        voyage.rounds += 1
        to_make -= _passes(chart, 3, chart.seamanship, _roll(voyage, 3))
    if to_make > 0:
        voyage.end = End.GROUNDED


@jit
def _navigate(voyage: VoyageState, chart: Chart, leg: LegState) -> None:
    voyage.dice = chart.navigation_dice + voyage.added_dice
    voyage.total = _roll(voyage, voyage.dice)
    voyage.on_course = _passes(chart, voyage.dice, chart.navigator, voyage.total)
    if voyage.on_course:
        voyage.days_to_go -= 1
        voyage.added_dice = 0
    elif voyage.dice + 1 < chart.lost_at_dice:
        voyage.added_dice += 1
    elif chart.try_nearest_shard and not voyage.new_course:
        _make_for_nearest_shard(voyage, leg)
    else:
        voyage.end = End.LOST


@jit
def _make_for_nearest_shard(voyage: VoyageState, leg: LegState) -> None:
    elsewhere = min(leg.nearest_shard, max(1, leg.days - voyage.days_to_go))
    voyage.new_course, voyage.added_dice = True, 0
    voyage.diverted = elsewhere < voyage.days_to_go
    voyage.days_to_go = min(elsewhere, voyage.days_to_go)


@jit
def _breathe_thin_air(voyage: VoyageState, crew: Row[Hand], chart: Chart) -> None:
    for hand in crew:
        if _is_fit(hand) and not hand.native:
            hand.fatigue += not _passes(chart, 3, hand.strength, _roll(voyage, 3))
            voyage.collapses += not _is_fit(hand)
    _muster(voyage, crew)
    if voyage.end == End.NONE and voyage.days_to_go > 0 and voyage.sailors + voyage.marines == 0:
        voyage.end = End.ADRIFT


@jit
def _keep_lookout(voyage: VoyageState, leg: LegState) -> None:
    sighted = fraction(draw(voyage)) < leg.pirate_chance
    if sighted and voyage.end == End.NONE and voyage.sailors + voyage.marines > 0:
        voyage.meeting, voyage.meeting_seed = True, draw(voyage)
        voyage.meetings += 1


@jit
def _make_landfall(
    voyage: VoyageState, crew: Row[Hand], chart: Chart, leg: LegState, legs: int
) -> None:
    if voyage.diverted or voyage.leg + 1 == legs:
        voyage.end = End.DIVERTED if voyage.diverted else End.ARRIVED
        return
    voyage.leg += 1
    for hand in crew:
        hand.fatigue = max(0, int(hand.fatigue) - chart.healing * leg.rest_hours)
    _muster(voyage, crew)
    if voyage.sailors + voyage.marines == 0:
        voyage.end = End.GROUNDED


@kernel
def bury(
    voyages: Records, crews: Records, chosen: NDArray[np.int64], left: NDArray[np.int64]
) -> None:
    """End each meeting. `left` has the sailors and the marines who came through it."""
    for row in range(len(chosen)):
        voyage, crew = voyages[chosen[row]], crews[chosen[row]]
        _fell(voyage, crew, False, voyage.sailors, left[row, 0])
        _fell(voyage, crew, True, voyage.marines, left[row, 1])
        _muster(voyage, crew)
        voyage.meeting = False


@jit
def _fell(voyage: VoyageState, crew: Row[Hand], marines: bool, fought: int, left: int) -> None:
    """Each who fought is as likely to be among the fallen as any other."""
    to_fall = fought - left
    for hand in crew:
        if to_fall > 0 and _is_fit(hand) and hand.marine == marines:
            hand.fallen = throw_die(voyage, fought) <= to_fall
            voyage.fallen += hand.fallen
            to_fall -= hand.fallen
            fought -= 1


@jit
def _muster(voyage: VoyageState, crew: Row[Hand]) -> None:
    voyage.sailors = voyage.marines = 0
    for hand in crew:
        voyage.sailors += _is_fit(hand) and not hand.marine
        voyage.marines += _is_fit(hand) and bool(hand.marine)


@jit
def _is_fit(hand: Hand) -> bool:
    return not hand.fallen and hand.fatigue < hand.strength


@jit
def _roll(voyage: VoyageState, dice: int) -> int:
    total = 0
    for _ in range(dice):
        total += throw_die(voyage, 6)
    return total


@jit
def _passes(chart: Chart, dice: int, skill: int, total: int) -> bool:
    """A plain check, as a maneuver's is."""
    return succeeded(judge(chart.rules, What.MANEUVER, dice, skill, total))
