"""A whole battle as arrays: every state, in layers, from the endings back to the opening."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from skyagents.solver.pool import Integers, Reals
from skyagents.solver.stages import Stages
from skyagents.solver.states import States


class Rolls(NamedTuple):
    """The states of one moment in which dice are thrown, and where each can lead."""

    starts: NDArray[np.int32]
    nodes: NDArray[np.int32]
    chances: Reals


Layer = Stages | Rolls


@dataclass(frozen=True)
class Graph:
    """Nodes are numbered through the endings and then the layers, and lead to lower numbers."""

    states: States
    endings: Reals
    """Side 0's score."""
    layers: list[Layer]
    opening: int

    @property
    def stages(self) -> list[Stages]:
        return [layer for layer in self.layers if isinstance(layer, Stages)]

    def back_up(self, worth: Callable[[Stages, Reals], Reals]) -> Reals:
        """Side 0's score from each node, given how to find that of stages from later nodes'."""
        done = len(self.endings)
        scores = np.zeros(done + sum(map(size_of, self.layers)))
        scores[:done] = self.endings
        for layer in self.layers:
            size = size_of(layer)
            if isinstance(layer, Stages):
                scores[done : done + size] = worth(layer, scores)
            else:
                odds = sparse.csr_array(layer[::-1], shape=(size, done))
                scores[done : done + size] = odds @ scores[:done]
            done += size
        return scores


def size_of(layer: Layer) -> int:
    return len(layer.keys) if isinstance(layer, Stages) else len(layer.starts) - 1


def pick_counts(stages: Stages, side: int) -> Integers:
    """[stage] The length of that side's menu."""
    counts: Integers = np.diff(stages.pick_starts)[stages.menus[:, side]]
    return counts
