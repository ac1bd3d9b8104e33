"""Adapts the admiral to every trial of a study at once.

One network learns them all, and is told which it is in. What the trials share, such as a strange
ship or a house rule, is then learned once from all their battles.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from skyagents.arena.games import Integers, play
from skyagents.captains.graph import layers_of
from skyagents.captains.loading import load_network
from skyagents.captains.network import NetworkCaptain
from skyagents.lab.measuring.loosening import loosened
from skyagents.lab.measuring.trials import FREE, Trials
from skyagents.training.drill import Drill, Questions
from skyagents.training.learner import Learner
from skyagents.training.policy import CaptainPolicy
from skyagents.training.recipe import load_recipe
from skyagents.training.survey import survey
from skyenv import Action, Request
from skyenv.batch import Flags, Rewards
from skyenv.captain import Actions, sample
from skyenv.sheets.deck import mixed

RECIPE = Path(__file__).with_name("adapt.toml")
MARK = 3.0  # louder than any feature, so that the trials soon part ways
PILOT_GAMES, LEAST_LENGTH = 128, 10
FREE_SHARE = 0.15
LEAST_GAP, PRIOR_BATTLES = 0.002, 10


@dataclass(frozen=True)
class Adapted:
    """A captain for each trial."""

    trials: Trials
    policy: CaptainPolicy
    trial_of: Integers
    """[slot, side]"""

    def decide(self, request: Request) -> Actions:
        marks = self.trials.marks[self.trial_of[request.slots, request.sides], request.sides]
        seen = self.trials.marked(request.observations, marks, MARK)
        return sample(self.policy.probabilities(seen, request.masks), request.luck)


def unadapted() -> NetworkCaptain:
    return NetworkCaptain(load_network(str(load_recipe(RECIPE).start_from)).model, at_home=True)


def adapt(
    trials: Trials, effort: float, seed: int, on_progress: Callable[[float], object]
) -> CaptainPolicy:
    """Both sides learn together, by self-play."""
    torch.set_num_threads(1)
    recipe, start = load_recipe(RECIPE), unadapted()
    scenarios = mixed(trials.scenarios[0].name, [(each, 1) for each in trials.scenarios])
    seen = survey(scenarios, [start], seed)
    seen = trials.marked(seen, np.resize(np.unique(trials.marks), len(seen)), 1)
    (pilot,) = play((start, start), scenarios, PILOT_GAMES, seed, None, lambda games: None)
    decisions = max(LEAST_LENGTH, pilot.orders[:, Action.WAIT + 1 :].sum() / PILOT_GAMES)
    ppo = recipe.ppo.model_copy(update={"entropy": recipe.ppo.entropy / float(decisions)})
    layers = loosened(layers_of(start.model, recipe.start_from), seen, effort)
    widths = [len(bias) for _, bias in layers[:-2]]
    learner = Learner(_TrialDrill(trials, ppo.battles, seed), ppo, widths, seen, seed)
    learner.policy.adopt(layers, seen.mean(axis=0))
    updates = round(effort * recipe.steps / recipe.ppo.update_steps)
    for update in range(updates):
        learner.update(update / updates)
        on_progress((update + 1) / updates)
    return learner.policy


class _TrialDrill(Drill):
    """Draws a ban for each battle: more often one that moves the score, as it has more to teach."""

    def __init__(self, trials: Trials, battles: int, seed: int) -> None:
        super().__init__(trials.scenarios[0], battles, seed)
        self._trials, self._rng = trials, np.random.default_rng(seed)
        self._first = np.arange(battles) % len(trials.scenarios) * trials.per_scenario
        self._ban = np.zeros(battles, np.int64)
        self._rewards, self._battles = np.zeros((2, trials.per_scenario))
        trials.set_scenarios(self.batch, self._first)

    def begin(self, slots: Integers) -> None:
        battles = self._battles + PRIOR_BATTLES
        scores = (self._rewards + PRIOR_BATTLES * self._rewards[FREE] / battles[FREE]) / battles / 2
        past_the_dice = np.abs(scores - scores[FREE]) - 0.5 / np.sqrt(battles)
        weights = LEAST_GAP + past_the_dice.clip(min=0) + 0.5 / battles
        weights[FREE] = FREE_SHARE * weights.sum()
        self._ban[slots] = self._rng.choice(len(weights), len(slots), p=weights / weights.sum())
        self.batch.forbid(self._trials.forbidden[self._ban[slots]], slots=slots)
        super().begin(slots)

    def ask(self) -> Questions:
        seats, observations, masks = super().ask()
        marks = self._trials.marks[self._first + self._ban].reshape(-1)[seats]
        return Questions(seats, self._trials.marked(observations, marks, MARK), masks)

    def _pay(self, rewards: Rewards, done: Flags) -> Rewards:
        np.add.at(self._rewards, self._ban[done], rewards[done, 0])
        np.add.at(self._battles, self._ban[done], 1)
        return rewards
