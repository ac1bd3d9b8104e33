"""The battles that a learner fights: against the league, and paid as the recipe says."""

import numpy as np
from numpy.typing import NDArray

from skyagents.training.league import League
from skyagents.training.recipe import Recipe
from skyagents.training.vec_env import BattleVecEnv
from skyenv import Deck, Ending, Scenario, Tally
from skyenv.terms import SIGHT

PATIENCE = 5


class LeagueEnv(BattleVecEnv):
    def __init__(self, recipe: Recipe, scenario: Scenario | Deck, league: League) -> None:
        super().__init__(
            scenario, recipe.ppo.battles,
            opponent=league, seat=recipe.seat, strict=True, patience=PATIENCE,
        )  # fmt: skip
        self._league, shaping = league, recipe.shaping
        self._for_tallies = np.array(
            [
                [worth.get(t.name.lower(), 0) for t in Tally]
                for worth in (shaping.own, shaping.enemy)
            ]
        )
        self._for_wins = np.array([shaping.wins.get(each.name.lower(), 0) for each in Ending])
        self._for_ranges = np.zeros(SIGHT + 2)  # the last is an escape's
        self._for_ranges[: len(shaping.ranges)] = shaping.ranges
        self._paid, self._rounds_paid = np.zeros((2, self.num_envs))

    def _pay(self, rewards: NDArray[np.float64], done: NDArray[np.bool_]) -> NDArray[np.float64]:
        self._league.record(done.nonzero()[0], rewards[done])
        batch, seats = self._seated.batch, self._seated.seats
        if self._for_wins.any():
            rewards = rewards + self._for_wins[batch.endings] * (batch.winners == seats)
        if self._for_tallies.any():
            tallies = batch.records["ships"]["tally"]
            own, enemy = tallies[self._all, seats], tallies[self._all, 1 - seats]
            earned = own @ self._for_tallies[0] + enemy @ self._for_tallies[1]
            rewards = rewards + earned - self._paid
            self._paid = np.where(done, 0, earned)
        if self._for_ranges.any():
            rounds = batch.rounds - batch.records["first_round"]
            rewards = rewards + self._for_ranges[batch.records["range"]] * (
                rounds - self._rounds_paid
            )
            self._rounds_paid = np.where(done, 0, rounds)
        return rewards
