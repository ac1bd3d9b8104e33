"""What a captain is asked, and what each order means, for menus and the manual."""

from skyenv.captain import Observations
from skyenv.engine.features import situations_of
from skyenv.terms import SIGHT, Action, Stage


def _span(first: Action, last: Action) -> tuple[Action, ...]:
    return tuple(order for order in Action if first <= order <= last)


ORDERS_OF = {
    Stage.NONE: (Action.WAIT,),
    Stage.STANCE: _span(Action.CLOSE, Action.WITHDRAW),
    Stage.RANGE: _span(Action.RANGE_0, Action.ESCAPE),
    Stage.MANEUVERS: _span(Action.ACCELERATE, Action.DONE),
    Stage.TARGETS: _span(Action.HOLD_FIRE, Action.AIM_RUDDERS),
    Stage.BOARDING: _span(Action.HOLD, Action.STRIKE),
}
MANEUVERS = {o.name.lower(): o for o in ORDERS_OF[Stage.MANEUVERS] if o is not Action.DONE}

MEANINGS = {
    Action.WAIT: "Nothing to decide",
    Action.CLOSE: "Try to shorten the range",
    Action.TRACK: "Try to hold the range",
    Action.WITHDRAW: "Try to open the range",
    **{Action[f"RANGE_{hexes}"]: f"End the move at range {hexes}" for hexes in range(SIGHT + 1)},
    Action.ESCAPE: f"Pass range {SIGHT}, which ends the battle",
    Action.ACCELERATE: "Gain a point of speed",
    Action.CLIMB: "Attack from above now, and move slower next round",
    Action.TURN_PORT: "Bring the next arc to bear: bow, starboard, stern, port",
    Action.TURN_STARBOARD: "Bring the next arc to bear: bow, port, stern, starboard",
    Action.DIVE: "Move faster next round, and expose sails, weapons and rudders now",
    Action.EVADE: "Be harder to hit this round",
    Action.HEAVE_TO: "Shed a point of speed; more picks share one slot and add dice",
    Action.POSITION: "Gain on the next Captain contest",
    Action.RAM: "Ram with a spare point, and take half the damage; more picks share one slot",
    Action.ROLL: "Add armor against weapons, and fire none this round",
    Action.DONE: "Seal the maneuvers",
    Action.HOLD_FIRE: "Keep this weapon loaded",
    Action.FIRE: "Fire, and roll for where it hits",
    Action.AIM_SAILS: "Fire at the sails, at a penalty",
    Action.AIM_WEAPON: "Fire at the most dangerous weapon in sight, at a penalty",
    Action.AIM_RUDDERS: "Fire at the rudders, at a penalty",
    Action.HOLD: "Stand by the weapons, and repel any boarders",
    Action.GRAPPLE: "Come alongside and throw grapnels, at the risk of a collision",
    Action.LAUNCH: "Send marines across by ornithopter",
    Action.BOARD: "Fight for the enemy's deck; weapons are silent",
    Action.CUT: "Cut the lines; weapons are silent",
    Action.STRIKE: "Surrender",
}


def prompt(observation: Observations) -> str:
    """The question that an observation asks."""
    seen = situations_of(observation[None])[0]
    if seen.asked_stance:
        return "Your stance?"
    if seen.asked_range:
        return f"You may move up to {seen.lead}. Your range?"
    if seen.asked_maneuver:
        picks = [name for name in MANEUVERS for _ in range(seen[f"picked_{name}"])]
        plan = f"So far: {', '.join(picks)}. " * bool(picks)
        plan += f"Spare points to ram with: {seen.spare - seen.picked_ram}. " * bool(seen.spare)
        if seen.free_slots > 0:
            return f"{plan}Free slots: {seen.free_slots}. Your maneuver?"
        return f"{plan}No slot is free, and pressing on adds dice to the checks. Your maneuver?"
    if seen.asked_boarding:
        return "Your boarding order?"
    dice, needs = seen.weapon_dice, seen.weapon_to_hit
    more = f" ({seen.weapons_to_follow} more to follow)" * bool(seen.weapons_to_follow)
    return f"This weapon{more} does {dice}d, and hits unaimed on {needs} or under. Its target?"
