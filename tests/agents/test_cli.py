"""The `skyenv` command, as a user meets it."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from skyagents.cli import app
from skyenv import Action, Battle

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    "command", [*(each.callback.__name__ for each in app.registered_commands), "odds"]
)
def test_help_imports_nothing_heavy(command):
    code = f"from skyagents.cli import main; main([{command!r}, '--help'])"
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-c", code], capture_output=True, text=True, check=True
    )
    assert f"Usage: skyenv {command}" in done.stdout
    assert "numpy" not in done.stderr


def test_a_match_as_json(skyenv):
    status, out, _ = skyenv("match rammer random --games 20 --seed 18446744073709551615 --json")
    result = json.loads(out)
    assert status == 0
    assert result["wins"] + result["draws"] + result["losses"] == result["games"] == 20
    assert sum(result["endings"].values()) == 20
    assert result["ci95"][0] <= result["score"] <= result["ci95"][1]
    assert result["mean_rounds"] >= 1
    assert result["seed"] == "18446744073709551615"


def test_names_stay_text(skyenv):
    Path("odd.toml").write_text('extends = "duel"\n[[sides]]\nname = "[/b]:ship:"')
    for command in ("match random random --games 2", "battle random random"):
        assert "[/b]:ship:" in skyenv(f"{command} --scenario odd.toml")[1]


def test_a_narrow_encoding_does_not_stop_the_report(tmp_path):
    (tmp_path / "s.toml").write_text('extends = "duel"\n[[sides]]\nname = "飛龍"', encoding="utf-8")
    printed = subprocess.check_output(
        [
            Path(sys.executable).with_name("skyenv"),
            "match",
            "random",
            "random",
            "--scenario=s.toml",
        ],
        cwd=tmp_path,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
    )
    assert b"?? (hunter)" in printed


def test_a_users_captain_is_found_in_the_folder_and_kept_off_the_result(skyenv):
    Path("chatty_captain.py").write_text(
        "import skyenv\n"
        "print('imported')\n"
        "def make():\n"
        "    return skyenv.FunctionCaptain(lambda seen, mask: print('hm') or mask.argmax())\n"
    )
    for command in (
        "match chatty_captain:make random --games 2",
        "battle chatty_captain:make random",
    ):
        _, out, notices = skyenv(f"{command} --json")
        assert json.loads(out)["scenario"] == "raid"
        assert "hm" in notices


def test_a_battle_is_told_and_its_json_replays(skyenv):
    told = skyenv("battle boarder gunner --scenario blockade --seed 4")[1]
    result = json.loads(skyenv("battle boarder gunner --scenario blockade --seed 4 --json")[1])
    battle = Battle("blockade", int(result["seed"]))
    for side, order in result["orders"]:
        battle.order(side, Action[order])
    assert (battle.winner, battle.round) == (result["winner"], result["rounds"])
    assert battle.tell() in told


def test_a_human_picks_by_name_or_number_and_is_asked_again_after_a_slip(skyenv):
    typed = "clsoe\n\n-1\nClose\n" + "".join(f"{key}\n" for key in range(13)) * 500
    status, out, notices = skyenv("battle human runner --seed 1 --json", typed)
    assert status == 0
    assert json.loads(out)["orders"][0] == [0, "CLOSE"]
    assert notices.partition("Round 1\n")[0].count("Type a number or a name") == 3


def test_a_human_is_not_shown_a_concealed_weapon(skyenv):
    Path("trap.toml").write_text(
        '[[sides]]\nship = "galley"\n[[sides]]\nship = "galley"\n'
        'weapons = [{ kind = "catapult", arc = "bow", concealed = true }]'
    )
    status, out, notices = skyenv("battle human runner --scenario trap.toml")
    assert "input ended" in status
    assert "scorpion" in notices
    assert "catapult" not in out + notices


def test_training_reports_scores_and_a_command_that_works(skyenv, tiny_recipe):
    status, out, notices = skyenv(f"train {tiny_recipe} --scenario duel --out 'my run'")
    assert status == 0
    assert "1,024 steps" in notices
    assert "random (not an opponent)" in out
    assert "tensorboard --logdir 'my run/tensorboard'" in out
    fight = out.partition("Fight it:")[2].splitlines()[0].partition("skyenv ")[2]
    assert "You command Red" in skyenv(fight)[2]


def test_train_py_is_the_train_command(tiny_recipe, tmp_path):
    printed = subprocess.check_output(
        [sys.executable, ROOT / "train.py", tiny_recipe, "--steps", "1", "--json"], cwd=tmp_path
    )
    result = json.loads(printed)
    assert (tmp_path / result["captain"]).is_file()
    assert result["scores"]["random"]["games"] == 20


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("match ramer random", "unknown captain 'ramer'; did you mean 'rammer'?"),
        ("match human random", "use `skyenv battle`"),
        ("match random random --games 0", "games must be a whole number from 1"),
        ("battle random random --scenario riad", "did you mean 'raid'?"),
        ("battle random random --seed -1", "seed must be a whole number from 0"),
        ("train --steps 0", "steps: must be a whole number from 1"),
        ("train absent.toml", "absent.toml: No such file"),
        ("train --scenario absent.toml", "there is no scenario file absent.toml"),
    ],
)
def test_bad_input_is_one_line_and_a_failing_status(skyenv, line, words):
    status, out, _ = skyenv(line)
    assert words in status  # sys.exit prints a text to standard error, and exits with 1
    assert "\n" not in status
    assert not out
    assert not os.listdir()  # noqa: PTH208
