"""Reads a captain file's ONNX graph, without running it."""

import numpy as np
import onnx
from google.protobuf.message import DecodeError
from numpy.typing import NDArray
from onnx import AttributeProto, TensorProto, helper, numpy_helper

from skyagents.captains.manifest import NOT_WHOLE, read_manifest
from skyenv import FEATURES, SkyenvError
from skyenv.terms import ACTION_COUNT

Layer = tuple[NDArray[np.float32], NDArray[np.float32]]
"""Weights [outputs, inputs], and biases."""

INPUTS = {
    "observation": (TensorProto.FLOAT, len(FEATURES)),
    "action_mask": (TensorProto.INT8, ACTION_COUNT),
}
OUTPUTS = {"probabilities": (TensorProto.FLOAT, ACTION_COUNT)}

_ELSEWHERE = (AttributeProto.GRAPH, AttributeProto.GRAPHS, AttributeProto.SPARSE_TENSOR)


def check_graph(content: bytes, source: object) -> None:
    """Refuse all but plain arithmetic on the file's own numbers, from our inputs to our output."""
    try:
        model = onnx.load_from_string(content)
    except DecodeError:
        raise SkyenvError(f"{source}: {NOT_WHOLE}") from None
    graph = model.graph
    if not graph.node or not model.opset_import:
        raise SkyenvError(f"{source}: {NOT_WHOLE}")
    read_manifest({entry.key: entry.value for entry in model.metadata_props}, source)
    attributes = [attribute for node in graph.node for attribute in node.attribute]
    tensors = [*graph.initializer, *(attribute.t for attribute in attributes)]
    if any(tensor.data_location == TensorProto.EXTERNAL for tensor in tensors):
        raise SkyenvError(f"{source}: its weights are in another file; save it as one file")
    if (
        model.functions
        or graph.sparse_initializer
        or any(node.domain not in ("", "ai.onnx") for node in graph.node)
        or any(attribute.type in _ELSEWHERE for attribute in attributes)
    ):
        raise SkyenvError(
            f"{source}: a captain may use only ONNX's own operators on dense tensors, "
            "with no functions, loops or branches"
        )
    given = {*INPUTS, *(tensor.name for tensor in graph.initializer)}
    if others := [port.name for port in graph.input if port.name not in given]:
        raise SkyenvError(
            f"{source}: unknown input `{others[0]:.80}`; a captain has {' and '.join(INPUTS)}"
        )
    for role, ports, wanted in (("input", graph.input, INPUTS), ("output", graph.output, OUTPUTS)):
        found = {port.name: _form(port) for port in ports}
        for name, (kind, width) in wanted.items():
            if found.get(name) != (kind, [0, width]):
                form = f"type {helper.tensor_dtype_to_np_dtype(kind)} and shape [n, {width}]"
                raise SkyenvError(f"{source}: it needs an {role} `{name}` of {form}, for any n")


def _form(port: onnx.ValueInfoProto) -> tuple[int, list[int]]:
    """Its type and shape, with 0 for a size that is left open."""
    tensor = port.type.tensor_type
    return tensor.elem_type, [size.dim_value for size in tensor.shape.dim]


def layers_of(content: bytes, source: object) -> list[Layer]:
    """Of a network that skyenv trained: the hidden layers, the logits and the value."""
    stored = onnx.load_from_string(content).graph.initializer
    arrays = {tensor.name: numpy_helper.to_array(tensor) for tensor in stored}
    names = ((f"weight_{depth}", f"bias_{depth}") for depth in range(len(arrays)))
    layers = [
        (arrays[weight], arrays[bias]) for weight, bias in names if {weight, bias} <= {*arrays}
    ]
    if [len(bias) for _, bias in layers[-2:]] != [ACTION_COUNT, 1] or len(layers) < 3:
        raise SkyenvError(
            f"{source}: skyenv did not train this network, and cannot read its layers"
        )
    return layers
