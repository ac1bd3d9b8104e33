import csv
import json
import shutil
import threading
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import skyagents
from skyagents.captains import roster
from skyenv import Action, FunctionCaptain, SkyenvError

from .agents import HOME, Recurrent

FIELD = ["rammer", "random", "midshipman"]


def test_each_pairing_is_the_match_of_its_seed():
    result = skyagents.tournament(FIELD, games=60, cores=1)
    for (row, column), each in zip([(0, 1), (0, 2), (1, 2)], result.pairings, strict=True):
        played = skyagents.match(FIELD[row], FIELD[column], games=60, seed=each.seed)
        assert (each.wins, each.draws, each.losses) == (played.wins, played.draws, played.losses)
        assert result.scores[row][column] == played.score == 1 - result.scores[column][row]
        assert result.intervals[row][column] == pytest.approx(played.ci95)
    assert result.ranking == [0, 2, 1]
    mixture = [each.equilibrium for each in result.captains]
    assert sum(mixture) == pytest.approx(1) and max(np.dot(result.scores, mixture)) < 0.5 + 1e-9


def test_a_later_captain_changes_no_earlier_pairing_and_the_seed_changes_all():
    two, three = (skyagents.tournament(FIELD[:n], games=60, cores=1) for n in (2, 3))
    assert two.pairings == three.pairings[:1]
    assert skyagents.tournament(FIELD, games=60, seed=1, cores=1).scores != three.scores


def test_any_number_of_cores_prints_the_same_json_and_nothing_else(skyenv):
    line = f"tournament {HOME}:Recurrent {HOME}:Recurrent midshipman --games 20 --json --cores"
    (status, alone, _), (_, shared, _) = skyenv(f"{line} 1"), skyenv(f"{line} 2")
    assert (
        not status and alone == shared == Path("runs/tournament-2/result.json").read_text() + "\n"
    )
    assert json.loads(alone)["captains"][1]["name"] == f"{HOME}:Recurrent (2)"


def test_one_object_entered_twice_has_two_memories():
    agent = Recurrent()
    copied = skyagents.tournament({"a": agent, "b": agent}, games=20, cores=1)
    made = skyagents.tournament({"a": Recurrent, "b": lambda: Recurrent()}, games=20, cores=1)
    assert copied == made and not agent.turns


def test_a_sweep_is_finite_and_said_to_be_a_bound(tmp_path):
    (tmp_path / "drill.toml").write_text(
        'extends = "duel"\nrange = 0\nrounds = 60\n[rewards]\nstrike = 1\n'
    )

    def gives_up(observation, mask):
        wishes = Action.STRIKE, Action.CLOSE, Action.RANGE_0, Action.GRAPPLE, Action.HEAVE_TO
        return next((wish for wish in wishes if mask[wish]), mask.argmax())

    field = {"weak": FunctionCaptain(gives_up), "strong": "boarder"}
    result = skyagents.tournament(field, tmp_path / "drill.toml", 10, cores=1)
    weak, strong = result.captains
    assert (strong.score, strong.tier, weak.tier, strong.equilibrium) == (1, 1, 2, 1)
    assert 0 < strong.ci95[0] < strong.rating < strong.ci95[1] < 1000
    assert result.notes[0].startswith("strong won every game")


def test_names_stay_text(skyenv):
    name = "=$a_[b]&<i>$.onnx"
    shutil.copy(roster.file_of("midshipman"), name)
    status, printed, _ = skyenv(f"tournament '{name}' random --games 10 --out here")
    assert not status and name in printed
    assert name in ElementTree.parse("here/chart.svg").getroot().itertext()
    assert list(csv.reader(Path("here/pairings.csv").read_text().splitlines()))[1][0] == f"'{name}"


@pytest.mark.parametrize("out", ["notes.txt", "notes.txt/inside", "."])
def test_a_bad_folder_is_refused_before_any_game(skyenv, out):
    Path("notes.txt").write_text("mine")
    status, _, _ = skyenv(f"tournament {HOME}:Quits random --out {out}")
    assert "--out" in status and Path("notes.txt").read_text() == "mine"
    assert [path.name for path in Path().iterdir()] == ["notes.txt"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("random", "from 2 to 32 captains, not 1"),
        ("random " * 33, "not 33"),
        ("random admirel", "did you mean 'admiral'"),
        ("random human", "one battle at a time"),
        ("random random --games 1", "games must be"),
        ("random random --cores 0", "cores must be"),
        ("random random --seed -1", "seed must be"),
    ],
)
def test_bad_input_is_named_and_leaves_nothing(skyenv, arguments, cause):
    assert cause in skyenv(f"tournament {arguments}")[0] and not list(Path().iterdir())


def test_an_object_that_cannot_be_copied_is_told_the_way_out():
    agent = Recurrent()
    agent.lock = threading.Lock()
    with pytest.raises(SkyenvError, match="give a function that makes it"):
        skyagents.tournament([agent, "random"])
