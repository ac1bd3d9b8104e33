"""Finding captains by name, by file and by factory."""

import json
import pickle

import numpy as np
import onnx
import pytest

import skyagents
from skyagents.captains.doctrines import Doctrine
from skyagents.captains.manifest import Manifest
from skyenv import Battle, RandomCaptain, SkyenvError, load_scenario


@pytest.mark.parametrize("typed", ["rammer", "Rammer", " RAMMER "])
def test_a_name_is_read_as_people_type_it(typed):
    assert skyagents.load(typed) == Doctrine("rammer")


def test_a_factory_is_called():
    assert isinstance(skyagents.load("skyenv:RandomCaptain"), RandomCaptain)


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("ramer", "unknown captain 'ramer'; did you mean 'rammer'"),
        ("./rammer", "No such file"),
        (r"C:\absent.onnx", "No such file"),
        ("absent_module:make", "cannot load absent_module:make"),
        ("skyenv:absent", "has no function or class named absent"),
        ("builtins:dict", "is not a captain"),
        ("skyenv:FunctionCaptain", "must take no arguments"),
        (3, "is not a captain"),
    ],
)
def test_a_captain_that_is_not_there_is_named(typed, words):
    with pytest.raises(SkyenvError, match=words):
        skyagents.load(typed)


def test_a_trained_captain_loads_from_its_file_its_folder_and_a_pickle(trained):
    captain = skyagents.load(trained.captain)
    assert skyagents.load(str(trained.captain.parent)).model == captain.model
    assert pickle.loads(pickle.dumps(captain)).model == captain.model


def test_a_trained_captain_samples_its_orders(trained):
    captain = skyagents.load(trained.captain)
    fixed_start = load_scenario("raid").model_copy(update={"range": 5})
    assert len({Battle(fixed_start, seed).ask(captain, 0) for seed in range(30)}) > 1


def test_the_file_gives_the_probabilities_that_torch_gave(trained):
    captain = skyagents.load(trained.captain)
    vectors = captain.manifest.test_vectors
    masks = np.array([vector.action_mask for vector in vectors])
    given = captain.probabilities([vector.observation for vector in vectors], masks)
    np.testing.assert_allclose(given, [vector.probabilities for vector in vectors], atol=1e-5)
    assert not given[masks == 0].any()


def test_other_rules_than_it_learned_are_noticed(trained, tmp_path, caplog):
    house = tmp_path / "house.toml"
    house.write_text('extends = "raid"\n[[sides]]\nname = "Renamed"')
    skyagents.load(trained.captain, house)
    assert not caplog.text
    house.write_text('extends = "raid"\n[rules]\nclimb_bonus = 12')
    skyagents.match(trained.captain, "random", house, games=1)
    assert "was trained with other rules," in caplog.text


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (None, "not a skyenv captain"),
        ({"format": 2}, "upgrade skyenv"),
        ({"features": []}, "other features"),
        ({"actions": ["WAIT"]}, "other actions"),
    ],
)
def test_a_file_for_another_game_or_version_is_refused(trained, tmp_path, change, words):
    model = onnx.load(trained.captain)
    about = json.loads(model.metadata_props[0].value)
    onnx.helper.set_model_props(model, {"skyenv": json.dumps(about | change)} if change else {})
    onnx.save(model, tmp_path / "other.onnx")
    with pytest.raises(SkyenvError, match=words):
        skyagents.load(tmp_path / "other.onnx")


@pytest.mark.parametrize("kept", [0, 1000])
def test_a_truncated_file_is_refused(trained, tmp_path, kept):
    (tmp_path / "cut.onnx").write_bytes(trained.captain.read_bytes()[:kept])
    with pytest.raises(SkyenvError, match="not a whole ONNX captain file"):
        skyagents.load(tmp_path / "cut.onnx")


def test_a_file_with_damaged_weights_is_refused(tmp_path):
    model = skyagents.load("admiral").model
    (tmp_path / "holed.onnx").write_bytes(model[:200_000] + bytes(4096) + model[204_096:])
    with pytest.raises(SkyenvError, match="fails its own test vectors"):
        skyagents.load(tmp_path / "holed.onnx")


def test_only_the_rules_that_varied_in_training_may_vary_unnoticed(tmp_path):
    def house(rules):
        (path := tmp_path / "house.toml").write_text(f'extends = "raid"\n[rules]\n{rules}')
        return load_scenario(path)

    about = Manifest.of(house("climb_bonus = { between = [0, 4] }"), recipe={}, steps=0)
    assert about.unfamiliar(house("climb_bonus = 3")) == ""
    assert about.unfamiliar(house("ram_dice = 3")) == "rules"
