"""Self-play on the Parallel env through TorchRL's PettingZoo wrapper, by its own PPO loss.

python examples/torchrl_self_play.py
skyenv benchmark examples.torchrl_self_play:captain
"""

from pathlib import Path

import torch
import typer
from tensordict.nn import TensorDictModule
from torchrl.collectors import Collector
from torchrl.envs import PettingZooWrapper
from torchrl.modules import MLP, MaskedCategorical, ProbabilisticActor
from torchrl.objectives import ClipPPOLoss, ValueEstimators

import skyagents
import skyenv

WEIGHTS = Path("runs/examples/torchrl_self_play.pt")
ROLLOUT, MINIBATCH, EPOCHS = 1000, 250, 4


def network(outputs):
    return MLP(len(skyenv.FEATURES), outputs, num_cells=[64, 64])


class Captain(skyenv.MemorylessCaptain):
    def __init__(self):
        self.network = network(len(skyenv.Action))

    @torch.no_grad()
    def probabilities(self, observations, masks):
        logits = self.network(torch.tensor(observations))
        return logits.masked_fill(torch.tensor(masks == 0), -torch.inf).softmax(-1).numpy()


def captain():
    trained = Captain()
    trained.network.load_state_dict(torch.load(WEIGHTS))
    return trained


def key(name):
    """The wrapper stacks captain_0 and captain_1 in one group, so one network serves both."""
    return "captain", name


def learn(agent, scenario, steps, seed):
    env = PettingZooWrapper(skyenv.parallel_env(scenario, flat=True, strict=True), seed=seed)
    actor = ProbabilisticActor(
        TensorDictModule(agent.network, [key("observation")], [key("logits")]),
        in_keys={"logits": key("logits"), "mask": key("action_mask")},
        out_keys=[key("action")],
        distribution_class=MaskedCategorical,
        return_log_prob=True,
    )
    critic = TensorDictModule(network(1), [key("observation")], [key("value")])
    loss = ClipPPOLoss(
        actor, critic, normalize_advantage=True, normalize_advantage_exclude_dims=[-2]
    )
    loss.set_keys(
        **{name: key(name) for name in ("action", "reward", "done", "terminated", "value")}
    )
    loss.make_value_estimator(ValueEstimators.GAE, gamma=1.0, lmbda=0.9)
    optimizer = torch.optim.Adam(loss.parameters(), 1e-3)

    rollouts = Collector(
        env,
        actor,
        frames_per_batch=ROLLOUT,
        total_frames=steps,
        auto_register_policy_transforms=False,
    )
    for rollout in rollouts:
        with torch.no_grad():
            loss.value_estimator(rollout)
        for _ in range(EPOCHS):
            for rows in torch.randperm(ROLLOUT).split(MINIBATCH):
                parts = loss(rollout[rows])
                optimizer.zero_grad()
                (parts["loss_objective"] + parts["loss_critic"] + parts["loss_entropy"]).backward()
                optimizer.step()


def main(scenario: str = "raid", steps: int = 30_000, games: int = 2000, seed: int = 0):
    def report(when, agent):
        result = skyagents.match(agent, "random", scenario, games)
        low, high = result.ci95
        print(f"{when}: {result.score:.3f} ({low:.3f} to {high:.3f}) in {games} games")

    torch.set_num_threads(1)
    torch.manual_seed(seed)
    WEIGHTS.parent.mkdir(parents=True, exist_ok=True)
    agent = Captain()
    report("before", agent)
    learn(agent, scenario, steps, seed)
    torch.save(agent.network.state_dict(), WEIGHTS)
    report("after", captain())


if __name__ == "__main__":
    typer.run(main)
