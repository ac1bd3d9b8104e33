"""Values that are drawn for each battle."""

import copy
import pickle
from collections import Counter

import gymnasium
import numpy as np
import pytest
from pettingzoo.test import api_test

import skyagents
import skyenv
from skyenv import Battle, BattleBatch, Deck, Role, Scenario, load_scenario
from skyenv.sheets import limits
from tests.game.support import any_legal, play

from .support import SIDES, load, mistakes, near, write

UNEVEN = "rounds = { one_of = [1, 1, { between = [2, 3] }] }\n" + SIDES


def chances(deck, figure):
    sums = Counter()
    for variant, chance in zip(deck.variants, deck.chances, strict=True):
        sums[figure(variant)] += chance
    return dict(sums)


def test_options_are_equally_likely_and_may_repeat_or_nest():
    assert chances(load(UNEVEN), lambda v: v.rounds) == pytest.approx(
        {1: 2 / 3, 2: 1 / 6, 3: 1 / 6}
    )


def test_choices_are_independent_and_reach_into_lists_and_rules():
    deck = load(
        SIDES + 'weapons = [{ kind = "scorpion", arc = { one_of = ["bow", "port"] } }]\n'
        "[rules]\nclimb_bonus = { between = [0, 2] }"
    )
    drawn = chances(deck, lambda v: (v.ship(1).weapons[0].label, v.rules.climb_bonus))
    assert list(drawn.values()) == pytest.approx([1 / 6] * 6)


def test_a_table_of_options_keeps_values_together():
    deck = load(
        '[[sides]]\ncaptain = 9\n[[sides]]\nrole = "quarry"\n'
        '[[one_of]]\nrange = 2\nsides = [{ ship = "sloop" }, { ship = "sloop" }]\n'
        '[[one_of]]\nsides = [{ ship = "frigate" }, { ship = "galley", role = "guard" }]'
    )
    assert [
        (v.range, v.sides[0].ship, v.sides[0].captain, v.sides[1].role) for v in deck.variants
    ] == [
        (2, "sloop", 9, Role.QUARRY),
        (None, "frigate", 9, Role.GUARD),
    ]


def test_an_heir_replaces_a_draw():
    write(UNEVEN, "base.toml")
    assert load('extends = "base.toml"\nrounds = 9').rounds == 9
    heir = load('extends = "base.toml"\nrounds = { between = [8, 9] }')
    assert chances(heir, lambda v: v.rounds) == pytest.approx({8: 0.5, 9: 0.5})


def test_too_many_ways_give_an_even_and_fixed_sample():
    wide = "".join(f"{key} = {{ between = [9, 16] }}\n" for key in ("captain", "gunnery", "mate"))
    text = "rounds = { between = [1, 1000] }\n" + SIDES + wide
    deck = load(text)
    assert len(deck.variants) <= limits.VARIANTS
    assert chances(deck, lambda v: v.sides[1].mate) == dict.fromkeys(range(9, 17), 1 / 8)
    assert deck.variants == load(text).variants


def test_a_batch_draws_by_the_chances_and_as_a_battle_of_that_seed_does():
    batch = BattleBatch(deck := load(UNEVEN), 3000, seed=0)
    _, masks = batch.reset()
    rng = np.random.default_rng(0)
    for _ in range(30):  # enough for most slots to restart
        _, masks, _, _ = batch.step(any_legal(masks, rng))
    batch.reset()
    limit = batch.records["round_limit"]
    assert np.mean(limit == 1) == near(2 / 3, 3000) and np.mean(limit == 3) == near(1 / 6, 3000)
    assert [Battle(deck, int(seed)).scenario.rounds for seed in batch.seeds[:50]] == [*limit[:50]]


def test_slots_take_decks_of_their_own():
    batch = BattleBatch(load(UNEVEN), 300, seed=0)
    for rounds, slots in (("{ between = [7, 8] }", range(100, 300)), ("9", range(200, 300))):
        batch.set_scenario(load(f"rounds = {rounds}\n{SIDES}"), slots=list(slots))
    batch.reset()
    assert [*map(set, batch.records["round_limit"].reshape(3, 100))] == [{1, 2, 3}, {7, 8}, {9}]
    batch.set_scenario("raid", slots=list(range(100)))
    batch.reset()
    assert [*map(set, batch.records["round_limit"].reshape(3, 100))] == [{30}, {7, 8}, {9}]


def test_each_reset_of_an_environment_draws_again_and_the_vector_env_agrees():
    env = gymnasium.make("skyenv/Battle-v0", scenario="open-skies")
    singly = np.array([env.reset(seed=seed)[0] for seed in range(20)])
    at_once = gymnasium.make_vec("skyenv/Battle-v0", 20, scenario="open-skies").reset(seed=0)[0]
    assert (singly == at_once).all() and len(np.unique(singly, axis=0)) > 15


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_open_skies_passes_pettingzoos_checker():
    api_test(skyenv.env("open-skies"))


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda b: pickle.loads(pickle.dumps(b))])
def test_a_copy_goes_on_drawing_from_the_deck(clone):
    twin = clone(Battle(load(UNEVEN), 0))
    rounds = set()
    for seed in range(40):
        twin.restart(seed)
        rounds.add(twin.scenario.rounds)
    assert rounds == {1, 2, 3}


def test_a_save_holds_what_was_drawn():
    battle = play(Battle("open-skies", 5), picks=30)
    again = Battle.from_json(battle.to_json())
    assert isinstance(again.source, Scenario)
    assert again.record.tobytes() == battle.record.tobytes()


def test_open_skies_varies_all_that_it_should():
    deck = load_scenario("open-skies")
    ships = [variant.ship(side) for variant in deck.variants for side in range(2)]
    assert isinstance(deck, Deck)
    assert {ship.hull_name for ship in ships} == {"sloop", "galley", "frigate", "man_o_war"}
    assert {ship.side.role for ship in ships} == set(Role)
    assert len({weapon.name for ship in ships for weapon in ship.weapons}) == 4
    assert len({fitted for ship in ships for fitted in ship.side.customizations}) >= 5
    for figure in ("marines", "speed"):
        assert len({getattr(ship, figure) for ship in ships}) > 4
    result = skyagents.match("boarder", "gunner", deck, 200)
    assert [(ship.name, ship.role) for ship in result.ships] == [
        ("Red", "hunter"),
        ("Blue", "guard or hunter or quarry"),
    ]


@pytest.mark.parametrize(
    ("value", "error"),
    [
        ("{ between = [14, 10] }", "captain.between: the lower number goes first: [10, 14]"),
        ("{ between = [1] }", "captain.between: must be two whole numbers"),
        ("{ between = [1, 2.5] }", "captain.between: must be two whole numbers"),
        ("{ between = [1, 99999999999] }", "captain.between: these are too far apart"),
        ("{ between = [1, 2], one_of = [{}] }", "captain.between: must stand alone"),
        ("{ one_of = [] }", "captain.one_of: must be a list of 1 to 1,024"),
        ("{ one_of = [12, 31] }", "captain: must be a whole number from 1 to 30, not 31 (in some"),
        ("{ oneof = [12, 13] }", "captain: to draw a value, write { one_of = [...] }"),
        ("[12, 13]", "captain: must be a whole number from 1 to 30, not [12, 13]"),
    ],
)
def test_a_bad_choice_is_named(value, error):
    (line,) = mistakes(f"{SIDES}captain = {value}")
    assert line.startswith(f"my.toml: sides[1].{error}")


def test_a_draw_that_cannot_be_built_is_found_on_loading_and_told_briefly():
    lines = mistakes(SIDES + "marines = { between = [0, 50] }")
    assert len(lines) == 3 and all("a sloop carries 4 people" in line for line in lines)
