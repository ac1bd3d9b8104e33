"""Battles that are solved in an instant."""

from skyenv import Action, Scenario

MANEUVERS = [Action(number).name.lower() for number in range(Action.ACCELERATE, Action.DONE)]
AIMS = ["aim_sails", "aim_weapon", "aim_rudders"]
SKIFF = {"size": 1, "strength": 2, "armor": 3, "speed": 2, "handling": 1, "sailors": 2, "watch": 1}
SLING = {"space": 0, "max_range": 3, "dice": 1, "crew": 1}


def side(*maneuvers, armed=False, forbid=(), **keys):
    """A skiff that may make only these maneuvers."""
    weapons = [{"kind": "sling", "arc": "bow"}] * armed
    forbid = [*(each for each in MANEUVERS if each not in maneuvers), *forbid]
    return {"ship": "skiff", "weapons": weapons, "forbid": forbid} | keys


def battle(first, second, **keys):
    designs = {"hulls": {"skiff": SKIFF}, "weapon_kinds": {"sling": SLING}}
    return Scenario.model_validate({"rounds": 1, "sides": [first, second]} | designs | keys)


GUESS = battle(
    side(forbid=["track"]),
    side(role="quarry", forbid=["track"]),
    hulls={"skiff": SKIFF | {"speed": 3}},
    range=5,
    objective={"range": 0},
    rewards={"escape": 0.2},
)
"""Both closing is the hunter's win, both withdrawing a cheap loss, and anything else a dear one."""

VOLLEY = battle(
    side("climb", "roll", armed=True, forbid=AIMS, gunnery=9),
    side("climb", "evade", armed=True, forbid=AIMS, gunnery=11),
    range=2,
    first_stage="maneuvers",
    rules={"max_pressing": 1},
)
RAMMING = battle(
    side("ram", forbid=["withdraw"], captain=13),
    side("heave_to", role="quarry", speed=1, forbid=["grapple"]),
    range=2,
    objective={"engaged": True},
    rules={"ram_dice": 1, "collision_dice": 1, "max_pressing": 0},
)
MELEE = battle(
    side(sailors=1, marines=1), side(role="quarry"), rounds=2, engaged=True, rules={"waves": 1}
)


def _two_rounds(*maneuvers, **keys):
    """With a rolled range and every stage."""
    worn = {"armed": True, "condition": {"damage": 2, "rudders_lost": 1}}
    rules = {"sighting": [2, 2, 2, 2, 1, 1], "ram_dice": 1, "max_pressing": 0, "criticals": False}
    return battle(
        side("climb", "ram", forbid=["withdraw", "cut"], **worn),
        side(*maneuvers, forbid=["grapple"], **worn, **keys),
        rounds=2,
        rules=rules | {"sail_strength": 1, "weapon_strength": 1},
    )


PURSUIT = _two_rounds("accelerate", "climb", role="quarry")
CHASE = _two_rounds("accelerate", "roll", speed=1)
"""Perfect play in this one needs more than the observation."""
