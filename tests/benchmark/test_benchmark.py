import json
from dataclasses import asdict
from functools import partial
from pathlib import Path

import numpy as np
import pytest

import skyagents
from skyagents.solver import solve
from skyagents.suite import benchmark as playing
from skyagents.suite.results import middle_of
from skyenv import Battle

from .agents import HOME, Careless, Recurrent


@pytest.fixture
def benchmark(tiny_suite, monkeypatch):
    """The command plays the tiny suite too, as though it were the standard one."""
    tiny = partial(playing.benchmark, suite=tiny_suite)
    monkeypatch.setattr(playing, "benchmark", tiny)
    monkeypatch.setattr(playing, "STANDARD", tiny_suite)
    return partial(tiny, cores=1)


def test_its_figures_are_those_of_matches_and_of_the_solver(benchmark, tiny_suite):
    (scored,) = benchmark("midshipman").captains
    for each, scenario in zip(scored.scenarios, (tiny_suite.exact, "raid", "duel"), strict=True):
        matches = [
            skyagents.match("midshipman", one.second, scenario, one.games, seed=one.seed).score
            for one in each.pairings
        ]
        assert each.games == 40 and each.score == pytest.approx(np.mean(matches))
    assert scored.score == pytest.approx(np.mean([each.score for each in scored.scenarios]))
    exact = solve(tiny_suite.exact).exploitability(skyagents.load("midshipman"))
    assert scored.exploitability == exact > 0


def test_it_repeats_from_its_seed_in_any_company(benchmark):
    alone = benchmark("midshipman", seed=3)
    assert alone == benchmark("midshipman", seed=3) != benchmark("midshipman", seed=4)
    assert benchmark(["rammer", "midshipman"], seed=3).captains[1] == alone.captains[0]
    part = benchmark("midshipman", seed=3, only=["duel"], cores=2)
    assert part.captains[0].scenarios == alone.captains[0].scenarios[2:]


def test_perfect_play_cannot_be_exploited(benchmark, tiny_suite):
    (scored,) = benchmark("perfect", only=[tiny_suite.exact]).captains
    assert scored.exploitability == pytest.approx(0, abs=1e-6)


def test_a_captain_without_odds_meets_perfect_play_and_is_told_what_it_lacks(benchmark):
    result = benchmark(Recurrent())
    (scored,) = result.captains
    assert scored.exploitability is result.combined.exploitability is None
    assert scored.scenarios[0].pairings[0].second == "perfect"
    assert "no exact exploitability for Recurrent" in result.notes[0]


def test_only_the_first_run_says_that_it_is_solving(benchmark, skyenv):
    first, second = (skyenv(f"benchmark {HOME}:Recurrent --json --cores 1") for _ in range(2))
    assert "Solving" in first[2] and "Solving" not in second[2] and first[1] == second[1]
    result = json.loads(first[1])
    assert result["standard"] and result["versions"].keys() == {"suite", "rules", "opponents"}


@pytest.mark.parametrize("change", ["--games 4", "--only raid"])
def test_a_shorter_run_is_marked(benchmark, skyenv, change):
    assert "NOT STANDARD" in skyenv(f"benchmark rammer {change} --cores 1")[1]
    assert not json.loads(skyenv(f"benchmark rammer {change} --cores 1 --json")[1])["standard"]


def test_training_seeds_are_combined(benchmark, skyenv):
    result = benchmark(["rammer", "gunner", "boarder", "random"])
    scores = sorted(each.score for captain in result.captains for each in captain.scenarios)
    middle = result.combined.score
    assert middle.iqm == pytest.approx(np.mean(scores[3:9]))
    assert middle.ci95[0] < middle.iqm < middle.ci95[1] and "too narrow" in result.notes[1]
    assert f"{middle.iqm:.3f}" in skyenv("benchmark rammer gunner boarder random --cores 1")[1]
    json.dumps(asdict(result), allow_nan=False)


def test_the_bootstrap_keeps_scenarios_apart_and_ignores_order():
    alike = np.tile([0.1, 0.4, 0.5, 0.9], (5, 1))
    assert middle_of(alike, 0).ci95 == pytest.approx((0.45, 0.45))
    varied = np.random.default_rng(0).random((5, 6))
    assert middle_of(varied, 0) == middle_of(varied[::-1], 0)


def test_a_fault_is_saved_and_never_scored(benchmark, skyenv):
    status, printed, notices = skyenv(f"benchmark {HOME}:Raises --json --cores 1")
    assert "not scored" in status and "Traceback" in notices and not printed
    assert not Battle.from_json(Path("fault-1.json").read_text()).over


def test_a_fault_that_only_the_solver_meets_gets_a_battle_too(benchmark):
    with pytest.raises(skyagents.CaptainFaultError, match="where that order is masked") as caught:
        benchmark(Careless)
    assert caught.value.side in Battle.replay(caught.value.saved).asked


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("admirel", "did you mean 'admiral'"),
        ("human", "one battle at a time"),
        ("perfect", "add --only"),
        ("rammer rammer", "given twice"),
        ("rammer --only rade", "did you mean 'raid'"),
        ("rammer --games 0", "games must be"),
    ],
)
def test_bad_input_is_refused_before_the_solve(benchmark, skyenv, arguments, cause):
    status, _, notices = skyenv(f"benchmark {arguments}")
    assert cause in status and "Solving" not in notices
