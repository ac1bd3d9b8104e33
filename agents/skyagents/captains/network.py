"""A trained captain: one ONNX file, run without torch."""

from pathlib import Path
from typing import Any, Self

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from skyagents.captains.manifest import read_manifest
from skyenv import MemorylessCaptain, SkyenvError
from skyenv.captain import Masks, Observations
from skyenv.sheets.reading import read_bytes

MAX_BYTES = 100_000_000
VALUE = "value"


class NetworkCaptain(MemorylessCaptain):
    """Samples its orders from a network. `model` is the content of a captain file."""

    def __init__(self, model: bytes, source: object = "captain") -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # threads cost a network this small more than they save
        options.log_severity_level = 4
        try:
            self._session = onnxruntime.InferenceSession(
                model, options, providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # onnxruntime's errors have no common base
            raise SkyenvError(f"{source}: this is not a whole ONNX captain file") from error
        self.model = model
        self.manifest = read_manifest(self._session.get_modelmeta().custom_metadata_map, source)

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls(read_bytes(path, MAX_BYTES), path)

    def probabilities(self, observations: Observations, masks: Masks) -> NDArray[np.float32]:
        given = {
            "observation": np.asarray(observations, np.float32),
            "action_mask": np.asarray(masks, np.int8),
        }
        probabilities: NDArray[np.float32] = self._session.run(["probabilities"], given)[0]
        return probabilities

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.model,)
