"""Matches: who sits where, what is counted, and how sure a score is."""

import numpy as np
import pytest

import skyagents
from skyagents.arena import games
from skyagents.arena.scores import interval_of, score_of
from skyenv import Action, Battle, FunctionCaptain, IllegalOrderError, RandomCaptain, SkyenvError
from skyenv.engine.seeds import spread_seed
from tests.game.support import SKIRMISH


def test_a_match_adds_up_to_its_battles_played_one_by_one():
    captains = skyagents.load("rammer"), RandomCaptain()
    result = skyagents.match(*captains, SKIRMISH, 31, seed=5)
    battles, rewards = [], []
    for game, seed in enumerate(spread_seed(5, 31).tolist()):
        battle, seat = Battle(SKIRMISH, seed), game % 2
        while asked := battle.asked:
            battle.order(asked[0], battle.ask(captains[asked[0] ^ seat], asked[0]))
        battles.append(battle)
        rewards.append(battle.rewards[seat])

    assert result.score == pytest.approx((np.mean(rewards) + 1) / 2)
    assert [result.wins, result.draws, result.losses] == [
        np.sum(np.sign(rewards) == sign) for sign in (1, 0, -1)
    ]
    assert result.mean_rounds == np.mean([battle.round for battle in battles])
    for ending, count in result.endings.items():
        assert count == sum(battle.ending.name.lower() == ending for battle in battles)
    assert [seat.games for seat in result.seats] == [16, 15]
    for side, ship in enumerate(result.ships):
        assert ship.fates["won"] == sum(battle.winner == side for battle in battles)
        assert ship.fates["wrecked"] == sum(each.record.ships[side].hull < 0 for each in battles)
        assert ship.mean_tallies["shots"] == np.mean([b.tallies(side)["shots"] for b in battles])


def test_a_fixed_seat_holds_for_every_game():
    result = skyagents.match("gunner", "random", SKIRMISH, 10, seat=1)
    assert [(seat.side, seat.games) for seat in result.seats] == [(1, 10)]


def test_the_result_does_not_depend_on_the_batch_size(monkeypatch):
    whole = skyagents.match("random", "boarder", SKIRMISH, 50)
    monkeypatch.setattr(games, "BATCH", 7)
    assert skyagents.match("random", "boarder", SKIRMISH, 50) == whole


def test_neighbouring_seeds_share_no_games():
    assert not set(spread_seed(0, 5000).tolist()) & set(spread_seed(1, 5000).tolist())


def test_a_captain_with_memory_is_told_when_each_battle_begins():
    class Counting(RandomCaptain):
        begun = 0

        def decide(self, request):
            self.begun += request.first.sum()
            return super().decide(request)

    skyagents.match(counting := Counting(), "random", SKIRMISH, 25)
    assert counting.begun == 25


def test_an_illegal_order_is_an_error_and_not_a_loss():
    with pytest.raises(IllegalOrderError, match="STRIKE is not open"):
        skyagents.match(FunctionCaptain(lambda *_: Action.STRIKE), "random", games=2)


@pytest.mark.parametrize(
    ("options", "words"),
    [({"games": 0}, "games must"), ({"seat": 2}, "seat must"), ({"seed": -1}, "seed must")],
)
def test_a_bad_argument_is_named(options, words):
    with pytest.raises(SkyenvError, match=words):
        skyagents.match("random", "random", **options)


@pytest.mark.parametrize("reward", [-1.0, 0.0, 0.8, 1.0])
@pytest.mark.parametrize("count", [1, 10, 4000])
def test_an_interval_keeps_a_width_when_all_games_end_alike(reward, count):
    rewards = np.full(count, reward)
    low, high = interval_of(rewards)
    assert 0 <= low <= score_of(rewards) <= high <= 1
    assert low < high


@pytest.mark.parametrize("chance", [0.03, 0.5, 0.9])
def test_intervals_cover_the_true_score_nineteen_times_in_twenty(chance):
    matches = np.where(np.random.default_rng(0).random((2000, 100)) < chance, 1.0, -1.0)
    covered = [low <= chance <= high for low, high in map(interval_of, matches)]
    assert 0.935 < np.mean(covered) < 0.99
