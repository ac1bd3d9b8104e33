"""`skyenv compare`: its scenarios, its values, and the search for an even fight."""

import json
from pathlib import Path

import numpy as np
import pytest

from skyagents.lab.compare import compare, find_even
from skyagents.lab.measuring.fighting import Finish
from skyagents.lab.parts import Effort
from skyagents.lab.reports.findings import comparison_findings
from skyagents.lab.sweeps import Sweep, load_beside, read_values
from skyenv import Action
from tests.lab.test_claims import as_parts, noisy
from tests.lab.test_tactics import QUICK

pytestmark = pytest.mark.usefixtures("lab_parts")


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("0,2,12", [0, 2, 12]),
        (" 0, 2; 12,", [0, 2, 12]),
        ("-1..1", [-1, 0, 1]),
        ("6 to 18 by 6", [6, 12, 18]),
        ("True,false", [True, False]),
        ("0.5,1", [0.5, 1]),
        ("all_checks,extra_checks", ["all_checks", "extra_checks"]),
        ('[], ["ram"]', [[], ["ram"]]),
    ],
)
def test_values_are_read_as_people_type_them(text, values):
    assert list(read_values(text)) == values


@pytest.mark.parametrize("field", ["sides.1.marines", "sides[1].marines"])
def test_a_sweep_changes_only_its_field(field):
    first, second = (Sweep("raid", field).load(value) for value in (9, 4))
    assert (second.sides[0], second.sides[1].marines) == (first.sides[0], 4)


def test_house_rules_alone_are_laid_over_the_first_scenario(tmp_path):
    (path := tmp_path / "house.toml").write_text("[rules]\nram_dice = 5")
    laid = load_beside("blockade", path)
    assert (laid.sides[0].name, laid.rules.ram_dice) == ("Raider", 5)


def test_a_change_that_decides_the_battle_is_shown_to(skyenv):
    status, out, _ = skyenv(f"compare raid --field rounds --values 1,30,1 {QUICK} --adaptations 3")
    rows = json.loads(Path("compare-raid-rounds.json").read_text())["scenarios"]
    assert status == 0 and "rounds = 30: It helps Pirate" in out
    assert [row["verdict"] for row in rows] == ["baseline", "helps side 0", "same battle"]
    assert rows[0]["balance"]["sides"][0]["score"] == 0 == rows[2]["difference"]["value"]


def test_the_cores_change_no_figure(lab_parts, monkeypatch):
    scenarios = [("raid", "raid"), ("duel", "duel")]
    alone = compare(scenarios, Effort(0.01, 2, cores=1))
    monkeypatch.setattr("skyagents.lab.parts.FOLDER", lab_parts / "other")
    assert compare(scenarios, Effort(0.01, 2, cores=2)).scenarios == alone.scenarios


@pytest.fixture
def score_by_rounds(monkeypatch):
    """Side 0's made-up score for each round limit. It is even at 700."""
    curve = np.arange(1001) / 1400

    def measure(trials, *_):
        scores = curve[[each.rounds for each in trials.scenarios]]
        shapes = {"rounds": (), "finishes": (len(Finish),), "wins": (len(Finish), 2)}
        shapes["orders"] = 2, len(Action)
        others = {
            key: noisy(np.ones((len(scores), *shape)), 0.1, 0) for key, shape in shapes.items()
        }
        return as_parts(score=noisy(scores, 1e-5, 0), games=np.ones(len(scores)), **others)

    monkeypatch.setattr("skyagents.lab.compare.measure", measure)
    return curve


def test_the_search_narrows_to_the_even_value(score_by_rounds):
    found = find_even(Sweep("raid", "rounds"), range(1, 1001))
    assert (found.even.value, found.even.crosses) == (700, True)
    assert "rounds = 700" in comparison_findings(found)[0]


def test_the_search_finds_a_step_though_a_value_far_from_it_is_nearer_even(score_by_rounds):
    score_by_rounds[:] = np.where(np.arange(1001) < 20, 0.2, 0.95)
    score_by_rounds[5] = 0.21
    found = find_even(Sweep("raid", "rounds"), range(1, 101))
    assert {19, 20} <= {row.value for row in found.scenarios}
    assert "between rounds = 19 and rounds = 20" in comparison_findings(found)[0]


def test_a_study_of_little_effort_says_first_that_it_may_be_far_out(score_by_rounds):
    found = find_even(Sweep("raid", "rounds"), range(1, 9), Effort(effort=0.1))
    assert "--effort 0.1 the captains have only partly adapted" in comparison_findings(found)[0]


def test_the_search_says_when_no_value_is_even(score_by_rounds):
    found = find_even(Sweep("raid", "rounds"), range(1, 500))
    assert comparison_findings(found)[0].startswith("None of these values makes the fight even")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("raid", "two or more scenarios"),
        ("raid --field rounds --values 1 2", "commas with no spaces"),
        ("raid --even", "needs both --field"),
        ("raid --field climb_bonus --values 0-4", "as in rules.climb_bonus"),
        ("raid --field sides.1.customizations.0 --values ram,ram", "sweep a list whole"),
        ("raid --field rules.clim_bonus --values 1,2", "did you mean 'climb_bonus'"),
        ("raid --field sides.marines --values 1,2", "sides.0.marines"),
        ("raid --field sides.0.marines --values 6..18", "with sides.0.marines = 13"),
        ("raid --field rounds --values 9..1", "upwards"),
        ("raid --field rounds --values [1,", "cannot read the values"),
        ("raid --field rounds --values 1..999999999", "from 2 to 40"),
    ],
)
def test_a_mistake_is_found_before_any_work(skyenv, lab_parts, line, words):
    assert words in skyenv(f"compare {line}")[0] and not lab_parts.exists()
