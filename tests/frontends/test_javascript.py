"""The JavaScript loader, its package, and the example client."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from .support import ROOT

HERE, PACKAGE = Path(__file__).parent, ROOT / "agents" / "js"
TYPED_USE = """
import { Captain } from "skyenv-captain";
const order: "CLOSE" | "TRACK" = new Captain("").decide({}, ["CLOSE", "TRACK"], Math.random);
// @ts-expect-error: a random source is required
new Captain("").decide({}, [order]);
"""


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_loader(tool, exported):
    told = run(tool("node"), HERE / "captain.test.js", env=os.environ | {"EXPORTED": str(exported)})
    assert "pass 6" in told


def test_the_loader_is_small():
    assert (PACKAGE / "captain.js").stat().st_size < 10_000


def test_the_packed_module_installs_has_types_and_runs_the_manual(tool, exported, tmp_path):
    packed = run(tool("npm"), "pack", PACKAGE, cwd=tmp_path).split()[-1]
    (tmp_path / "package.json").write_text('{"type": "module"}')
    run(tool("npm"), "install", "--offline", "--no-audit", packed, cwd=tmp_path)
    (tmp_path / "use.ts").write_text(TYPED_USE)
    compiler = HERE / "node_modules" / ".bin" / "tsc"
    run(compiler, "--strict", "--noEmit", "--module", "nodenext", "use.ts", cwd=tmp_path)

    shutil.copytree(exported, tmp_path / "export")
    page = (ROOT / "docs" / "frontends.md").read_text(encoding="utf-8")
    (tmp_path / "manual.js").write_text("".join(re.findall("```js\n(.*?)```", page, re.S)))
    assert run(tool("node"), "manual.js", cwd=tmp_path).split()[0] in ("CLOSE", "TRACK", "WITHDRAW")


def test_the_example_client_plays_a_whole_battle(tool, address):
    told = run(tool("node"), ROOT / "examples" / "client.mjs", address, "blockade", "search")
    assert re.search(r"(wins|a draw)\.\nOver after \d+ orders", told)
