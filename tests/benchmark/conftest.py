from dataclasses import replace

import pytest

from skyagents.solver import cache
from skyagents.suite.protocol import STANDARD


@pytest.fixture
def tiny_suite(tmp_path, monkeypatch):
    """The last round of `skirmish`, which solves in a moment, into a cache of its own."""
    monkeypatch.setattr(cache, "folder", lambda: tmp_path / "solutions")
    (exact := tmp_path / "last-round.toml").write_text('extends = "skirmish"\nrounds = 1\n')
    return replace(
        STANDARD,
        exact=str(exact),
        scenarios=("raid", "duel"),
        opponents=("random", "gunner"),
        games=20,
    )
