"""`Battle`: orders, tapes of dice, copies and saves."""

import copy
import json
import pickle

import numpy as np
import pytest

from skyenv import (
    Action,
    Battle,
    IllegalOrderError,
    OutOfDiceError,
    RandomCaptain,
    SheetError,
    Stage,
)
from tests.rules.table import FIRST_WINS, scenario

from .support import SKIRMISH, fought, play, raises


def whole(battle):
    return battle.record.tobytes(), battle.history, battle.events(), battle.asked, battle.dice_left


def rolls(battle):
    return [event.total for event in battle.events() if event.dice]


def test_a_side_is_asked_until_it_has_sealed_its_orders():
    battle = Battle(SKIRMISH, 0)
    assert (battle.asked, battle.stage(0), battle.round) == ((0, 1), Stage.STANCE, 1)
    battle.order(1, Action.TRACK)
    assert (battle.asked, battle.legal_orders(1)) == ((0,), [Action.WAIT])
    battle.order(1, Action.WAIT)
    battle.order(0, Action.TRACK)
    assert (battle.asked, battle.stage(0)) == ((0, 1), Stage.MANEUVERS)
    assert battle.history == [(1, Action.TRACK), (0, Action.TRACK)]


def test_neither_of_two_orders_stands_if_one_is_refused():
    battle = Battle(SKIRMISH, 0)
    with raises("RAM is not open to side 1", IllegalOrderError):
        battle.order_both(Action.CLOSE, Action.RAM)
    assert whole(battle) == whole(Battle(SKIRMISH, 0))


def test_a_battle_that_is_over_takes_no_orders():
    battle = fought()
    assert (battle.asked, battle.ask(RandomCaptain(), 0)) == ((), Action.WAIT)
    with raises("the battle is over", IllegalOrderError):
        battle.order(0, Action.TRACK)


def test_asking_a_captain_changes_nothing():
    battle, untouched = fought(picks=3), fought(picks=3)
    side = battle.asked[0]
    (order,) = {battle.ask(RandomCaptain(), side) for _ in range(5)}
    assert order in battle.legal_orders(side) and whole(battle) == whole(untouched)


def test_keeping_events_changes_no_battle():
    silent = play(Battle(SKIRMISH, 3, events=False))
    assert silent.record.tobytes() == fought(3).record.tobytes()
    with raises("keeps no events"):
        silent.tell()


def test_numpys_global_generator_is_neither_read_nor_moved():
    np.random.seed(0)
    expected = np.random.random()
    seeds = set()
    for _ in range(2):
        np.random.seed(0)
        seeds.add(play(Battle(SKIRMISH)).seed)
        assert np.random.random() == expected
    assert len(seeds) == 2


@pytest.mark.parametrize("seed", range(6))
def test_a_tape_fed_one_roll_at_a_time_replays_a_seeded_battle(seed):
    seeded, taped = fought(seed), Battle(SKIRMISH, dice=[])
    coming = (event for event in seeded.events() if event.dice)
    for side, order in seeded.history:
        while True:
            before = whole(taped)
            try:
                taped.order(side, order)
                break
            except OutOfDiceError as short:
                roll = next(coming)
                assert (short.dice, short.faces, whole(taped)) == (roll.dice, roll.faces, before)
                taped.add_dice([roll.total])
    assert (taped.events(), taped.rewards, taped.dice_left) == (seeded.events(), seeded.rewards, [])


def test_neither_of_two_orders_stands_if_the_dice_run_out():
    battle = Battle(SKIRMISH, dice=FIRST_WINS[:1])
    before = whole(battle)
    with raises("the dice have run out", OutOfDiceError):
        battle.order_both(Action.CLOSE, Action.TRACK)
    assert whole(battle) == before


def test_a_mistyped_total_can_be_given_again():
    battle = Battle(SKIRMISH, dice=[6, 51])
    with raises(r"dice\[1\] is 51, which cannot be rolled"):
        battle.order_both(Action.CLOSE, Action.TRACK)
    battle.drop_dice()
    battle.add_dice(FIRST_WINS)
    battle.order_both(Action.CLOSE, Action.TRACK)
    assert rolls(battle) == FIRST_WINS


@pytest.mark.parametrize(
    "clone",
    [
        Battle.copy,
        copy.copy,
        copy.deepcopy,
        lambda battle: pickle.loads(pickle.dumps(battle)),
        lambda battle: Battle.from_json(battle.to_json()),
    ],
)
@pytest.mark.parametrize("taped", [False, True])
def test_a_copy_has_the_sealed_order_and_the_dice_to_come_and_shares_nothing(clone, taped):
    seed = 2**64 - 1
    battle = play(Battle(SKIRMISH, seed, dice=rolls(fought(seed)) if taped else None), picks=1)
    before, twin = whole(battle), clone(battle)
    assert whole(twin) == before and twin.asked == (1,)
    play(twin)
    assert whole(battle) == before
    assert whole(play(battle)) == whole(twin) == whole(clone(twin))


def test_a_save_has_its_seed_as_text_and_its_orders_by_name():
    battle = Battle(SKIRMISH, 2**64 - 1)
    battle.order(1, Action.CLOSE)
    saved = json.loads(battle.to_json())
    assert (saved["seed"], saved["orders"]) == ("18446744073709551615", [[1, "close"]])


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("{", "this is not valid JSON"),
        ("[]", "this is not a saved skyenv battle"),
        ({"kind": "skyenv voyage"}, "this is not a saved skyenv battle"),
        ({"format": 2}, "this is format 2, and this skyenv reads format 1"),
        ({"seed": "-1"}, "seed: must be greater than or equal to 0"),
        ({"scenario": {"sides": []}}, "scenario.sides: a battle needs two"),
        ({"orders": [[2, "close"]]}, r"orders\[0\]\[0\]: must be a whole number from 0 to 1"),
        ({"orders": [[0, "fly"]]}, r"orders\[0\]\[1\]: unknown action 'fly'"),
        ({"orders": [[0]]}, r"orders\[0\]: the list needs 2 items, not 1"),
        ({"orders": [[0, "ram"]]}, "its orders do not replay: RAM is not open"),
        ({"dice": []}, "its orders do not replay: the dice have run out"),
    ],
)
def test_a_damaged_save_is_refused_by_name(change, words):
    text = change
    if isinstance(change, dict):
        text = json.dumps(json.loads(fought().to_json()) | change)
    with raises(f"^old.json: {words}", SheetError):
        Battle.from_json(text, "old.json")


def test_the_record_cannot_be_written():
    with raises("read-only", ValueError):
        Battle(SKIRMISH).record.range = -1


@pytest.mark.parametrize(
    ("use", "words"),
    [
        (lambda: Battle(SKIRMISH, 2**64), "a seed must be"),
        (lambda: Battle(SKIRMISH, dice=7), "dice must be a list"),
        (lambda: Battle(SKIRMISH, dice=[0]), "a total of dice must be"),
        (lambda: Battle(scenario(), dice=[]), "the dice have run out. Next: Sighting"),
        (lambda: Battle(SKIRMISH).add_dice([7]), "has seeded dice"),
        (lambda: Battle(SKIRMISH).order(-1, Action.TRACK), "a side must be"),
        (lambda: Battle(SKIRMISH).observe(2), "a side must be"),
        (lambda: Battle(SKIRMISH).view(True), "a side must be"),
    ],
)
def test_a_bad_argument_is_named(use, words):
    with raises(words):
        use()
