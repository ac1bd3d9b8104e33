"""The battles that a learner fights: against the league, and paid as the recipe says."""

import numpy as np

from skyagents.arena.games import Integers
from skyagents.training.drill import Drill
from skyagents.training.league import League
from skyagents.training.recipe import Recipe
from skyenv import Deck, Ending, Scenario, Tally
from skyenv.batch import Flags, Rewards
from skyenv.captain import Actions
from skyenv.engine.seeds import draw_seats
from skyenv.terms import SIGHT


class LeagueDrill(Drill):
    def __init__(
        self, recipe: Recipe, scenario: Scenario | Deck, league: League, seed: int
    ) -> None:
        super().__init__(scenario, battles := recipe.ppo.battles, seed, recipe.device)
        self._league, self._seat, shaping = league, recipe.seat, recipe.shaping
        self._sides = np.full(battles, recipe.seat or 0)
        self._for_tallies = np.array(
            [
                [worth.get(t.name.lower(), 0) for t in Tally]
                for worth in (shaping.own, shaping.enemy)
            ]
        )
        self._for_wins = np.array([shaping.wins.get(each.name.lower(), 0) for each in Ending])
        self._for_ranges = np.zeros(SIGHT + 2)  # the last is an escape's
        self._for_ranges[: len(shaping.ranges)] = shaping.ranges
        self._paid, self._rounds_paid = np.zeros((battles, 2)), np.zeros(battles)

    def begin(self, slots: Integers) -> None:
        """Against itself, it learns from both seats."""
        super().begin(slots)
        if self._seat is None:
            self._sides[slots] = draw_seats(self.batch.seeds[slots])
        meets_itself = self._league.draw(slots)
        self.commands[slots, self._sides[slots]] = True
        self.commands[slots, 1 - self._sides[slots]] = meets_itself & (self._seat is None)
        self._paid[slots] = self._rounds_paid[slots] = 0

    def _other_orders(self) -> Actions:
        actions = super()._other_orders()
        slots, sides = (~self.commands).nonzero()
        actions[slots, sides] = self.batch.ask(self._league, sides, slots=slots)
        return actions

    def _pay(self, rewards: Rewards, done: Flags) -> Rewards:
        batch, ended = self.batch, done.nonzero()[0]
        self._league.record(ended, rewards[ended, self._sides[ended]])
        if self._for_wins.any():
            rewards += self._for_wins[batch.endings, None] * (batch.winners[:, None] == (0, 1))
        if self._for_tallies.any():
            tallies = batch.records["ships"]["tally"]
            earned = tallies @ self._for_tallies[0] + tallies[:, ::-1] @ self._for_tallies[1]
            rewards += earned - self._paid
            self._paid = earned
        if self._for_ranges.any():
            rounds = batch.rounds - batch.records["first_round"]
            worths = self._for_ranges[batch.records["range"]]
            rewards += (worths * (rounds - self._rounds_paid))[:, None]
            self._rounds_paid = rounds
        return rewards
