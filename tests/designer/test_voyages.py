"""The rules of a voyage, each against its closed form where it has one."""

import json
from pathlib import Path

import pytest
from icepool import d6
from scipy.stats import binom

import skyagents
from skyenv import FEATURES, Action, FunctionCaptain, RandomCaptain
from skyenv.voyage import load_voyage, prospects, sail_many, sail_one
from tests.game.support import preferring

from .support import mistakes, near, write

TRIALS = 20_000
NEVER_LOST = "navigator = 30\nrules.sure_failure = 30\n"
NATIVES = "native_sailors = 12\nnative_marines = 12\n"
PIRATES = '[pirates]\nchance = 0.3\nscenario = "raid"\n'
CAPTAINS = RandomCaptain(), RandomCaptain()


def voyage(top="", *legs, ship='"galley"', tables=""):
    legs = "".join(
        f"[[legs]]\n{leg if isinstance(leg, str) else f'days = {leg}'}\n" for leg in legs
    )
    return load_voyage(write(f"ship = {ship}\n{top}{tables}{legs}"))


def many(*arguments, captains=CAPTAINS, trials=TRIALS, **options):
    return sail_many(voyage(*arguments, **options), *captains, trials)


def fails(dice, skill):
    always, never = 3 * dice - 4, 16 if dice == 3 else 2 * dice + 12
    return float((dice @ d6).probability(">", min(max(skill, always), never - 1)))


def lost_in_a_run(first_dice, skill=12):
    """The chance that a check begins failures that run on to seven dice."""
    return fails(first_dice, skill) * (
        lost_in_a_run(first_dice + 1, skill) if first_dice < 6 else 1
    )


def test_a_sailor_collapses_within_four_weeks_96_times_in_100():
    closed_form = binom.sf(9, 28, fails(3, 10))
    assert round(closed_form, 2) == 0.96
    result = many(NEVER_LOST + "native_marines = 12\n", 28)
    assert result.collapses.value / 12 == near(closed_form, 12 * TRIALS)
    assert (result.arrival.value, result.days.ci95) == (1, (28, 28))


def test_a_marine_tires_on_a_greater_strength():
    result = many(NEVER_LOST + "native_sailors = 12\n", 40)
    assert result.collapses.value / 12 == near(binom.sf(11, 40, fails(3, 12)), 12 * TRIALS)


def test_a_ship_with_no_fit_hand_is_adrift():
    result = many(NEVER_LOST, 25, ship='"sloop"')
    assert result.ends["adrift"].value == near(binom.sf(9, 24, 0.5) ** 4, TRIALS)
    assert result.hands_lost.value == pytest.approx(4 * result.ship_lost.value)


def test_fatigue_heals_by_the_hour_at_a_shard():
    def collapses(hours):
        legs = f"days = 9\nrest_hours = {hours}", 9
        return many(NEVER_LOST + "native_marines = 12\n", *legs).collapses.value / 12

    left = sum(binom.pmf(k, 9, 0.5) * binom.sf(9 - max(0, k - 3), 9, 0.5) for k in range(10))
    assert collapses(0) == near(binom.sf(9, 18, 0.5), 12 * TRIALS)
    assert collapses(3) == near(left, 12 * TRIALS)
    assert collapses(9) == 0


@pytest.mark.parametrize(("talents", "dice"), [('["practical astronomy"]', 3), ("[]", 4)])
def test_failures_add_dice_until_the_ship_is_lost_at_seven(talents, dice):
    ship = f'{{ ship = "galley", talents = {talents} }}'
    result = many(NATIVES + "try_nearest_shard = false\n", 3, ship=ship)
    assert result.arrival.value == near((1 - lost_in_a_run(dice)) ** 3, TRIALS)
    assert result.ends["lost"].value == pytest.approx(1 - result.arrival.value)
    assert result.arrivals_by_day[3] / TRIALS == near((1 - fails(dice, 12)) ** 3, TRIALS)


def test_a_lost_ship_tries_once_for_the_nearer_end():
    lost, result = lost_in_a_run(3), many(NATIVES, 3)
    keeps = 1 - lost
    # Lost with 0 or 1 day made, it turns back a day; with 2 made, it goes on for the last.
    assert result.ends["diverted"].value == near((1 + keeps) * lost * keeps, TRIALS)
    assert result.arrival.value == near(keeps**3 * (1 + lost), TRIALS)


def test_a_refuge_saves_lost_ships():
    far, close = (many(NATIVES, f"days = 20\nnearest_shard = {days}") for days in (20, 1))
    assert close.ship_lost.ci95[1] < far.ship_lost.ci95[0]


def test_leaving_takes_an_accelerate_and_a_climb():
    assert "clear in 2 rounds" in sail_one(voyage(NEVER_LOST, 1), *CAPTAINS, 0).story[0]
    hopeless = many("rules.sure_failure = 3\n", 1, trials=10)
    assert hopeless.ends["grounded"].value == 1 and hopeless.days is None


def test_pirates_are_met_by_each_legs_chance():
    legs = 10, "days = 5\npirate_chance = 0.1"
    calm = preferring(), preferring()
    top, pirates = NEVER_LOST + NATIVES, "[pirates]\nchance = 0.02\n"
    write('extends = "raid"\nrounds = 1', "brief.toml")
    result = many(
        top, *legs, tables=pirates + 'scenario = "brief.toml"\n', captains=calm, trials=2000
    )
    assert result.meetings.value == pytest.approx(0.7, abs=0.07) and result.arrival.value == 1


def test_each_captain_commands_its_own_ship_with_the_hands_that_are_fit():
    names, seen = [feature.name for feature in FEATURES], set()

    def fleeing(observation, mask):
        figures = {n: x * f.scale for n, x, f in zip(names, observation, FEATURES, strict=True)}
        keys = "own_hunter", "own_sailors", "own_marines", "own_starting_hands", "enemy_sailors"
        seen.add(tuple(figures[key] for key in keys))
        return Action.WITHDRAW if mask[Action.WITHDRAW] else mask.argmax()

    top = NEVER_LOST + "sailor_strength = 1\nnative_sailors = 2\nnative_marines = 12\n"
    legs = "days = 8\nrest_hours = 0", "days = 1\npirate_chance = 1"
    captains = FunctionCaptain(fleeing), preferring(Action.WITHDRAW)
    assert many(top, *legs, captains=captains, trials=20).arrival.value == 1
    assert seen == {(0, 2, 12, 14, 12)}


def test_a_battle_costs_what_a_match_says_it_does():
    captains = skyagents.load("gunner"), skyagents.load("boarder")
    write('extends = "raid"\n[[sides]]\n[[sides]]\nship = "sloop"\nspeed = 1', "fight.toml")
    pirates = '[pirates]\nchance = 1\nscenario = "fight.toml"\n'
    result = many(NEVER_LOST, 1, ship='"sloop"', tables=pirates, captains=captains, trials=5000)
    sloop = skyagents.match(*captains, "fight.toml", 20_000, seat=1).ships[1]
    taken = (sloop.fates["taken"] + sloop.fates["struck"]) / 20_000
    assert result.ends["taken"].value == near(taken, 4000)
    assert result.ends["wrecked"].value == near(sloop.fates["wrecked"] / 20_000, 4000)
    assert result.hands_fallen.value == pytest.approx(sloop.mean_tallies["hands_lost"], abs=0.15)


def test_results_do_not_depend_on_batching_and_a_log_is_the_first_sailing(monkeypatch):
    plan = voyage("navigator = 15\n", 9, 9, tables=PIRATES)
    whole = sail_many(plan, *CAPTAINS, 60)
    monkeypatch.setattr(prospects, "FLEET", 7)
    assert sail_many(plan, *CAPTAINS, 60) == whole
    for seed in range(5):
        log, first = sail_one(plan, *CAPTAINS, seed), sail_many(plan, *CAPTAINS, 1, seed=seed)
        assert first.ends[log.end].value == 1
        assert (first.hands_fallen.value, first.meetings.value) == (log.hands_fallen, log.meetings)
        assert sum(line.startswith("Day ") for line in log.story) == log.days


def test_pirates_may_be_drawn(skyenv):
    voyage(
        NEVER_LOST + NATIVES,
        40,
        tables='[pirates]\nchance = 0.2\nship.ship.one_of = ["sloop", "galley"]\n',
    )
    assert json.loads(skyenv("voyage my.toml --voyages 50 --json")[1])["meetings"]["value"] > 1


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("", "ship: this key is required"),
        ("ship = 4", "ship: must be a class or a ship file"),
        ('ship = "galey"', "ship: unknown ship 'galey'; did you mean 'galley'?"),
        ('ship = { ship = "sloop", marines = 9 }', "ship.marines: a sloop carries 4"),
        ('ship = { ship = { one_of = ["sloop", "galley"] } }', "ship: a voyage has one ship"),
        ('ship = "sloop"\nnative_marines = 1', "native_marines: the ship has only 0 marines"),
        ('ship = "sloop"\nrules.waves = 0', "rules.waves: must be a whole number"),
        ('ship = "sloop"\npirates.ship = "sloop"', "pirates.chance: this key is required"),
        ('ship = "sloop"\npirates.chance = 5', "pirates.chance: must be less than or equal to 1"),
        ('ship = "sloop"\npirates = { chance = 1, ship = "x" }', "pirates.ship: unknown ship"),
        ('ship = "sloop"\npirates = { chance = 1, scenario = "x" }', "pirates.scenario: unknown"),
        (
            'ship = "sloop"\npirates = { chance = 1, scenario = "sea-battle" }',
            "pirates.scenario: a",
        ),
    ],
)
def test_a_mistake_names_its_key(text, error):
    (line,) = mistakes(f"{text}\n[[legs]]\ndays = 3", load_voyage)
    assert line.startswith(f"my.toml: {error}")


def test_mistakes_of_the_voyage_and_of_its_ship_come_together():
    write('ship = "sloop"\ncaptian = 1', "k.toml")
    lines = mistakes('ship = "k.toml"\n[[legs]]\ndays = -1', load_voyage)
    assert [line.split(": ")[:2] for line in lines] == [
        ["my.toml", "legs[0].days"],
        ["k.toml", "captian"],
    ]


def test_a_voyage_file_never_runs_code(skyenv):
    Path("planted.py").write_text("open('ran', 'w')")
    voyage('captain = "planted:make"\n', 1)
    assert "my.toml: captain: 'planted:make' would run code" in skyenv("voyage my.toml")[0]
    assert not Path("ran").exists()
    assert skyenv("voyage my.toml --captain random")[0] == 0


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ("condition = { sails_lost = 4 }", "sets out whole"),
        ('customizations = { one_of = [[], ["armor_plate"]] }', "one ship and crew"),
    ],
)
def test_a_voyage_has_one_whole_ship(keys, words):
    (line,) = mistakes(f'[ship]\nship = "galley"\n{keys}\n[[legs]]\ndays = 1', load_voyage)
    assert words in line


def test_the_pirates_class_can_be_drawn():
    plan = voyage("", 1, tables='[pirates]\nchance = 1\nship = { one_of = ["galley", "sloop"] }\n')
    assert [each.ship(0).hull_name for each in plan.meeting.variants] == ["galley", "sloop"]


def test_both_captains_mistakes_are_told_at_once(skyenv):
    voyage('captain = "runer"\n', 1, tables='[pirates]\nchance = 0\ncaptain = "bording"\n')
    error = skyenv("voyage my.toml")[0]
    assert "did you mean 'runner'" in error and "pirates.captain: unknown captain" in error
