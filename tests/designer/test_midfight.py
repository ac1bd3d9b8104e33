"""A scenario that starts in mid-fight, and a captain's advice on it."""

import json

import numpy as np
import pytest

from skyenv import Action, Battle, Stage, What
from tests.game.support import play
from tests.rules.table import FAIL, FIRST_WINS, HULL, PASS, Game, armed, galley, scenario

from .support import ROOT, SIDES, mistakes, write


def test_a_described_fight_looks_as_the_played_one_does():
    played = Game(range=2).round("close range_1 position done aim_sails fire", "", [
        *FIRST_WINS, PASS, PASS, 12, PASS, *HULL, 20,
    ]).battle  # fmt: skip
    fired = [{"which": "Starboard Scorpion", "reloading": 1}] * 2
    first = galley(condition={"position": 1, "weapons": fired})
    second = galley(condition={"damage": 4, "sails_lost": 1})
    described = Battle(scenario(first, second, range=1, first_round=2))
    assert np.array_equal(described.state(), played.state())


def test_a_fire_burns_on_and_morale_counts_from_the_full_crew():
    game = Game(galley(condition={"burning": ["sails"], "marines_lost": 9, "rudders_lost": 1}))
    assert (game.first.starting_hands, game.first.marines, game.seen(0, "own_handling")) == (
        24,
        3,
        2,
    )
    assert game.round(dice=[FAIL]).first.sails.left == 3


def test_an_engaged_start_opens_with_boarding():
    battle = Battle(scenario(galley(condition={"foothold": True}), engaged=True, first_round=30))
    record = battle.record
    assert (record.lines, record.range, record.ships[0].speed, battle.round) == (8, 0, 0, 30)
    assert Action.STRIKE in set(battle.legal_orders(1)) - set(battle.legal_orders(0))
    assert play(battle).round == 30


def test_a_later_stage_is_the_first_question():
    rammer = galley(condition={"stance": "close", "advantage": True, "spare": 1})
    assert Action.RAM in Battle(scenario(rammer, range=0, first_stage="maneuvers")).legal_orders(0)
    game = Game(second=galley(condition={"evasions": 2, "rolled": True}), first_stage="attack")
    assert (game.battle.stage(0), game.battle.asked) == (Stage.TARGETS, (0,))
    assert game.round("fire", dice=[FAIL]).checks(What.SHOT) == ["3/13"]


def test_a_revealed_weapon_is_seen_and_a_wrecked_one_is_silent():
    changes = [{"which": "port scorpion", "revealed": True}, {"which": "port scorpion"}]
    hidden = armed(*["port scorpion concealed"] * 2, condition={"weapons": changes})
    assert Battle(scenario(hidden)).view(1).ships[0].weapon_count == 1
    wrecked = galley(condition={"weapons": [{"which": "starboard scorpion", "wrecked": True}]})
    assert Game(wrecked).round().loaded(0) == 1


@pytest.mark.parametrize(
    ("top", "side", "error"),
    [
        ("first_round = 31", "", "first_round: this is past the round limit"),
        ("engaged = true\nrange = 2", "", "range: engaged ships lie at range 0"),
        ("engaged = true", "speed = 1", "sides[1].speed: engaged ships lie at speed 0"),
        ("lines = 1", "", "lines: these ships part under 2 lines"),
        ("", "speed = 3\ncondition.sails_lost = 1", "the sails that are left give MA 2"),
        ("", "condition.damage = 64", "damage: this ship can fight on with at most 63, not 64"),
        ("", "condition.sails_lost = 3", "sails_lost: this ship can fight on with at most 2"),
        ("", "condition.sail_damage = 10", "sail_damage: this ship can fight on with at most 9"),
        ("", "condition.sailors_lost = 4", "sailors_lost: this ship can fight on with at most 3"),
        ("", "condition.sinking = 1", "sinking: this ship can fight on with at most 0"),
        ("", 'condition = { rudders_lost = 1, burning = ["rudders"] }', "no rudders left to burn"),
        ("", "condition.foothold = true", "foothold: this needs engaged = true"),
        ("", "condition.evasions = 1", 'evasions: this needs first_stage = "attack"'),
        ('first_stage = "maneuvers"', "condition.spare = 1", 'spare: this needs stance = "close"'),
        ("", "condition = { climbed = true, dived = true }", "cannot both climb and dive"),
        ('setting = "sea"', "condition.dived = true", "there is no such maneuver at sea"),
        ("", 'condition.weapons = [{ which = "bow petard" }]', "mean 'bow petard launcher'?"),
        ("", 'condition.weapons = [{ which = "bow petard launcher", damage = 12 }]', "wreck it"),
    ],
)
def test_an_impossible_start_is_refused(top, side, error):
    (line,) = mistakes(f"{top}\n{SIDES}{side}")
    assert error in line


def test_advice_is_what_the_captain_then_does(skyenv):
    write('extends = "raid"\nfirst_stage = "maneuvers"\nrange = 3')
    picks = json.loads(skyenv("advise random --scenario my.toml --side 1 --seed 4 --json")[1])[
        "picks"
    ]
    orders = json.loads(skyenv("battle gunner random --scenario my.toml --seed 4 --json")[1])[
        "orders"
    ]
    assert [pick["order"] for pick in picks] == [o for side, o in orders if side][: len(picks)]
    assert picks[-1]["question"] == "maneuver" and len(picks) > 1
    assert sum(picks[0]["probabilities"].values()) == pytest.approx(1)


def test_advice_on_a_worked_file_and_on_a_save(skyenv):
    boarded = ROOT / "configs/scenarios/boarded.toml"
    assert "  boarding: " in skyenv(f"advise runner --side 1 --scenario '{boarded}'")[1]
    skyenv("battle human human --save s.json", "close\nquit\n")
    assert "stance: close" in skyenv("advise runner --saved s.json")[1]
    assert "stance: withdraw" in skyenv("advise runner --saved s.json --side 1")[1]


def test_a_fight_can_start_with_the_contest_won():
    played = Battle(scenario(range=5), dice=FIRST_WINS)
    played.order_both(Action.CLOSE, Action.WITHDRAW)
    first = galley(condition={"stance": "close", "advantage": True})
    second = galley(condition={"stance": "withdraw"})
    described = Battle(scenario(first, second, range=5, first_stage="range"))
    assert described.legal_orders(0) == [Action.RANGE_3, Action.RANGE_4, Action.RANGE_5]
    assert np.array_equal(described.state(), played.state())


def test_a_late_start_counts_only_the_rounds_that_are_played(skyenv):
    write('extends = "raid"\nfirst_round = 30\nrange = 9')
    assert (
        json.loads(skyenv("match gunner runner --scenario my.toml --json")[1])["mean_rounds"] == 1
    )


def test_advice_says_when_the_start_had_no_choice(skyenv):
    write('extends = "raid"\nfirst_stage = "attack"\nrange = 6')
    assert "play has gone on" in skyenv("advise gunner --scenario my.toml")[2]
