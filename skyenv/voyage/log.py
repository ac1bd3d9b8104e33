"""One voyage, told day by day."""

from collections.abc import Iterator
from dataclasses import dataclass

from skyenv.batch import BattleBatch
from skyenv.captain import Captain
from skyenv.engine.opening import variant_for
from skyenv.engine.seeds import spread_seed
from skyenv.inputs import check_seed
from skyenv.render.words import tell_ending
from skyenv.terms import Ending, counted
from skyenv.voyage.fleet import Fleet
from skyenv.voyage.loading import Voyage
from skyenv.voyage.state import End, Passage, VoyageState

_ENDS = {
    End.ARRIVED: "{ship} arrives after {days}.",
    End.DIVERTED: "{ship} makes a shard after {days}, and gives up the voyage.",
    End.GROUNDED: "{ship} cannot leave the shard, and gives up the voyage after {days}.",
    End.LOST: "{ship} is lost for good after {days}.",
    End.ADRIFT: "No hand is fit, and {ship} drifts away after {days}.",
    End.TAKEN: "{ship} is taken after {days}.",
    End.WRECKED: "{ship} is wrecked after {days}.",
}


@dataclass(frozen=True)
class VoyageLog:
    voyage: str
    seed: int
    end: str
    days: int
    """Under sail."""
    meetings: int
    hands_fallen: int
    collapses: int
    story: list[str]


def sail_one(
    voyage: Voyage, captain: Captain, pirate_captain: Captain, seed: int | None = None
) -> VoyageLog:
    """The first of the sailings that `sail_many` makes from this seed."""
    seed = check_seed(seed)
    fleet = Fleet(voyage, (captain, pirate_captain), spread_seed(seed, 1))
    story: list[str] = []
    while fleet.under_way:
        before = fleet.voyages.copy()[0]
        fleet.sail(one_step=True)
        now = fleet.voyages.copy()[0]
        story += _step(voyage, before, now)
        if battles := fleet.fight():
            story += _meeting(voyage, battles, now, fleet.voyages[0])
    last: VoyageState = fleet.voyages[0]
    story.append(_ENDS[last.end].format(ship=voyage.ship.name, days=counted(last.day, "day")))
    figures = map(int, (last.day, last.meetings, last.fallen, last.collapses))
    days, meetings, fallen, collapses = figures
    end = End(last.end).name.lower()
    return VoyageLog(voyage.sheet.name, seed, end, days, meetings, fallen, collapses, story)


def _step(voyage: Voyage, before: VoyageState, now: VoyageState) -> Iterator[str]:
    leg = voyage.sheet.legs[before.leg]
    shard = leg.to or f"the end of leg {before.leg + 1}"
    if now.last == Passage.DAY:
        yield from _day(voyage, shard, before, now)
    elif now.last == Passage.DEPARTURE and now.end == End.NONE:
        yield (
            f"{voyage.ship.name} climbs clear in {now.rounds} rounds, bound for {shard}: "
            f"{counted(leg.days, 'day')} on course. {_fit(now)}"
        )
    elif now.leg > before.leg:
        yield f"Landfall at {shard}, and {counted(leg.rest_hours, 'hour')} of rest."


def _day(voyage: Voyage, shard: str, before: VoyageState, now: VoyageState) -> Iterator[str]:
    course = f"on course, {now.days_to_go} to go" if now.on_course else "off course"
    check = f"{now.dice}d against {voyage.sheet.navigator}"
    yield f"Day {now.day}: navigation, {check}: {now.total}, {course}."
    if now.new_course and not before.new_course:
        goal = "another shard" if now.diverted else shard
        yield f"  Lost. A new course is set for {goal}, {counted(now.days_to_go, 'day')} off."
    if collapses := now.collapses - before.collapses:
        yield f"  The thin air fells {counted(collapses, 'hand')}. {_fit(now)}"


def _meeting(
    voyage: Voyage, battles: BattleBatch, before: VoyageState, now: VoyageState
) -> Iterator[str]:
    scenario, _ = variant_for(voyage.meeting, int(before.meeting_seed))
    names = [scenario.ship(side).name for side in range(2)]
    ending = tell_ending(Ending(battles.endings[0]), int(battles.winners[0]), names)
    rounds = battles.rounds[0] - battles.records["first_round"][0] + 1
    yield f"  {names[0]} attacks; the fight lasts {counted(rounds, 'round')}. {ending}"
    if fallen := now.fallen - before.fallen:
        yield f"  The battle costs {counted(fallen, 'hand')}. {_fit(now)}"


def _fit(now: VoyageState) -> str:
    return f"Fit: {counted(now.sailors, 'sailor')}, {counted(now.marines, 'marine')}."
