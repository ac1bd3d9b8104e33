"""Any change of behaviour shows as a diff in the `golden` folder."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from skyenv import What

from .playthroughs import BATTLES, play, playthrough

GOLDEN = Path(__file__).with_name("golden")
CHANGED = (
    "If the change is meant, run this test with SKYENV_UPDATE=1 to write the playthroughs again. "
    "A change to anything but the wording means a new env version."
)


def golden(name):
    return (GOLDEN / f"{name}.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", BATTLES)
def test_playthrough_is_unchanged(name):
    told = playthrough(name)
    if os.environ.get("SKYENV_UPDATE") == "1":
        (GOLDEN / f"{name}.txt").write_text(told, encoding="utf-8", newline="\n")
    assert told == golden(name), CHANGED


def test_the_uncompiled_engine_plays_the_same():
    printed = subprocess.check_output(
        [sys.executable, "-m", "tests.rules.playthroughs"],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"NUMBA_DISABLE_JIT": "1"},
    )
    for name, told in json.loads(printed).items():
        assert told == golden(name), f"Uncompiled, {name} differs. {CHANGED}"


def test_the_playthroughs_show_every_kind_of_event():
    shown = {event.what for each in BATTLES.values() for event in play(*each)[0].events()}
    assert shown == set(What)
