"""A trained captain: one ONNX file, run without torch."""

import logging
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from skyagents.captains.manifest import NOT_WHOLE, read_manifest
from skyenv import Deck, MemorylessCaptain, Request, Scenario, SkyenvError
from skyenv.captain import Actions, Masks, Observations
from skyenv.sheets.reading import read_bytes
from skyenv.terms import ACTION_COUNT

MAX_BYTES = 100_000_000
TOLERANCE = 1e-3  # far above what processors differ by
VALUE = "value"
# Protobuf merges messages that are joined, and this one is `graph { output { name: "value" } }`.
_VALUE_AS_OUTPUT = b":\x09b\x07\n\x05value"

_log = logging.getLogger(__name__)


class NetworkCaptain(MemorylessCaptain):
    """Samples its orders from a network. `model` is the content of a captain file.

    One that is `at_home` will meet only the rules that it learned, and need not check them.
    """

    thread_safe = True

    def __init__(
        self, model: bytes, source: object = "this captain", *, at_home: bool = False
    ) -> None:
        self.model, self._source = model, source
        self._session = _session_for(model, f"{source}: {NOT_WHOLE}")
        self.manifest = read_manifest(self._session.get_modelmeta().custom_metadata_map, source)
        self._checked_rules, self._has_warned = at_home, False

    @classmethod
    def read(cls, path: Path, shipped_as: str | None = None) -> Self:
        model = read_bytes(path, MAX_BYTES)
        if shipped_as is None:  # the tests check the roster, since onnx is slow to import
            from skyagents.captains.graph import check_graph

            check_graph(model, path)
        captain = cls(model, shipped_as or path)
        if not captain.manifest.test_vectors:
            raise SkyenvError(f"{path}: its manifest needs at least one of test_vectors")
        if not captain._passes_its_test_vectors():
            raise SkyenvError(f"{path}: this captain is damaged: it fails its own test vectors")
        return captain

    def _passes_its_test_vectors(self) -> bool:
        try:
            return all(
                np.allclose(
                    self.probabilities(np.array([each.observation]), np.array([each.action_mask])),
                    each.probabilities,
                    atol=TOLERANCE,
                )
                for each in self.manifest.test_vectors
            )
        except Exception:  # onnxruntime's errors have no common base
            return False

    def probabilities(self, observations: Observations, masks: Masks) -> NDArray[np.float32]:
        return _run(self._session, "probabilities", observations, masks)

    def values(self, observations: Observations) -> NDArray[np.float32]:
        """[rows] The reward that it expects, against such opponents as it trained with."""
        masks = np.ones((len(observations), ACTION_COUNT), np.int8)
        return _run(self._valuing, VALUE, observations, masks)[:, 0]

    def decide(self, request: Request) -> Actions:
        self.check_rules(request)
        return super().decide(request)

    def check_rules(self, request: Request) -> None:
        """Warn if the first battle that it is asked about has rules that it did not learn."""
        if not self._checked_rules:
            self._checked_rules = True
            self._warn("rules" * self.manifest.has_other_rules(request.views()[0].rules))

    def check_scenario(self, scenario: Scenario | Deck) -> None:
        """Warn if a scenario is not the one that it learned."""
        self._checked_rules = True
        self._warn(self.manifest.unfamiliar(scenario))

    def _warn(self, strange: str) -> None:
        if strange and not self._has_warned:
            self._has_warned = True
            _log.warning(
                "Note: %s was trained with other %s, and may play badly; train --from adapts it.",
                self._source,
                strange,
            )

    @cached_property
    def _valuing(self) -> Any:
        fault = f"{self._source}: this network has no value, so it cannot guide a search"
        return _session_for(self.model + _VALUE_AS_OUTPUT, fault)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.model, self._source)


def _session_for(model: bytes, fault: str) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # threads cost a network this small more than they save
    options.log_severity_level = 4
    try:
        return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # onnxruntime's errors have no common base
        raise SkyenvError(fault) from error


def _run(
    session: Any, output: str, observations: Observations, masks: Masks
) -> NDArray[np.float32]:
    given = {
        "observation": np.asarray(observations, np.float32),
        "action_mask": np.asarray(masks, np.int8),
    }
    result: NDArray[np.float32] = session.run([output], given)[0]
    return result
