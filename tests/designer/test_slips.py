"""A newcomer's slips get a mend that can be followed."""

import pytest

from .support import SIDES, load, mistakes, write


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("name = galley", '"straight quotes"'),
        (
            "name = \N{LEFT DOUBLE QUOTATION MARK}a\N{RIGHT DOUBLE QUOTATION MARK}",
            "straight quotes",
        ),
        ("engaged = True", "lower case"),
        ("rounds =\N{NO-BREAK SPACE}3", "no-break space"),
        (f'{SIDES}weapons = ["catapult"]', "as in { kind = ..., arc = ... }"),
        (f'{SIDES}weapons = [{{ kind = "petard", arc = "bow" }}]', "mean 'petard_launcher'"),
        (f"{SIDES}[weapon_kinds.scorpian]\ndice = 5", "did you mean 'scorpion'"),
        (f"{SIDES}[weapon_kinds]\ncaptain = 14", "goes above this table's heading"),
        ('extends = "raid"\nengaged = true', "write speed = 0"),
    ],
)
def test_the_mend_is_named(text, words):
    (line,) = mistakes(text)
    assert words in line


def test_a_bad_choice_and_a_missing_file_hide_no_other_mistake():
    sides = '[[sides]]\nship = "nope.toml"\ncaptain = { between = [14, 10] }\n'
    told = mistakes(f'round = 5\n{sides}[[sides]]\nship = "slop"\nmarines = -1')
    assert sorted(line.split(": ")[1] for line in told) == [
        "round", "sides[0].captain.between", "sides[0].ship", "sides[1].marines", "sides[1].ship",
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("k.toml", 'ship = "sloop"\n[rules]\ncriticals = false', "belongs in a scenario"),
        ("k.toml", 'ship = "other.toml"', "cannot build on another"),
        ("k.toml.txt", 'ship = "sloop"', "take .txt off"),
    ],
)
def test_a_slip_in_a_ship_file_is_named(skyenv, name, text, words):
    write(text, name)
    assert words in skyenv("ship k.toml")[0]


def test_house_rules_alone_serve_a_sheet_and_the_odds(skyenv):
    write("[shipyard]\narmor_plate_percent = 50\n[rules]\nrange_penalty = 0")
    assert "AD24" in skyenv("ship galley --fit armor-plate --scenario my.toml")[1]
    assert skyenv("odds shot scorpion sloop --scenario my.toml")[0] == 0


def test_a_sides_own_hull_builds_on_the_scenarios():
    house = "hulls.galley.speed = 6\nweapon_kinds.scorpion.rate = '1/3'\n"
    ship = load(house + SIDES.replace('"galley"', '"galley"\nhulls.Galley.watch = 5')).ship(0)
    assert (ship.top_speed, ship.hull.watch, ship.weapons[0].kind.rate) == (6, 5, 3)
