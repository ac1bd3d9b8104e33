"""Steps with learning: the default recipe's, and those of PettingZoo's masking tutorial."""

import atexit
import tempfile
from pathlib import Path

from timing import Play


def default_recipe() -> Play:
    """A step is a decision of the learner's: neither a `WAIT` nor an opponent's."""
    from skyagents.training.recipe import load_recipe
    from skyagents.training.run import Run

    folder = tempfile.TemporaryDirectory()
    atexit.register(folder.cleanup)
    run = Run.begin(load_recipe(steps=10**12), Path(folder.name))

    def play() -> int:
        run.update()
        return run.recipe.ppo.update_steps

    return play


def masking_tutorial() -> Play:
    """MaskablePPO with its default settings, giving both players' moves in one Connect Four."""
    import gymnasium
    from pettingzoo.classic import connect_four_v3
    from sb3_contrib import MaskablePPO
    from sb3_contrib.common.wrappers import ActionMasker

    game = connect_four_v3.env()

    def seen(part: str):
        return game.observe(game.agent_selection)[part]

    class BothPlayers(gymnasium.Env):
        observation_space = game.observation_space(game.possible_agents[0])["observation"]
        action_space = game.action_space(game.possible_agents[0])

        def reset(self, *, seed=None, options=None):
            game.reset(seed, options)
            return seen("observation"), {}

        def step(self, action):
            mover = game.agent_selection
            game.step(action)
            ended = game.terminations[mover], game.truncations[mover]
            return seen("observation"), game.rewards[mover], *ended, {}

    env = ActionMasker(BothPlayers(), lambda _: seen("action_mask"))
    model = MaskablePPO("MlpPolicy", env, seed=0, device="cpu")

    def play() -> int:
        model.learn(model.n_steps, reset_num_timesteps=False)
        return model.n_steps

    return play
