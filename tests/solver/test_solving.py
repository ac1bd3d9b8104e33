"""Refusals, the cache and the command."""

import json
import os
from pathlib import Path

import pytest

import skyagents
from skyagents.solver import is_cached, solve
from skyenv import SkyenvError
from tests.solver.battles import CHASE, GUESS, MELEE, battle, side

TOML = """
rounds = 1
engaged = true
sides = [{ ship = "ornithopter" }, { ship = "ornithopter", role = "quarry" }]
"""


@pytest.mark.parametrize(
    ("scenario", "reason"),
    [
        ("raid", "too many plans of maneuvers. Put more maneuvers"),
        ("ambush", "has concealed weapons"),
        ("open-skies", "no choices"),
        (CHASE.model_copy(update={"rounds": 1000}), "too large to solve"),
        (
            battle(side(armed=5, sailors=7, marines=0), side(), range=1, hulls={"skiff": {
                "size": 2, "speed": 1, "handling": 1, "sailors": 7, "watch": 1}}),
            "too many ways to aim",
        ),
        (
            battle(side("ram"), side(), range=0, rules={"ram_dice": 100}),
            "too many dice",
        ),
    ],
)  # fmt: skip
def test_refusals_give_the_reason(scenario, reason):
    with pytest.raises(SkyenvError, match=reason):
        solve(scenario)
    with pytest.raises(SkyenvError, match=reason):
        skyagents.load("perfect", scenario)
    assert not is_cached(scenario)


@pytest.mark.parametrize("limit", ["budget.MOST_STATES", "budget.MOST_RUNS", "budget.MOST_LINKS"])
def test_each_limit_is_kept(limit, monkeypatch):
    monkeypatch.setattr(f"skyagents.solver.{limit}", 3000)
    with pytest.raises(SkyenvError, match="too large"):
        solve(CHASE)


@pytest.mark.parametrize("words", [10, 300, 10_000])
def test_a_full_pool_is_a_refusal(words, monkeypatch):
    monkeypatch.setattr("skyagents.solver.exploring.MOST_PART_WORDS", words)
    with pytest.raises(SkyenvError, match="too large"):
        solve(CHASE)


def test_progress_rises_to_1():
    solve(MELEE, on_progress=(shares := []).append)
    assert shares == sorted(shares) and shares[0] >= 0 and shares[-1] == 1 and len(set(shares)) > 3


def test_a_cached_solution_is_the_same(monkeypatch):
    assert not is_cached(CHASE)
    fresh, gunner = solve(CHASE), skyagents.load("gunner")
    monkeypatch.delattr("skyagents.solver.solution.explore")
    cached = solve(CHASE.model_copy(update={"name": "renamed"}))
    assert is_cached(CHASE)
    assert (cached.score, cached.states) == (fresh.score, fresh.states)
    assert cached.best_responses(gunner) == fresh.best_responses(gunner)
    first, second = (skyagents.match(each.captain, gunner, CHASE, 200) for each in (fresh, cached))
    assert first == second


def test_other_rules_or_sources_miss_the_cache(monkeypatch):
    solve(MELEE)
    assert not is_cached(MELEE.model_copy(update={"rules": GUESS.rules}))
    monkeypatch.setattr("skyagents.solver.cache._source_digest", lambda: b"edited")
    assert not is_cached(MELEE)


def flipped(content):
    at = content.index(b"NUMPY", len(content) // 2) + 128
    return content[:at] + bytes([content[at] ^ 1]) + content[at + 1 :]


@pytest.mark.parametrize("damage", [lambda content: b"", lambda content: content[:-99], flipped])
def test_a_damaged_file_is_solved_again(damage, solutions):
    score = solve(MELEE).score
    (file,) = solutions.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert not is_cached(MELEE)
    assert solve(MELEE).score == score
    assert is_cached(MELEE)


def test_it_solves_with_nowhere_to_write(solutions, caplog):
    solutions.write_text("in the way")
    assert solve(GUESS).score == pytest.approx(2 / 7)
    assert "not kept" in caplog.text


def test_old_solutions_make_way(solutions, monkeypatch):
    solve(GUESS)
    (old,) = solutions.iterdir()
    os.utime(old, (0, 0))
    monkeypatch.setattr("skyagents.solver.cache.MOST_BYTES", old.stat().st_size + 99)
    solve(newer := GUESS.model_copy(update={"rules": MELEE.rules}))
    assert is_cached(newer) and not is_cached(GUESS)


def test_the_command(skyenv):
    Path("bout.toml").write_text(TOML)
    status, printed, _ = skyenv("solve bout.toml --captain random --captain perfect --json")
    result = json.loads(printed)
    assert not status and result["score"] == pytest.approx(81 / 216)
    assert [each["exploitability"] for each in result["captains"]] == pytest.approx([0.1875, 0])
    assert "scores 0.375000" in skyenv("solve bout.toml --captain random")[1]
    assert not skyenv("battle perfect random --scenario bout.toml")[0]
    assert "Search has none" in skyenv("solve bout.toml --captain search")[0]
    assert "too large" in skyenv("solve duel")[0]
