"""Ship files, `skyenv new`, the schemas, and every mistake at once."""

import json
import re
import tomllib
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from skyenv import Action, Role, load_scenario
from skyenv.sheets import limits
from skyenv.sheets.loading import load_with_ships
from skyenv.sheets.reading import kind_of
from skyenv.sheets.schema import schema
from skyenv.voyage import load_voyage

from .support import ROOT, SIDES, load, mistakes, write

KESTREL = 'ship = "galley"\ncustomizations = ["ram"]\ncaptain = 14\nmarines = 6\n'
LOADERS = {
    "scenario": load_scenario,
    "ship": lambda path: load_with_ships("duel", {0: {"ship": str(path)}}),
    "voyage": load_voyage,
}
SHIPPED = [
    path
    for folder in ("configs/s*", "configs/voyages", "skyenv/sheets/scenarios/**")
    for path in sorted(ROOT.glob(f"{folder}/*.toml"))
]


def schema_errors(kind, text):
    return list(Draft202012Validator(schema(kind)).iter_errors(tomllib.loads(text)))


def test_a_ship_file_is_found_beside_its_scenario_and_its_side_overrides_it():
    write(KESTREL, "fleet/sea_hawk.toml")
    text = '[[sides]]\nship = "sea_hawk.toml"\n[[sides]]\nship = "sea_hawk.toml"\ncaptain = 9'
    fight = load(text, "fleet/fight.toml")
    assert [(ship.name, ship.side.captain, ship.handling) for ship in map(fight.ship, (0, 1))] == [
        ("Sea Hawk 0", 14, 2),
        ("Sea Hawk 1", 9, 2),
    ]


def test_a_ship_file_takes_a_sides_place_and_none_of_its_ship():
    write(KESTREL, "kestrel.toml")
    write('extends = "raid"\n[[sides]]\n[[sides]]\ngunnery = 5\nforbid = ["ram"]', "base.toml")
    side = load('extends = "base.toml"\n[[sides]]\n[[sides]]\nship = "kestrel.toml"').sides[1]
    assert (side.role, side.speed, side.forbid) == (Role.QUARRY, 1, (Action.RAM,))
    assert (side.gunnery, side.weapons, side.name) == (12, None, "Kestrel")


def test_a_ships_own_designs_do_not_reach_its_enemy():
    write('ship = "galley"\n[weapon_kinds.scorpion]\ndice = 9\n[hulls.galley]\nspeed = 7', "k.toml")
    fight = load('[[sides]]\nship = "k.toml"\n[[sides]]\nship = "galley"')
    ships = map(fight.ship, (0, 1))
    assert [(ship.weapons[0].kind.dice, ship.top_speed) for ship in ships] == [(9, 7), (4, 4)]


def test_the_shipyards_figures_can_change():
    ship = load(
        "[shipyard]\nstrength_per_hex = 2\narmor_per_size = 5\narmor_plate_percent = 50\n"
        "sturdy_hull_percent = 100\nlayer_handling = 0\nram_handling = 2\nram_cost = 40\n"
        "additional_sails_speed = 2\nadditional_sails_percent = 100\nconcealment_hexes = 0\n"
        '[[sides]]\nship = "galley"\ncustomizations = ["armor_plate", "armor_plate", "ram",'
        '"sturdy_hull", "additional_sails", "concealed_weapons"]\n[[sides]]\nship = "sloop"'
    ).ship(0)
    assert (ship.strength, ship.armor, ship.handling, ship.top_speed) == (168, 40, 1, 6)
    assert (ship.sails, ship.weapon_hexes, ship.cost) == (8, 4, 1.95)


def test_every_kind_of_mistake_is_told_at_once():
    lines = mistakes(
        'rounds = -3\nsettng = "sky"\n[[sides]]\nship = "galley"\ncaptian = 13\nmarines = 40\n'
        'talents = []\nweapons = [{ kind = "petard launcher", arc = "bow" },'
        '{ kind = "scorpian", arc = "bow" }, { kind = "catapult", arc = "bow" },'
        '{ kind = "catapult", arc = "bow" }]\n'
        '[[sides]]\nship = "slop"\nrole = "quary"\nescorts = 1000000'
    )
    assert sorted(line.split(": ")[1] for line in lines) == [
        "rounds",
        "settng",
        *(f"sides[0].{key}" for key in ("captian", "marines", "talents", "weapons")),
        "sides[0].weapons[1].kind",
        *(f"sides[1].{key}" for key in ("escorts", "role", "ship")),
    ]


@pytest.mark.parametrize(
    "slip",
    [
        'marines = 4\ncustomisations = ["expanded_crew_quarters"]',
        "[hulls.sloop]\nsize = 0\n[weapon_kinds.gun]\ndice = 1\nspace = 1\ncrew = 1\nmax_range = 1",
    ],
)
def test_one_slip_does_not_echo(slip):
    assert len(mistakes(SIDES + slip)) == 1


def test_a_broken_design_is_not_also_called_unknown():
    lines = mistakes(SIDES.replace("sloop", "raft") + "[hulls.raft]\nsize = 1")
    assert all(line.endswith("this key is required") for line in lines)


def test_each_mistake_names_the_file_that_holds_it():
    write(KESTREL + "gunery = 3\nsailors = 30", "kestrel.toml")
    write("[rules]\nwaves = 0", "house.toml")
    lines = mistakes(
        'extends = "house.toml"\n' + SIDES.replace("galley", "kestrel.toml") + "mate = 0"
    )
    assert sorted(tuple(line.split(": ")[:2]) for line in lines) == [
        ("house.toml", "rules.waves"),
        ("kestrel.toml", "gunery"),
        ("kestrel.toml", "marines"),
        ("my.toml", "sides[1].mate"),
    ]


@pytest.mark.parametrize(
    ("text", "error"),
    [
        (SIDES.replace("sloop", "gone.toml"), "sides[1].ship: there is no ship file gone.toml"),
        (SIDES.replace("sloop", "my.toml"), "this is a scenario file, and a ship is needed here"),
        (KESTREL, "this is a ship file, and a scenario is needed here"),
        ("a" + ".a" * 40 + " = 1", "its tables and lists are over 30 deep"),
    ],
)
def test_the_wrong_file_is_one_line(text, error):
    assert mistakes(text) == [f"my.toml: {error}"]


def test_a_flood_of_mistakes_is_cut_short():
    lines = mistakes("".join(f"key{n} = 1\n" for n in range(5000)) + SIDES)
    assert len(lines) == limits.MISTAKES + 1 and lines[-1] == "and 4,900 more"


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.name)
def test_a_shipped_file_loads_and_fits_its_schema(path):
    text = path.read_text(encoding="utf-8")
    kind = kind_of(tomllib.loads(text))
    LOADERS[kind](path)
    assert not schema_errors(kind, text)


@pytest.mark.parametrize("kind", LOADERS)
def test_a_new_file_works_as_written_and_with_every_line_in_use(skyenv, kind):
    assert skyenv(f"new {kind} 'my files/first'")[0] == 0
    path = Path("my files/first.toml")
    text = path.read_text(encoding="utf-8")
    named = path.parent / text.splitlines()[0].removeprefix("#:schema ")
    assert json.loads(named.read_text(encoding="utf-8")) == schema(kind)
    in_use = re.sub(r"^# (\w+ = )", r"\1", text, flags=re.M)
    assert in_use != text
    for each in (text, in_use, "\ufeff" + in_use.replace("\n", "\r\n")):
        LOADERS[kind](write(each))
        assert not schema_errors(kind, each.lstrip("\ufeff"))


def test_new_never_overwrites(skyenv):
    write("mine", "my-ship.toml")
    assert "exists" in skyenv("new ship")[0]
    assert Path("my-ship.toml").read_text() == "mine"


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("scenario", SIDES + "captian = 1"),
        ("scenario", SIDES + "captain = { one_of = [12, 99] }"),
        ("ship", 'weapons = [{ kind = "scorpion", ark = "bow" }]'),
        ("voyage", "[[legs]]\ndays = 0"),
        ("voyage", "[ship]\nmarines = -1"),
    ],
)
def test_a_schema_flags_a_slip(kind, text):
    Draft202012Validator.check_schema(schema(kind))
    assert schema_errors(kind, text)
