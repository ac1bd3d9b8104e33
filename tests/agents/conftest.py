import pytest

from skyagents.training.recipe import load_recipe

TINY = """
steps = 2048
layers = [16]
judges = ["random"]
judging_games = 20
checkpoints = 2

[opponents]
self = 1
rammer = 1

[ppo]
battles = 32
rollout = 16
minibatches = 2
"""


@pytest.fixture(scope="session")
def tiny_recipe(tmp_path_factory):
    path = tmp_path_factory.mktemp("private-folder") / "tiny.toml"
    path.write_text(TINY)
    return path


@pytest.fixture(scope="session")
def trained(tiny_recipe):
    from skyagents.training.self_play import train

    return train(load_recipe(tiny_recipe), tiny_recipe.with_name("run"))
