"""A captain as plain JSON weights."""

from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from skyagents.captains.graph import Layer, layers_of
from skyagents.captains.network import TOLERANCE, NetworkCaptain
from skyagents.porting.cases import Decisions
from skyenv import FEATURES, SkyenvError
from skyenv.engine.features import SIGNED
from skyenv.situation import QUESTIONS


def plain_weights(captain: NetworkCaptain, source: object, trial: Decisions) -> dict[str, Any]:
    """The manifest with the layers, which must give what the network gives in a trial."""
    *layers, _value = layers_of(captain.model, source)
    if not _agrees(layers, trial):
        raise SkyenvError(f"{source}: this is not a plain ReLU network; use the .onnx file itself")
    plain = [{"weights": _shortest(weights), "biases": _shortest(bias)} for weights, bias in layers]
    return {
        "kind": "skyenv captain",
        **captain.manifest.model_dump(mode="json"),
        "questions": {flag: [each.name for each in orders] for flag, orders in QUESTIONS.items()},
        "signed": [feature.name for feature in compress(FEATURES, SIGNED)],
        "layers": plain,
    }


def _agrees(layers: Sequence[Layer], trial: Decisions) -> bool:
    flowing = trial.observations
    for depth, (weights, biases) in enumerate(layers):
        if weights.shape != (len(biases), flowing.shape[1]):
            return False
        flowing = (np.maximum(flowing, 0) if depth else flowing) @ weights.T + biases
    found = softmax(np.where(trial.masks, flowing, -np.inf), axis=1)
    return np.allclose(found, trial.probabilities, atol=TOLERANCE)


def _shortest(numbers: NDArray[np.float32]) -> Any:
    """Lists in which each number has the fewest digits that give the same float32."""
    return numbers.astype(str).astype(float).tolist()
