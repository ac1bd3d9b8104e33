import pytest


@pytest.fixture(autouse=True)
def solutions(monkeypatch, tmp_path):
    """The cache folder."""
    monkeypatch.setattr("skyagents.solver.cache.folder", lambda: tmp_path / "solutions")
    return tmp_path / "solutions"
