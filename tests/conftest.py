import io
import shlex
import sys

import pytest

from skyagents.cli import main
from skyenv.envs.single import BattleEnv
from skyenv.envs.two_captains import TwoCaptainsEnv


@pytest.fixture(autouse=True)
def no_real_window(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setitem(BattleEnv.metadata, "render_fps", 1000)
    monkeypatch.setitem(TwoCaptainsEnv.metadata, "render_fps", 1000)


@pytest.fixture
def lab_parts(monkeypatch, tmp_path):
    """Keeps the lab's finished parts out of the user's cache."""
    monkeypatch.setattr("skyagents.lab.parts.FOLDER", tmp_path / "parts")
    return tmp_path / "parts"


@pytest.fixture
def skyenv(capsys, monkeypatch, tmp_path):
    """Runs a command line in an empty folder, and gives its status, output and notices."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")

    def run(line, typed=""):
        capsys.readouterr()
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed) if isinstance(typed, str) else typed)
        with pytest.raises(SystemExit) as stop:
            main(shlex.split(line))
        return stop.value.code, *capsys.readouterr()

    return run
