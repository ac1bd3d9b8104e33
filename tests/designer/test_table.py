"""Real dice, undoing, and saves."""

import io
import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from skyagents.table.sitting import before_last_entry
from skyenv import Action, Battle, What
from tests.game.support import SKIRMISH, fought, raises
from tests.rules.table import PASS, scenario

FIGHT = "battle boarder gunner --scenario blockade --seed 4 --json"


def rolls(battle):
    return [event.total for event in battle.events() if event.dice]


def lines(*typed):
    return "".join(f"{each}\n" for each in typed)


def entries(seeded):
    """A battle that waits for dice, after each order and total that make it the seeded one."""
    battle = Battle(seeded.scenario, seeded.seed, dice=[], wait=True)
    totals, orders = iter(rolls(seeded)), iter(seeded.history)
    yield battle
    while not battle.over:
        if battle.wanted:
            battle.add_dice([next(totals)])
        else:
            battle.order(*next(orders))
        yield battle


def whole(battle):
    return battle.record.tobytes(), battle.events(), battle.history, battle.wanted, battle.asked


class Interrupted(io.StringIO):
    def readline(self):
        if line := super().readline():
            return line
        raise KeyboardInterrupt


@pytest.fixture
def seeded(skyenv):
    """A battle's result, and the totals that were rolled in it."""
    result = json.loads(skyenv(FIGHT)[1])
    battle = Battle("blockade", 4)
    for side, order in result["orders"]:
        battle.order(side, Action[order])
    return result, rolls(battle)


@pytest.mark.parametrize("seed", range(3))
def test_a_waiting_battle_tells_saves_and_undoes_at_every_entry(seed):
    seeded, before = fought(seed), None
    for battle in entries(seeded):
        told = battle.events()
        assert told == seeded.events()[: len(told)]
        if roll := battle.wanted:
            assert (roll.what, battle.asked) == (seeded.events()[len(told)].what, ())
        assert whole(Battle.from_json(battle.to_json())) == whole(battle)
        undone = before_last_entry(battle, [0, 1])
        assert (undone and whole(undone)) == before
        before = whole(battle)
    assert battle.rewards == seeded.rewards


def test_a_total_that_cannot_be_rolled_changes_nothing_and_no_order_is_taken_meanwhile():
    battle = Battle(scenario(range=1, first_stage="attack"), dice=[PASS], wait=True)
    for side, order in [(0, "FIRE"), (0, "HOLD_FIRE"), (1, "HOLD_FIRE"), (1, "HOLD_FIRE")]:
        battle.order(side, Action[order])
    before = whole(battle)
    assert (battle.events()[-1].what, battle.wanted.what) == (What.SHOT, What.LOCATION)
    with raises("is 7, which cannot be rolled"):
        battle.add_dice([7])
    with raises("a roll is wanted"):
        battle.order(0, Action.CLOSE)
    assert whole(battle) == before


def test_undo_passes_over_the_other_captains_orders():
    battle = fought(picks=9)
    last = max(n for n, (side, _) in enumerate(battle.history) if side == 0)
    assert before_last_entry(battle, [0]).history == battle.history[:last]
    assert before_last_entry(Battle(SKIRMISH, 0), [0]) is None


def test_typed_dice_give_the_battle_that_rolled_them(skyenv, seeded):
    result, totals = seeded
    assert json.loads(skyenv(f"{FIGHT} --dice", lines(*totals))[1]) == result


def test_slips_are_asked_again_and_a_roll_can_be_taken_back(skyenv, seeded):
    result, (first, second, *rest) = seeded
    slips = ["", "7", "x", "-1", "1 1", "1.0", "²"]
    typed = lines("undo", *slips, first, "6, 6 + 6", "1 1 7", "status", "UNDO", second, *rest)
    _, out, notices = skyenv(f"{FIGHT} --dice", typed)
    assert json.loads(out) == result
    assert notices.count("Type a total") == len(slips) + 1
    assert "nothing to take back" in notices and "3d against 12: 18." in notices


def test_the_computer_can_throw(skyenv):
    status, out, _ = skyenv(f"{FIGHT} --dice", "roll\n" + "roll all\n" * 200)
    assert status == 0 and json.loads(out)["ending"] != "none"


@pytest.mark.parametrize(
    ("stop", "status"),
    [(lambda typed: typed + "quit\n", 0), (Interrupted, 130), (str, "Error: the input ended")],
)
def test_a_battle_that_stops_short_is_saved_and_resumes_identically(skyenv, seeded, stop, status):
    result, totals = seeded
    Path("battle-1.json").write_text("an earlier one")
    stopped, _, notices = skyenv(f"{FIGHT} --dice", stop(lines(*totals[:40])))
    assert str(stopped).startswith(str(status)) and "--resume battle-2.json" in notices
    assert Path("battle-1.json").read_text() == "an earlier one"
    resumed = skyenv("battle --resume battle-2.json --json", lines("undo", *totals[39:]))[1]
    assert json.loads(resumed) == result


def test_a_real_ctrl_c_saves(tmp_path):
    command = [Path(sys.executable).with_name("skyenv"), "battle", "human", "gunner"]
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE, "stdout": subprocess.DEVNULL}
    with subprocess.Popen(
        command, text=True, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL), **pipes
    ) as child:
        next(line for line in child.stderr if "Your stance?" in line)
        child.send_signal(signal.SIGINT)
        assert child.wait(60) == 130
    assert Battle.from_json((tmp_path / "battle-1.json").read_text()).asked == (0, 1)


def test_a_seeded_save_goes_on_with_its_dice_or_with_the_tables(skyenv):
    skyenv("battle human gunner --seed 1 --save s.json", "close\nquit\n")
    text = Path("s.json").read_text()
    Path("notepad.json").write_bytes(b"\xef\xbb\xbf" + text.replace(",", ",\r\n").encode())
    battle = Battle.from_json(text)
    finished = json.loads(skyenv("battle rammer gunner --resume notepad.json --json")[1])
    assert finished["story"][:8] == battle.tell().splitlines()[:8]
    assert Path("s.json").read_text() == text
    skyenv("battle --resume s.json --save s.json --dice", "quit\n")
    assert json.loads(Path("s.json").read_text())["dice"] == rolls(battle)


def test_a_save_never_runs_code(skyenv):
    Path("planted.py").write_text("open('ran', 'w')")
    saved = json.loads(Battle("raid", 0).to_json()) | {"captains": ["planted:make", "random"]}
    Path("s.json").write_text(json.dumps(saved))
    assert "would run code" in skyenv("battle --resume s.json")[0]
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("battle human", "name two captains"),
        ("battle human random --save s.json", "s.json exists"),
        ("battle human random --save gone/s.json", "there is no folder gone"),
        ("battle --resume s.json", "name both captains"),
        ("battle --resume s.json --seed 1", "has its own scenario and seed"),
        ("battle --resume gone.json", "gone.json: No such file"),
        ("advise gunner", "by --scenario or by --saved"),
    ],
)
def test_bad_input_is_one_line_and_loses_nothing(skyenv, line, words):
    Path("s.json").write_text(text := Battle("raid", 0).to_json())
    assert words in skyenv(line)[0]
    assert [path.read_text() for path in Path().iterdir()] == [text]


def test_the_entry_that_ends_a_battle_can_be_taken_back(skyenv, seeded):
    result, totals = seeded
    _, out, notices = skyenv(f"{FIGHT} --dice", lines(*totals, "undo", totals[-1], ""))
    assert f"Taken back: the roll of {totals[-1]}." in notices
    assert notices.count("The battle is over") == 2
    assert json.loads(out) == result
    assert not list(Path().iterdir())


def test_a_closed_window_loses_nothing(tmp_path):
    command = [Path(sys.executable).with_name("skyenv"), "battle", "human", "gunner", "--dice"]
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE, "stdout": subprocess.DEVNULL}
    with subprocess.Popen(command, text=True, bufsize=1, **pipes) as child:
        child.stdin.write("6\nhelp\n")
        next(line for line in child.stderr if "Your stance?" in line)
        next(line for line in child.stderr if "At any prompt" in line)
        child.kill()
    assert Battle.from_json((tmp_path / "battle-1.json").read_text()).record.range == 7


def test_advice_takes_the_place_of_sealed_orders(skyenv):
    skyenv("battle gunner human --seed 1 --save s.json", "quit\n")
    assert "stance: close" in skyenv("advise rammer --saved s.json --side 0")[1]


@pytest.mark.parametrize(
    ("change", "words"),
    [({"captains": ["a\0/b", "gunner"]}, "no control characters"), ({"format": 2}, "upgrade")],
)
def test_an_edited_save_is_refused_with_its_cause(skyenv, change, words):
    Path("s.json").write_text(json.dumps(json.loads(Battle("raid", 0).to_json()) | change))
    assert words in skyenv("battle --resume s.json")[0]
