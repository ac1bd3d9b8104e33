"""Writes a policy as a captain file: one self-contained ONNX model with its manifest."""

from collections.abc import Iterator

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper

from skyagents.captains import manifest
from skyagents.captains.manifest import Manifest, Vector
from skyagents.training.policy import MASKED_LOGIT, CaptainPolicy
from skyenv import FEATURES, Battle, Deck, RandomCaptain, Scenario
from skyenv.terms import ACTION_COUNT

# Old enough for every runtime in use; onnx's own defaults are too new for onnxruntime.
OPSET, IR_VERSION = 13, 7
TEST_VECTORS = 8


def captain_file(policy: CaptainPolicy, about: Manifest) -> bytes:
    layers = policy.plain_layers()
    constants = {"masked_logit": np.array(MASKED_LOGIT, np.float32)}
    nodes, flowing = [], "observation"
    for depth, layer in enumerate(layers):
        weight, bias, summed = f"weight_{depth}", f"bias_{depth}", f"sum_{depth}"
        constants[weight], constants[bias] = layer
        nodes.append(helper.make_node("Gemm", [flowing, weight, bias], [summed], transB=1))
        flowing = summed
        if depth + 1 < len(layers):
            flowing = f"hidden_{depth}"
            nodes.append(helper.make_node("Relu", [summed], [flowing]))
    nodes += [
        helper.make_node("Cast", ["action_mask"], ["legal"], to=TensorProto.BOOL),
        helper.make_node("Where", ["legal", flowing, "masked_logit"], ["logits"]),
        helper.make_node("Softmax", ["logits"], ["shares"], axis=-1),
        # Some runtimes leave a trace where the logit is masked; this makes it exactly 0.
        helper.make_node("Cast", ["action_mask"], ["kept"], to=TensorProto.FLOAT),
        helper.make_node("Mul", ["shares", "kept"], ["probabilities"]),
    ]
    graph = helper.make_graph(
        nodes,
        "captain",
        [
            helper.make_tensor_value_info("observation", TensorProto.FLOAT, ["n", len(FEATURES)]),
            helper.make_tensor_value_info("action_mask", TensorProto.INT8, ["n", ACTION_COUNT]),
        ],
        [helper.make_tensor_value_info("probabilities", TensorProto.FLOAT, ["n", ACTION_COUNT])],
        [numpy_helper.from_array(array, name) for name, array in constants.items()],
    )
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
    while not battle.over and len(battle.history) < TEST_VECTORS:
        side = battle.asked[0]
        observation, mask = battle.observe(side)
        with torch.no_grad():
            policy.get_distribution(torch.as_tensor(observation[None]), mask[None])
        yield Vector(
            observation=observation.tolist(),
            action_mask=mask.tolist(),
            probabilities=policy.action_dist.log_probabilities[0].exp().tolist(),
        )
        battle.order(side, battle.ask(RandomCaptain(), side))
