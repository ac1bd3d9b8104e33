"""Scenario files: `extends`, names as people type them, and one clear error for each mistake."""

from pathlib import Path

import pytest

import skyenv
from skyenv import Action, Battle, Role, Scenario, SheetError, load_scenario
from skyenv.sheets import limits
from skyenv.terms import Arc, Customization

from .support import SKIRMISH, play, raises

SIDES = '[[sides]]\nship = "galley"\n[[sides]]\nship = "sloop"\n'
PATROL = """\
name = "Café patrol"
rounds = 20
range = 8

[rules]
climb_bonus = 1
evade_penalty = 2

[[sides]]
ship = "galley"
name = "Señora"
speed = 2
captain = 13
escorts = 1
marines = 10
customizations = ["ram", "armor_plate"]
weapons = [{ kind = "fire_launcher", arc = "port" }]
forbid = ["climb", "turn_port"]

[[sides]]
ship = "man_o_war"
role = "quarry"
"""


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(text, name="my.toml", encoding="utf-8"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(text.encode(encoding))
    return name


def load(text, **options):
    return load_scenario(write(text, **options))


def error_of(scenario):
    with pytest.raises(SheetError) as caught:
        load_scenario(scenario)
    return str(caught.value)


@pytest.mark.parametrize("name", ["raid", "blockade", "duel", "manta-ray", "ambush", "sea-battle"])
def test_a_built_in_can_be_fought_and_extended(name):
    assert name in skyenv.SCENARIOS and play(Battle(name, 0)).scenario.name == name
    assert load(f'extends = "{name}"') == load_scenario(name).model_copy(update={"name": "my"})


def test_a_file_reaches_the_battle():
    battle = Battle(Path(write(PATROL)), 0)
    record, first = battle.record, battle.record.ships[0]
    assert (record.round_limit, record.range, record.rules.climb_bonus) == (20, 8, 1)
    assert (first.speed, first.captain, first.escorts, first.marines) == (2, 13, 1, 10)
    assert (first.armor, first.ram_prow, first.weapon_count) == (20, True, 1)
    assert battle.names == ("Señora", "Man O War 1")
    battle.order_both(Action.TRACK, Action.TRACK)
    assert {Action.CLIMB, Action.DIVE} & set(battle.legal_orders(0)) == {Action.DIVE}


def test_a_file_is_read_afresh_each_time():
    assert [load(f"rounds = {rounds}\n{SIDES}").rounds for rounds in (3, 4)] == [3, 4]


def test_a_scenario_survives_json():
    patrol = load(PATROL)
    assert Scenario.model_validate_json(patrol.model_dump_json()) == patrol


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_file_saved_on_windows_reads_the_same(encoding, line_end):
    assert load(PATROL.replace("\n", line_end), encoding=encoding) == load(PATROL)


def test_names_are_read_as_people_type_them():
    patrol = load(
        'setting = "Sky"\n[[sides]]\nship = "Man-of-War"\nrole = "HUNTER"\nforbid = ["Heave to"]\n'
        'customizations = ["Armour Plate"]\nweapons = [{ kind = "Fire Projector", arc = "Bow " }]\n'
        '[[sides]]\nship = "sky skiff"\n'
        '[hulls."Sky Skiff"]\nsize = 1\nspeed = 5\nhandling = 1\nsailors = 2\nwatch = 1\n'
    )
    first, ship = patrol.sides[0], patrol.ship(0)
    assert (first.role, first.forbid) == (Role.HUNTER, (Action.HEAVE_TO,))
    assert first.customizations == (Customization.ARMOR_PLATE,)
    assert (ship.hull_name, ship.weapons[0].name) == ("man_o_war", "fire_launcher")
    assert (ship.weapons[0].arc, patrol.ship(1).top_speed) == (Arc.BOW, 5)
    assert load_scenario("Manta Ray") == load_scenario("manta-ray")


def test_a_printed_weapon_or_hull_needs_only_the_keys_that_change():
    changed = load(SIDES + "[weapon_kinds.Scorpion]\nmax_range = 9\n[hulls.galley]\nspeed = 6")
    assert {(w.kind.max_range, w.kind.dice) for w in changed.ship(0).weapons} == {(9, 4)}
    assert (changed.ship(0).top_speed, changed.ship(0).handling) == (6, 3)


def test_extends_merges_tables_and_sides_and_replaces_lists():
    write(PATROL, "base.toml")
    heir = load(
        'extends = "base.toml"\n[rules]\nclimb_bonus = 3\n'
        '[[sides]]\nship = "Galley"\nforbid = ["dive"]\n'
    )
    assert (heir.name, heir.rounds) == ("my", 20)
    assert (heir.rules.climb_bonus, heir.rules.evade_penalty) == (3, 2)
    assert (heir.sides[0].forbid, heir.sides[0].marines) == ((Action.DIVE,), 10)
    assert heir.sides[1].role is Role.QUARRY


def test_an_empty_side_leaves_that_side_as_it_was():
    base = load(PATROL, name="base.toml")
    heir = load('extends = "base.toml"\n[[sides]]\n[[sides]]\ncaptain = 9')
    assert (heir.sides[0], heir.sides[1].captain) == (base.sides[0], 9)


def test_another_class_of_ship_inherits_the_captain_and_not_the_fittings():
    write(PATROL, "base.toml")
    ship = load('extends = "base.toml"\n[[sides]]\nship = "sloop"').ship(0)
    assert (ship.side.captain, ship.side.escorts) == (13, 1)
    assert (ship.name, ship.marines, ship.speed, ship.side.customizations) == ("Sloop 0", 0, 3, ())


def test_a_base_is_found_beside_its_heir_and_need_not_be_whole():
    write("[rules]\ncriticals = false", "house/rules.toml")
    write('extends = "rules.toml"\nrounds = 5', "house/short.toml")
    heir = load(f'extends = "house/short.toml"\n{SIDES}')
    assert (heir.rounds, heir.rules.criticals) == (5, False)


def test_a_mistake_in_a_base_names_the_base():
    write(SIDES + "captian = 3", "base.toml")
    assert error_of(write('extends = "base.toml"')).startswith("base.toml: sides[1].captian")


def test_a_chain_of_bases_must_end():
    write('extends = "./my.toml"', "base.toml")
    assert "leads back to this file" in error_of(write('extends = "base.toml"'))
    write(SIDES, "0.toml")
    for step in range(limits.EXTENDS_DEPTH + 1):
        longest = write(f'extends = "{step}.toml"', f"{step + 1}.toml")
    load_scenario(f"{limits.EXTENDS_DEPTH}.toml")
    assert "past the limit" in error_of(longest)


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("", "sides: this key is required"),
        ('[[sides]]\nship = "galley"', "sides: a battle needs two [[sides]], not 1"),
        ('[sides]\nship = "galley"', "sides: must be a list; head each table of a list with [["),
        ('[[side]]\nship = "galley"', "side: unknown key; did you mean 'sides'?"),
        ('extend = "duel"', "extend: unknown key; did you mean 'extends'?"),
        ('extends = "dual"', "extends: unknown scenario 'dual'; did you mean 'duel'?"),
        ('extends = "gone.toml"', "extends: there is no scenario file gone.toml"),
        ("extends = 1", "extends: must be a scenario's name or path"),
        ("format = 2\nweather = 1", "this is scenario format 2, and this skyenv reads format 1"),
        ("range = 11\n" + SIDES, "range: must be a whole number from 0 to 10, not 11"),
        ("rounds = true\n" + SIDES, "rounds: must be a whole number from 1 to 1000, not True"),
        (SIDES + "captain = 12.5", "sides[1].captain: must be a whole number from 1 to 30"),
        (SIDES + "captian = 12", "sides[1].captian: unknown key; did you mean 'captain'?"),
        (SIDES + "rounds = 5", "sides[1].rounds: unknown key in this table; a key of the whole"),
        (SIDES + 'role = "prey"', "sides[1].role: unknown role 'prey'; choose from hunter, quarry"),
        (SIDES + 'forbid = "climb"', "sides[1].forbid: must be a list"),
        (SIDES + 'forbid = ["clmb"]', "sides[1].forbid[0]: unknown action 'clmb'; did you mean"),
        (SIDES + 'name = "a\\nb"', "sides[1].name: must be one line"),
        (SIDES.replace("sloop", "slop"), "sides[1].ship: unknown ship 'slop'; did you mean"),
        (SIDES + 'weapons = ["scorpion"]', "sides[1].weapons[0]: must be a table"),
        (
            SIDES + 'weapons = [{ kind = "scorpian", arc = "bow" }]',
            "sides[1].weapons[0].kind: unknown weapon 'scorpian'; did you mean 'scorpion'?",
        ),
        (
            SIDES + 'weapons = [{ kind = "scorpion", ark = "bow" }]',
            "sides[1].weapons[0].ark: unknown key; did you mean 'arc'?",
        ),
        (
            SIDES + 'weapons = [{ kind = "catapult", arc = "bow" }]',
            "sides[1].weapons: a sloop has 1 hex for weapons and these need 2",
        ),
        (SIDES + "[rules]\nsighting = [9, 8]", "rules.sighting: the list needs 6 items, not 2"),
        (SIDES + '[rules]\ncriticals = "some"', "rules.criticals: must be true or false"),
        (SIDES + "[rewards]\nstrike = 2", "rewards.strike: must be less than or equal to 1"),
        (SIDES + "[rewards]\nstrike = nan", "rewards.strike: must be a finite number"),
        (SIDES + "[objective]\nrange = 2", "objective: it is the hunter's, so the other side must"),
        (SIDES + "[hulls.raft]\nsiez = 1", "hulls.raft.siez: unknown key; did you mean 'size'?"),
        (
            SIDES + "[weapon_kinds.scorpion]\nmin_range = 5",
            "weapon_kinds.scorpion: min_range is past max_range",
        ),
    ],
)
def test_one_mistake_gives_one_line_with_the_file_and_the_key(text, error):
    (line,) = error_of(write(text)).splitlines()
    assert line.startswith(f"my.toml: {error}")


def test_each_of_several_mistakes_has_a_line():
    lines = error_of(write(SIDES + "captain = 0\ngunnery = 99")).splitlines()
    assert [line.split(": ")[1] for line in lines] == ["sides[1].captain", "sides[1].gunnery"]


@pytest.mark.parametrize("line", ["role = quarry", "role = “quarry”", "captain =\u00a012"])
def test_a_line_that_is_not_toml_is_quoted(line):
    error = error_of(write(f"{SIDES}{line}\r\n"))
    assert error.startswith("my.toml: this is not valid TOML") and "line 5" in error
    assert error.partition(f"{line!r}; ")[2], "the line, and then a mend"


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_another_encoding_is_refused(encoding):
    assert "save it as UTF-8" in error_of(write(PATROL, encoding=encoding))


def test_a_huge_file_is_refused():
    assert "past the limit of" in error_of(write("#" * (limits.FILE_BYTES + 1)))


@pytest.mark.parametrize(
    ("scenario", "error"),
    [
        ("raids", "unknown scenario 'raids'; did you mean 'raid'?"),
        ("zzz", "choose from ambush, blockade"),
        ("gone.toml", "there is no scenario file gone.toml"),
        ("../raid", "there is no scenario file"),
        (".", "there is no scenario file"),
        (None, "a scenario is a name, a path or a Scenario, not None"),
    ],
)
def test_what_is_no_scenario_is_refused(scenario, error):
    assert error in error_of(scenario)


def test_a_scenario_that_skipped_validation_does_not_reach_a_kernel():
    with raises("rounds: must be a whole number", SheetError):
        Battle(SKIRMISH.model_copy(update={"rounds": -1}))
