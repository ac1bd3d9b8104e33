"""One line of words for each event."""

from collections.abc import Iterator, Sequence
from enum import Enum

from skyenv.engine.state import NOBODY
from skyenv.engine.table import Outcome, What
from skyenv.events import Event
from skyenv.terms import SIGHT, Action, Ending

_ROLLS = {
    What.SIGHTING: "Sighting",
    What.CONTEST: "{ship}'s captain contests",
    What.RUDDER_TEST: "{ship}'s captain works the extended rudders to {subject}",
    What.MANEUVER: "{ship} tries to {subject}",
    What.RAM_DAMAGE: "{ship} rams",
    What.PROW_DAMAGE: "{ship}'s prow bites",
    What.SHOT: "{ship} fires its {subject}",
    What.LOCATION: "  Location",
    What.SYSTEM: "  System",
    What.WEAPON_PICK: "  Which weapon",
    What.DAMAGE: "  Damage",
    What.IGNITION: "  Ignition",
    What.GLIDE: "{ship}'s untrained pilot tries to take wing",
    What.FLIGHT: "{ship}'s ornithopter tries to fly across",
    What.LANDING: "  Landing",
    What.RAID_BOUT: "{ship}'s pilot fights",
    What.ALONGSIDE: "{ship} tries to come alongside",
    What.COLLISION: "Collision damage to {ship}",
    What.GRAPNEL: "{ship} throws a grapnel",
    What.BOUT: "{ship}'s boarder fights",
    What.MORALE: "{ship}'s captain tries to rally the crew",
    What.CUT: "{ship} hacks at a line",
    What.FIREFIGHTING: "{ship} fights the fire in its {subject}",
    What.FLOODING: "{ship} takes on water",
}
_RESULTS = {
    What.ADVANTAGE: "{ship} has the advantage.",
    What.RANGE: "The range is {total}.",
    What.SPEED: "  Its speed is {total}.",
    What.FACING: "  Its {subject} arc bears.",
    What.HULL_HIT: "  {ship}'s hull takes {total} and has {subject} left.",
    What.SAIL_HIT: "  {ship}'s sails take {total}.",
    What.RUDDER_HIT: "  {ship}'s rudders take {total}.",
    What.WEAPON_HIT: "  {ship}'s {subject} takes {total}.",
    What.SAIL_LOST: "  {ship} loses a sail and has {total} left.",
    What.RUDDER_LOST: "  {ship} loses a rudder and has {total} left.",
    What.WEAPON_LOST: "  {ship}'s {subject} is wrecked.",
    What.ABLAZE: "  {ship}'s {subject} catch fire.",
    What.SINKING: "{ship} is sinking, and has {total} round{s} left.",
    What.SAILOR_LOST: "  {ship} loses {total} sailor{s}.",
    What.MARINE_LOST: "  {ship} loses {total} marine{s}.",
    What.ENGAGED: "{ship} makes {total} line{s} fast: the ships are engaged.",
    What.PARTED: "The lines part, and the ships are free.",
    What.FOOTHOLD: "{ship} gains a foothold.",
    What.FOOTHOLD_LOST: "{ship} loses its foothold.",
    What.SHAKEN: "{ship}'s crew is shaken, and will not board again.",
}
_ORDERS = {
    Action.CLOSE: "closes",
    Action.TRACK: "tracks",
    Action.WITHDRAW: "withdraws",
    Action.AIM_SAILS: "aims at the sails",
    Action.AIM_WEAPON: "aims at a weapon",
    Action.AIM_RUDDERS: "aims at the rudders",
    Action.HOLD: "holds",
    Action.GRAPPLE: "orders grapnels",
    Action.LAUNCH: "launches its ornithopters",
    Action.BOARD: "boards",
    Action.CUT: "orders the lines cut",
    Action.STRIKE: "strikes its colors",
}
_OUTCOMES = {
    Outcome.TRIPLE: "triple damage",
    Outcome.DOUBLE: "double damage",
    Outcome.SUCCESS: "success",
    Outcome.FAILURE: "failure",
    Outcome.JAM: "a jam",
    Outcome.BURST: "the weapon bursts",
    Outcome.COLLISION: "a collision",
}
_SHOT_OUTCOMES = _OUTCOMES | {Outcome.SUCCESS: "a hit", Outcome.FAILURE: "a miss"}
_ENDINGS = {
    Ending.ESCAPE: "Contact is lost",
    Ending.LIMIT: "The round limit is reached",
    Ending.CAPTURE: "{loser} captured",
    Ending.STRIKE: "The fight is given up",
    Ending.WRECK: "{loser} wrecked",
    Ending.OBJECTIVE: "The objective is gained",
}


def tell(events: Sequence[Event], names: Sequence[str], told: int = 0) -> Iterator[str]:
    """A line for each event but the first `told`, with a heading for each new round."""
    told_round = events[told - 1].round if told else 0
    for event in events[told:]:
        if event.round > told_round:
            told_round = event.round
            yield from ("", f"Round {told_round}")
        yield sentence(event, names)


def sentence(event: Event, names: Sequence[str]) -> str:
    if event.what in _ROLLS:
        outcomes = _SHOT_OUTCOMES if event.what is What.SHOT else _OUTCOMES
        outcome = f", {outcomes[event.outcome]}" if event.outcome else ""
        return f"{question(event, names)}: {event.total}{outcome}."
    if event.what is What.ORDER:
        return f"{names[event.side]} {_ORDERS[Action(int(event.subject))]}."
    if event.what is What.ENDING:
        return tell_ending(Ending(int(event.subject)), event.total, names)
    if event.what is What.RANGE and event.total > SIGHT:
        return f"The range passes {SIGHT}."
    if event.what is What.HULL_HIT and int(event.subject) < 0:
        return _fill("  {ship}'s hull takes {total} and breaks up.", event, names)
    if event.what is What.SINKING and event.total == 0:
        return _fill("{ship} goes down.", event, names)
    return _fill(_RESULTS[event.what], event, names)


def question(roll: Event, names: Sequence[str]) -> str:
    """A roll before its result: who, what, the dice and the target."""
    dice = f"{roll.dice}d" + ("" if roll.faces == 6 else str(roll.faces))
    if roll.modifier:
        dice += f" against {roll.skill + roll.modifier} ({roll.skill}{roll.modifier:+})"
    elif roll.skill:
        dice += f" against {roll.skill}"
    return f"{_fill(_ROLLS[roll.what], roll, names)}, {dice}"


def _fill(template: str, event: Event, names: Sequence[str]) -> str:
    subject = event.subject
    if isinstance(subject, Enum):
        subject = subject.name.lower().removeprefix("aim_").replace("turn_", "turn_to_")
        subject = subject.replace("_", " ")
    return template.format(
        ship=names[event.side],
        subject=subject,
        total=event.total,
        s="" if event.total == 1 else "s",
    )


def tell_ending(ending: Ending, winner: int, names: Sequence[str]) -> str:
    if winner == NOBODY:
        return _ENDINGS[ending].format(loser="Both ships are") + ". It is a draw."
    return _ENDINGS[ending].format(loser=f"{names[1 - winner]} is") + f". {names[winner]} wins."
