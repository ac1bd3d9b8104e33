"""Writes a policy as a captain file: one self-contained ONNX model with its manifest."""

from collections.abc import Iterator

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from skyagents.captains import manifest
from skyagents.captains.graph import INPUTS, OUTPUTS
from skyagents.captains.manifest import Manifest, Vector
from skyagents.captains.network import VALUE
from skyagents.training.policy import MASKED_LOGIT, CaptainPolicy
from skyenv import Battle, Deck, RandomCaptain, Scenario

# Old enough for every runtime in use; onnx's own defaults are too new for onnxruntime.
OPSET, IR_VERSION = 13, 7
TEST_VECTORS = 8


def captain_file(policy: CaptainPolicy, about: Manifest) -> bytes:
    layers = policy.plain_layers()
    constants = {"masked_logit": np.array(MASKED_LOGIT, np.float32)}
    nodes, flowing = [], "observation"
    # The value is worked out but is no output, so that runtimes give the probabilities alone.
    sums = [*(f"sum_{depth}" for depth in range(len(layers) - 2)), "raw_logits", VALUE]
    for depth, (layer, summed) in enumerate(zip(layers, sums, strict=True)):
        weight, bias = f"weight_{depth}", f"bias_{depth}"
        constants[weight], constants[bias] = layer
        nodes.append(helper.make_node("Gemm", [flowing, weight, bias], [summed], transB=1))
        if depth < len(layers) - 2:
            flowing = f"hidden_{depth}"
            nodes.append(helper.make_node("Relu", [summed], [flowing]))
    nodes += [
        helper.make_node("Cast", ["action_mask"], ["legal"], to=TensorProto.BOOL),
        helper.make_node("Where", ["legal", "raw_logits", "masked_logit"], ["logits"]),
        helper.make_node("Softmax", ["logits"], ["shares"], axis=-1),
        # Some runtimes leave a trace where the logit is masked; this makes it exactly 0.
        helper.make_node("Cast", ["action_mask"], ["kept"], to=TensorProto.FLOAT),
        helper.make_node("Mul", ["shares", "kept"], ["probabilities"]),
    ]
    inputs, outputs = (
        [helper.make_tensor_value_info(name, kind, ["n", n]) for name, (kind, n) in ports.items()]
        for ports in (INPUTS, OUTPUTS)
    )
    stored = [numpy_helper.from_array(array, name) for name, array in constants.items()]
    graph = helper.make_graph(nodes, "captain", inputs, outputs, stored)
    model: onnx.ModelProto = helper.make_model(
        graph,
        producer_name="skyenv",
        ir_version=IR_VERSION,
        opset_imports=[helper.make_opsetid("", OPSET)],
    )
    helper.set_model_props(model, {manifest.KEY: about.model_dump_json()})
    return bytes(model.SerializeToString())


def sample_vectors(policy: CaptainPolicy, scenario: Scenario | Deck) -> Iterator[Vector]:
    """The first decisions of a battle, with torch's own probabilities for them."""
    battle = Battle(scenario, seed=0, events=False)
    for _ in range(TEST_VECTORS):
        side = min(battle.asked, default=0)  # a battle that is over still asks for WAIT
        observation, mask = battle.observe(side)
        chances = policy.probabilities(observation[None], mask[None])
        yield Vector(
            observation=observation.tolist(),
            action_mask=mask.tolist(),
            probabilities=chances[0].tolist(),
        )
        battle.order(side, battle.ask(RandomCaptain(), side))
