"""The captain file, its export, and the manual's specification of both."""

import json
import re

import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import TensorProto, helper

import skyagents
from skyagents.captains.network import NetworkCaptain
from skyagents.captains.roster import ROSTER, file_of
from skyenv import FEATURES, Action, SkyenvError
from skyenv.render.orders import ORDERS_OF

from .support import ROOT


def column(cases, key, dtype):
    return np.array([case[key] for case in cases], dtype)


@pytest.mark.parametrize("rows", [1, 7, 10_000])
def test_plain_onnxruntime_gives_the_cases_at_any_batch_size(exported, cases, rows):
    given = {
        "observation": column(cases[:rows], "observation", np.float32),
        "action_mask": column(cases[:rows], "action_mask", np.int8),
    }
    (found,) = onnxruntime.InferenceSession(exported / "captain.onnx").run(None, given)
    np.testing.assert_allclose(found, column(cases[:rows], "probabilities", float), atol=1e-5)


def test_an_observation_is_the_situation_over_the_scales(cases):
    for case in cases[:500]:
        assert [case["situation"][f.name] / f.scale for f in FEATURES] == case["observation"]
        assert [order.name for order in Action if case["action_mask"][order]] == case["legal"]


def test_the_cases_reach_every_order(cases):
    assert {order for case in cases for order in case["legal"]} == {*Action.__members__} - {"WAIT"}


def test_the_default_number_of_cases_moves_every_feature(cases):
    spans = np.ptp(column(cases[:1000], "observation", float), axis=0)
    assert not [feature.name for feature, span in zip(FEATURES, spans, strict=True) if not span]


def test_the_manual_says_exactly_when_each_order_is_legal(cases):
    page = (ROOT / "docs" / "frontends.md").read_text(encoding="utf-8")
    terms = compile("\n".join(re.findall(r"^\| `(\w+ = .+?)` \|", page, re.M)), "terms", "exec")
    conditions = {
        name: compile(condition, name, "eval")
        for names, condition in re.findall(r"^\| (`[A-Z].+?) \| `(.+?)` \|", page, re.M)
        for name in re.findall(r"`(\w+)`", names)
    }
    for case in cases:
        exec(terms, known := case["situation"] | {"always": True})
        stage = next(orders for orders in ORDERS_OF.values() if Action[case["legal"][0]] in orders)
        by_the_manual = [
            order.name
            for order in stage
            if eval(
                conditions[re.sub(r"\d+", "n", order.name)], known | {"n": order - Action.RANGE_0}
            )
        ]
        assert by_the_manual == case["legal"], case["situation"]


@pytest.mark.parametrize("name", ROSTER)
def test_a_shipped_captain_passes_as_any_file_must_and_holds_no_path(name):
    skyagents.load(file_of(name))
    model = onnx.load(file_of(name))
    del model.graph.initializer[:]
    assert not re.search(r"[/\\]\w+[/\\]", str(model).replace('\\"', ""))


def weights_elsewhere(model):
    tensor = model.graph.initializer[1]
    onnx.external_data_helper.set_external_data(tensor, "secret.bin")
    tensor.ClearField("raw_data")


def a_custom_operator(model):
    model.graph.node[0].domain = "ai.onnx.contrib"


def a_loop(model):
    body = helper.make_graph([], "body", [], [])
    model.graph.node.append(helper.make_node("Loop", ["", ""], [], body=body))


def a_fixed_batch(model):
    model.graph.input[0].type.tensor_type.shape.dim[0].dim_value = 1


def a_float_mask(model):
    model.graph.input[1].type.tensor_type.elem_type = TensorProto.FLOAT


def a_third_input(model):
    model.graph.input.append(helper.make_tensor_value_info("memory", TensorProto.FLOAT, ["n", 4]))


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (weights_elsewhere, "in another file"),
        (a_custom_operator, "only ONNX's own operators"),
        (a_loop, "no functions, loops or branches"),
        (a_fixed_batch, r"`observation` of type float32 and shape \[n, 135\]"),
        (a_float_mask, "`action_mask` of type int8"),
        (a_third_input, "unknown input `memory`"),
    ],
)
def test_a_file_that_is_more_or_less_than_a_captain_is_refused(tmp_path, change, words):
    change(model := onnx.load(file_of("midshipman")))
    (tmp_path / "odd.onnx").write_bytes(model.SerializeToString())
    with pytest.raises(SkyenvError, match=words):
        skyagents.load(tmp_path / "odd.onnx")


@pytest.mark.parametrize("key", ["features", "actions", "test_vectors"])
def test_a_manifest_that_lacks_a_list_is_refused(tmp_path, key):
    model = onnx.load(file_of("midshipman"))
    del (about := json.loads(model.metadata_props[0].value))[key]
    helper.set_model_props(model, {"skyenv": json.dumps(about)})
    onnx.save(model, tmp_path / "odd.onnx")
    with pytest.raises(SkyenvError, match=key):
        skyagents.load(tmp_path / "odd.onnx")


def test_an_oversized_file_is_refused(tmp_path):
    with (tmp_path / "huge.onnx").open("wb") as file:
        file.truncate(100_000_001)
    with pytest.raises(SkyenvError, match="past the limit"):
        skyagents.load(tmp_path / "huge.onnx")


def test_plain_weights_are_not_taken_for_the_onnx_file(exported):
    with pytest.raises(SkyenvError, match="not a whole ONNX captain file"):
        skyagents.load(exported / "captain.json")


def test_a_network_that_the_plain_weights_cannot_hold_is_not_exported(skyenv, tmp_path):
    model = onnx.load(file_of("midshipman"))
    next(node for node in model.graph.node if node.op_type == "Relu").op_type = "Tanh"
    about = json.loads(model.metadata_props[0].value)
    tanh = NetworkCaptain(model.SerializeToString())
    for each in about["test_vectors"]:
        (found,) = tanh.probabilities([each["observation"]], [each["action_mask"]])
        each["probabilities"] = found.tolist()
    helper.set_model_props(model, {"skyenv": json.dumps(about)})
    onnx.save(model, tmp_path / "tanh.onnx")
    assert "not a plain ReLU network" in skyenv("export tanh.onnx --cases 1")[0]
    assert not (tmp_path / "export").exists()


def test_an_export_repeats_and_overwrites_no_other(skyenv, tmp_path):
    def files():
        return {path.name: path.read_bytes() for path in (tmp_path / "export").iterdir()}

    assert skyenv("export midshipman --cases 5")[0] == 0
    before = files()
    assert skyenv("export midshipman --cases 5")[0] == 0
    assert "exists, and is left as it is" in skyenv("export lieutenant --cases 5")[0]
    assert files() == before and len(before) == 3


def test_only_a_trained_captain_can_be_exported(skyenv):
    assert "not a trained captain" in skyenv("export rammer")[0]
