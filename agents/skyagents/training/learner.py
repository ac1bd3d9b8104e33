"""Stable-Baselines3's MaskablePPO, fed by a drill.

A `VecEnv` has one seat to a battle, and a step for each whether or not it is asked anything. A
drill gives both seats' decisions and nothing else.
"""

from collections.abc import Sequence

import numpy as np
import torch
from gymnasium import spaces
from sb3_contrib import MaskablePPO
from stable_baselines3.common.logger import Logger

from skyagents.training.arithmetic import quick_arithmetic
from skyagents.training.drill import Drill
from skyagents.training.policy import CaptainPolicy, plain
from skyagents.training.recipe import Learning
from skyagents.training.rollout import Rollout
from skyenv import SkyenvError
from skyenv.captain import Observations
from skyenv.terms import ACTION_COUNT

LAST_LEARNING_RATE = 0.02  # of the first
MOST_IDLE_STEPS = 5000


class Learner(MaskablePPO):
    policy: CaptainPolicy

    def __init__(
        self, drill: Drill, ppo: Learning, layers: Sequence[int], sample: Observations, seed: int
    ) -> None:
        super().__init__(
            CaptainPolicy,
            None,  # type: ignore[arg-type]
            n_steps=1,  # of the buffer that the rollout replaces
            batch_size=ppo.minibatch_steps,
            n_epochs=ppo.epochs,
            clip_range=ppo.clip_range,
            policy_kwargs={"sample": sample, "layers": layers},
            seed=seed,
            device=drill.batch.device,
            _init_setup_model=False,
        )
        self.observation_space = spaces.Box(-np.inf, np.inf, sample.shape[1:])
        self.action_space, self.n_envs = spaces.Discrete(ACTION_COUNT), 1
        self._setup_model()
        self.set_logger(Logger(None, []))
        self._drill, self._ppo = drill, ppo
        inputs = self.policy.input_count
        self.rollout = Rollout(ppo.battles, ppo.update_steps, inputs, drill.batch.device)
        self.rollout_buffer = self.rollout  # type: ignore[assignment]
        drill.begin(np.arange(ppo.battles))

    @quick_arithmetic()
    def update(self, spent: float) -> None:
        """Play one rollout and learn from it, when this share of the budget is spent."""
        ppo = self._ppo
        rate = ppo.learning_rate * max(1 - spent, LAST_LEARNING_RATE)
        self.lr_schedule = lambda _: rate
        self.ent_coef = ppo.entropy + (ppo.final_entropy - ppo.entropy) * spent
        self._play()
        self.rollout.settle(ppo.gamma, ppo.gae_lambda)
        self.rollout.sift(ppo.minibatches * ppo.minibatch_steps)
        self.train()
        self.rollout.carry_over()
        self.num_timesteps += ppo.update_steps
        if self.policy.action_dist.has_diverged:
            raise SkyenvError("training has diverged; begin again with a lower ppo.learning_rate")

    @torch.no_grad()
    def _play(self) -> None:
        idle = 0
        while not self.rollout.is_full:
            seats, observations, masks = self._drill.ask()
            if (idle := 0 if len(seats) else idle + 1) > MOST_IDLE_STEPS:
                raise SkyenvError("these battles never ask the learner for a decision")
            inputs = self.policy.inputs_of(observations)
            legal = torch.as_tensor(masks, device=self.device)
            values, chances = self.policy.weigh(inputs, legal), self.policy.action_dist
            drawn = chances.sample()
            orders, log_probs = plain(drawn), plain(chances.log_prob(drawn))
            self.rollout.add(seats, plain(inputs), plain(legal), orders, plain(values), log_probs)
            self.rollout.pay(*self._drill.step(seats, orders))
