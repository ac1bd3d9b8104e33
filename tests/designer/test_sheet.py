"""`skyenv ship`"""

import json

import pytest

from .support import write


@pytest.mark.parametrize(
    ("name", "printed"),
    [
        ("Ornithopter", "Size1 / ST21 / MA1 / AD1 / H1"),
        ("sloop", "Size2 / ST63 / MA3 / AD8 / H2"),
        ("GALLEY", "Size4 / ST126 / MA4 / AD16 / H3"),
        ("frigate", "Size7 / ST219 / MA4 / AD28 / H2"),
        ("Man O' War", "Size14 / ST441 / MA3 / AD56 / H2"),
    ],
)
def test_a_class_comes_out_as_the_posts_print_it(skyenv, name, printed):
    assert skyenv(f'ship "{name}"')[1].splitlines()[1] == printed


def test_the_figures_of_a_man_o_war(skyenv):
    sheet = json.loads(skyenv("ship man-o-war --json")[1])
    keys = "sails", "rudders", "watch", "gunners", "skeleton", "weapon_hexes_used", "working_hexes"
    assert [sheet[key] for key in keys] == [14, 7, 16, 24, 14, 12, 49]


def test_each_customization_shows_what_it_changed(skyenv):
    write(
        'ship = "galley"\npassengers = 2\n'
        'weapons = [{ kind = "scorpion", arc = "bow", concealed = true }]\n'
        'customizations = ["sturdy_hull", "concealed_weapons", "expanded_crew_quarters"]'
    )
    sheet = json.loads(skyenv("ship my.toml --fit 'Sturdy Hull' --json")[1])
    assert [each["changes"] for each in sheet["customizations"]] == [
        {"strength": [126, 138], "cost": [1, 1.1]},
        {"weapon_hexes_used": [1, 2], "spare_hexes": [27, 26]},
        {"berths": [24, 26], "spare_hexes": [26, 22]},
        {"strength": [138, 151], "handling": [3, 2], "cost": [1.1, 1.2]},
    ]


def test_the_one_price_follows_the_cost(skyenv):
    assert "$12,500" in skyenv("ship ornithopter --fit additional_sails")[1]


def test_a_scenario_gives_both_ships_or_lends_its_tables(skyenv):
    write('extends = "raid"\n[hulls.sloop]\nspeed = 9')
    both = json.loads(skyenv("ship my.toml --json")[1])["ships"]
    assert [ship["name"] for ship in both] == ["Pirate", "Merchant"]
    assert "MA9" in skyenv("ship sloop --scenario my.toml")[1]
    assert "draw of seed 3" in skyenv("ship open-skies --seed 3")[2]


def test_a_name_stays_text(skyenv):
    write('ship = "sloop"\nname = "[/b]{hexes}:ship:"')
    assert skyenv("ship my.toml")[1].startswith("[/b]{hexes}:ship: (sloop)")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("ship galey", "unknown ship 'galey'; did you mean 'galley'?"),
        ("ship gone.toml", "there is no ship file gone.toml"),
        ("ship galley --fit rams", "did you mean 'ram'?"),
        ("ship ornithopter --fit ram", "these leave Handling 0"),
    ],
)
def test_bad_input_is_one_line(skyenv, line, words):
    status = skyenv(line)[0]
    assert words in status and "\n" not in status
