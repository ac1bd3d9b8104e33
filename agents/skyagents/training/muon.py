"""Muon (Jordan et al., 2024) for the hidden layers, and Adam for the rest.

In the same time it learns a stronger captain than Adam alone. torch's own Muon takes only matrices,
and always works in bfloat16, which many processors have to emulate.
"""

import math
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

MOMENTUM = 0.9
STRIDE = 0.3  # the root mean square of a step, in learning rates
NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)


class Muon(torch.optim.Adam):
    def __init__(self, hidden: Iterable[Tensor], rest: Iterable[Tensor], lr: float) -> None:
        super().__init__(rest, lr, eps=1e-5, fused=True)
        self._hidden = list(hidden)

    def zero_grad(self, set_to_none: bool = True) -> None:
        super().zero_grad(set_to_none)
        for weights in self._hidden:
            weights.grad = None

    def step(self, closure: Any = None) -> Any:
        super().step()
        for weights in self._hidden:
            if not (state := self.state[weights]):  # only now are the weights on their device
                state["momentum"] = torch.zeros_like(weights)
            momentum = state["momentum"]
            assert weights.grad is not None
            momentum.lerp_(weights.grad, 1 - MOMENTUM)
            direction = orthogonalised(weights.grad.lerp(momentum, MOMENTUM))
            stride = STRIDE * self.param_groups[0]["lr"] * math.sqrt(max(weights.shape))
            weights.data.sub_(direction, alpha=stride)


def orthogonalised(matrix: Tensor) -> Tensor:
    """The matrix with all its singular values brought near 1."""
    if matrix.shape[0] > matrix.shape[1]:
        return orthogonalised(matrix.T).T
    linear, cubic, quintic = NEWTON_SCHULZ
    matrix = matrix / (matrix.norm() + 1e-9)
    for _ in range(5):
        gram = matrix @ matrix.T
        factor = (gram @ gram).mul_(quintic).add_(gram, alpha=cubic)
        matrix = (factor @ matrix).add_(matrix, alpha=linear)
    return matrix
