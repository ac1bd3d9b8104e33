import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from skyagents.cli import main
from skyagents.server.app import create_app
from skyagents.server.offer import Offer

from .support import MARKUP

RECORDED = 10_000


@pytest.fixture(scope="session")
def tool():
    """Finds a program. Without it a test is skipped, except in CI."""

    def find(name):
        if not (path := shutil.which(name)):
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
        return path

    return find


@pytest.fixture(scope="session")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    with pytest.raises(SystemExit, match="0"):
        main(["export", "admiral", "--out", str(folder), "--cases", str(RECORDED)])
    return folder


@pytest.fixture(scope="session")
def cases(exported):
    return json.loads((exported / "cases.json").read_text())["cases"]


@pytest.fixture(scope="session")
def offer():
    return Offer.of(["hasty=search@20"])


@pytest.fixture
def client(offer):
    with TestClient(create_app(offer), base_url="http://localhost") as client:
        yield client


@pytest.fixture(scope="session")
def address(tmp_path_factory):
    """Of a real `skyenv serve`, which also offers a scenario whose ships have hostile names."""
    scenario = tmp_path_factory.mktemp("private-folder") / "marked.toml"
    scenario.write_text(f'extends = "raid"\n[[sides]]\nname = {json.dumps(MARKUP)}')
    command = [
        Path(sys.executable).with_name("skyenv"),
        "serve",
        "--port=0",
        "--scenario",
        scenario,
    ]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            found = (re.search(r"http://127\.0\.0\.1:\d+", line) for line in server.stderr)
            yield next(filter(None, found))[0]
        finally:
            server.terminate()
