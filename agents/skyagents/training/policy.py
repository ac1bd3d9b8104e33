"""The network that learns: one trunk for both the policy and the value.

The learner's arithmetic is what limits training, so everything here is about doing less of it.
"""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, Self

import numpy as np
import torch
from gymnasium import spaces
from numpy.typing import NDArray
from sb3_contrib.common.maskable.distributions import MaskableCategoricalDistribution
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from torch import Tensor, nn

from skyagents.captains.graph import Layer
from skyagents.training.muon import Muon
from skyenv.captain import Masks, Observations
from skyenv.terms import ACTION_COUNT

MASKED_LOGIT = -1e9
WILD_LOGIT = 1e4
BARRIER = 0.1
LEAST_SPREAD = 0.2  # so that a rare flag is not blown up into a huge input


def plain(tensor: Tensor) -> NDArray[Any]:
    """For NumPy, from any device."""
    return tensor.numpy(force=True)


class Trunk(BaseFeaturesExtractor):
    """ReLU layers over the features that vary in `sample`, centred and scaled by it."""

    centre: Tensor
    spread: Tensor
    varying: Tensor

    def __init__(self, space: spaces.Box, sample: Observations, layers: Sequence[int]) -> None:
        super().__init__(space, layers[-1])
        self.feature_count = sample.shape[1]
        varying = np.flatnonzero(np.ptp(sample, axis=0))
        seen = torch.as_tensor(sample[:, varying])
        self.register_buffer("varying", torch.as_tensor(varying))
        self.register_buffer("centre", seen.mean(dim=0))
        self.register_buffer("spread", seen.std(dim=0).clamp(min=LEAST_SPREAD))
        self.layers = nn.ModuleList(
            nn.Linear(*sizes) for sizes in pairwise([len(varying), *layers])
        )

    def forward(self, inputs: Tensor) -> Tensor:
        flowing = inputs
        for layer in self.layers:
            flowing = _through(flowing, layer.weight, layer.bias).relu_()
        return flowing


def _through(flowing: Tensor, weight: Any, bias: Any) -> Tensor:
    """As `linear`, which is slower for copying the bias into every row first."""
    return flowing.mm(weight.T).add_(bias)


class Orders(MaskableCategoricalDistribution):
    """As its parent, which normalises the logits three times and checks them twice."""

    def proba_distribution(self, action_logits: Tensor) -> Self:
        self._logits = action_logits
        return self

    def apply_masking(self, masks: Any) -> None:
        """In sums and one `exp`: `where` and each softmax cost as much as ten sums."""
        masks = torch.as_tensor(masks, device=self._logits.device)
        self._legal = masks.reshape(self._logits.shape).float()
        logits = self._logits.add(1 - self._legal, alpha=MASKED_LOGIT)
        logits = logits - logits.detach().amax(dim=1, keepdim=True)
        odds = logits.exp()
        total = odds.sum(dim=1, keepdim=True)
        self.probabilities, self.log_probabilities = odds * total.reciprocal(), logits - total.log()

    @property
    def has_diverged(self) -> bool:
        """Whether the last logits were larger than any sound network's, or were NaN."""
        return not self._logits.abs().max() < WILD_LOGIT

    def log_prob(self, actions: Tensor) -> Tensor:
        return self.log_probabilities.gather(1, actions[:, None])[:, 0]

    def entropy(self) -> Tensor:
        """With a log barrier, since entropy alone cannot revive an order that has died out.

        `ESCAPE` loses a hunter the battle, and a quarry would otherwise unlearn it too.
        """
        barrier = self._legal * (BARRIER / self._legal.sum(dim=1, keepdim=True))
        weights: Tensor = barrier - self.probabilities
        return (weights * self.log_probabilities).sum(dim=1)

    def sample(self) -> Tensor:
        running = self.probabilities.cumsum(dim=1)
        drawn = (1 - torch.rand(len(running), 1, device=running.device)) * running[:, -1:]
        return torch.searchsorted(running, drawn)[:, 0]

    def mode(self) -> Tensor:
        return self.log_probabilities.argmax(dim=1)


class CaptainPolicy(MaskableActorCriticPolicy):
    features_extractor: Trunk
    action_dist: Orders

    def __init__(self, *args: Any, sample: Observations, layers: Sequence[int], **kwargs: Any):
        kwargs |= {
            "net_arch": [],
            "features_extractor_class": Trunk,
            "features_extractor_kwargs": {"sample": sample, "layers": layers},
        }
        super().__init__(*args, **kwargs)
        self.action_dist = Orders(ACTION_COUNT)
        hidden = [each for each in self.features_extractor.parameters() if each.ndim == 2]
        rest = [each for each in self.parameters() if each not in set(hidden)]
        self.optimizer = Muon(hidden, rest, self.optimizer.defaults["lr"])

    @property
    def input_count(self) -> int:
        return len(self.features_extractor.varying)

    def inputs_of(self, observations: Observations) -> Tensor:
        """What the trunk takes. It is worked out once, for both playing and learning."""
        trunk = self.features_extractor
        seen = torch.as_tensor(observations, device=trunk.varying.device)
        return seen.index_select(1, trunk.varying).sub_(trunk.centre).div_(trunk.spread)

    def weigh(self, inputs: Tensor, masks: Masks | Tensor | None) -> Tensor:
        """The values. `action_dist` is left with the orders' chances."""
        heads = self._layers[-2:]  # one product is quicker than two
        weight, bias = torch.cat([h.weight for h in heads]), torch.cat([h.bias for h in heads])
        sums = _through(self.features_extractor(inputs), weight, bias)
        logits, values = sums.split_with_sizes([ACTION_COUNT, 1], dim=1)
        self.action_dist.proba_distribution(logits).apply_masking(masks)
        return values[:, 0]

    @torch.no_grad()
    def probabilities(self, observations: Observations, masks: Masks) -> NDArray[np.float32]:
        self.weigh(self.inputs_of(observations), masks)
        return plain(self.action_dist.probabilities)

    def evaluate_actions(
        self, obs: Tensor, actions: Tensor, action_masks: Tensor | None = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        values = self.weigh(obs, action_masks)
        return values, self.action_dist.log_prob(actions), self.action_dist.entropy()

    @property
    def _layers(self) -> list[Any]:
        return [*self.features_extractor.layers, self.action_net, self.value_net]

    def adopt(self, layers: Sequence[Layer], usual: NDArray[np.float32]) -> None:
        """The reverse of `plain_layers`. `usual` has the features that do not vary here."""
        trunk, (weight, bias) = self.features_extractor, layers[0]
        varying, usual = plain(trunk.varying), usual.copy()
        usual[varying] = plain(trunk.centre)
        first = weight[:, varying] * plain(trunk.spread), bias + weight @ usual
        for layer, arrays in zip(self._layers, [first, *layers[1:]], strict=True):
            for parameter, array in zip(layer.parameters(), arrays, strict=True):
                parameter.data.copy_(torch.tensor(array))

    def whole_state(self) -> dict[str, Tensor]:
        """The weights, and the optimiser's memory of each."""
        return self.state_dict() | {
            f"{name}/{key}": tensor
            for name, parameter in self.named_parameters()
            for key, tensor in self.optimizer.state.get(parameter, {}).items()
        }

    def restore(self, state: Mapping[str, Tensor]) -> None:
        self.load_state_dict({name: state[name] for name in self.state_dict()})
        parameters = dict(self.named_parameters())
        for label, tensor in state.items():
            name, _, key = label.partition("/")
            if key:
                self.optimizer.state[parameters[name]][key] = tensor.to(self.device)

    def plain_layers(self) -> list[Layer]:
        """Weights and biases for the whole observation: hidden layers, logits and value."""
        trunk = self.features_extractor
        (weight, bias), *rest = (
            [plain(parameter).copy() for parameter in layer.parameters()] for layer in self._layers
        )
        weight /= plain(trunk.spread)
        whole = np.zeros((len(bias), trunk.feature_count), np.float32)
        whole[:, plain(trunk.varying)] = weight
        return [(whole, bias - weight @ plain(trunk.centre)), *((w, b) for w, b in rest)]
