"""The invariants, over random play of the printed classes and of any valid scenario."""

from itertools import combinations_with_replacement

import pytest
from hypothesis import HealthCheck, given, reject, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from skyenv import Action, Rules
from skyenv.sheets import limits
from skyenv.sheets.classes import Hull, WeaponKind
from skyenv.sheets.side import Side
from skyenv.terms import Arc, Customization

from .invariants import check_battle
from .play import EAGER, UNIFORM
from .table import galley, scenario, ship

CLASSES = ["ornithopter", "sloop", "galley", "frigate", "man_o_war"]
PAIRINGS = [
    (setting, *pair)
    for setting, classes in {"sky": CLASSES, "sea": CLASSES[1:]}.items()
    for pair in combinations_with_replacement(classes, 2)
]
ROLES = [("hunter", "hunter"), ("hunter", "quarry"), ("guard", "hunter")]
SWITCHES = {
    "criticals": False,
    "pressing": "extra_checks",
    "max_pressing": 0,
    "accelerate_past_damage": True,
    "climb_bonus": 12,
    "ram_from_range_zero_only": True,
    "armor_stops_rams": False,
    "size_bonus_offset": 0,
    "size_bonus_on_aimed_fire": False,
    "system_hit_from": 6,
    "weapon_crew_damage": "each",
    "fire_spreads": False,
    "collision_speed": "relative",
    "grapnels_hold_a_round": True,
}


@pytest.mark.parametrize(("setting", "one", "other"), PAIRINGS)
def test_invariants_hold_for_every_pairing(setting, one, other):
    for seed, roles in enumerate(ROLES):
        kinds = (other, one) if seed % 2 else (one, other)
        sides = [ship(kind, role=role) for kind, role in zip(kinds, roles, strict=True)]
        fight = scenario(*sides, setting=setting, rounds=15)
        assert check_battle(fight, seed, UNIFORM if seed == 2 else EAGER).over


@pytest.mark.parametrize("switches", [*SWITCHES, " ".join(SWITCHES)], ids=[*SWITCHES, "all"])
def test_invariants_hold_under_other_switches(switches):
    rules = {name: SWITCHES[name] for name in switches.split()}
    fight = scenario(galley(customizations=["ram"]), ship("frigate"), range=3, rules=rules)
    assert check_battle(fight, seed=len(switches)).over


def values(field):
    """Any value that a field's schema allows, with its ends favoured; None if it is not plain."""
    field = field.get("anyOf", [field])[0]
    if "enum" in field:
        return st.sampled_from(field["enum"])
    if field.get("type") == "integer":
        least, most = field["minimum"], field["maximum"]
        return st.sampled_from([least, most]) | st.integers(least, most)
    return st.booleans() if field.get("type") == "boolean" else None


def tables(sheet, leave=""):
    """Tables of a sheet's plain fields, each up to its limits."""
    schema = sheet.model_json_schema()
    fields = {name: values(field) for name, field in schema["properties"].items()}
    fields = {k: v for k, v in fields.items() if v is not None and k not in leave.split()}
    required = {name: fields.pop(name) for name in schema.get("required", []) if name in fields}
    return st.fixed_dictionaries(required, optional=fields)


def named(members, most):
    return st.lists(st.sampled_from([member.name for member in members]), max_size=most)


MOUNTS = st.fixed_dictionaries(
    {
        "kind": st.sampled_from(["own", "scorpion", "fire_launcher"]),
        "arc": st.sampled_from([arc.name for arc in Arc]),
        "concealed": st.booleans(),
    }
)
HULL_TABLES = tables(Hull, leave="skeleton seaworthy berths gun_deck_hexes")
SIDE_TABLES = tables(Side, leave="role speed sailors marines passengers ornithopters waive_space")
RULE_TABLES, WEAPON_TABLES = tables(Rules), tables(WeaponKind)


@st.composite
def scenarios(draw):
    sides = [
        draw(SIDE_TABLES)
        | {
            "ship": hull,
            "role": role,
            "waive_space": True,
            "weapons": draw(st.lists(MOUNTS, max_size=limits.WEAPONS)),
            "customizations": draw(named(Customization, 2)),
            "forbid": draw(named(Action, 4)),
        }
        for hull, role in zip(("one", "other"), draw(st.sampled_from(ROLES)), strict=True)
    ]
    weapon = draw(WEAPON_TABLES)
    weapon["min_range"] = min(weapon.get("min_range", 0), weapon["max_range"])
    try:
        return scenario(
            *sides,
            setting=draw(st.sampled_from(["sky", "sea"])),
            range=draw(st.sampled_from([0, 2, None])),
            rounds=draw(st.sampled_from([6, 1])),
            rules=draw(RULE_TABLES),
            hulls={"one": draw(HULL_TABLES), "other": draw(HULL_TABLES)},
            weapon_kinds={"own": weapon},
        )
    except ValidationError:
        reject()


@settings(
    max_examples=50,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
@given(scenarios(), st.integers(0, 2**64 - 1))
def test_invariants_hold_for_any_valid_scenario(fight, seed):
    assert check_battle(fight, seed).over


def test_invariants_hold_with_every_limit_reached_at_once():
    hull = {
        "size": limits.SIZE,
        "strength": limits.STRENGTH,
        "armor": limits.ARMOR,
        "speed": limits.SPEED,
        "handling": limits.HANDLING,
        "sailors": limits.HANDS,
        "marines": limits.HANDS,
        "watch": 1,
        "ornithopters": limits.ORNITHOPTERS,
        "weapons": [{"kind": "bombard", "arc": "bow"}] * limits.WEAPONS,
    }
    side = ship(
        "colossus",
        customizations=["additional_sails", *["sturdy_hull"] * limits.HANDLING],
        waive_space=True,
        escorts=limits.ESCORTS,
        gunnery=limits.SKILL,
    )
    fight = scenario(
        side,
        side | {"customizations": ["additional_sails"], "forbid": ["withdraw"]},
        hulls={"colossus": hull},
        weapon_kinds={"bombard": {"space": 1, "max_range": 10, "dice": limits.DICE, "crew": 100}},
        rules={"max_pressing": limits.PRESSING, "ram_dice": limits.DICE, "escort_bonus": 30},
        range=1,
        rounds=6,
    )
    assert check_battle(fight, seed=0).over
