"""The disk cache of compiled kernels, tried on a kernel small enough to compile at once."""

import os
import subprocess
import sys

import numba
import pytest

from skyenv.engine import jit

RULE = "from skyenv.engine.jit import jit\n@jit\ndef rule():\n    return {}\n"
ENTRY = """\
from rule import rule
from skyenv.engine.jit import kernel
@kernel
def first():
    return rule()
@kernel
def second():
    return rule()
print(first(), second())
"""


@pytest.fixture
def run(tmp_path):
    """Runs two kernels in a new process. Gives their results, and how often it said "compiling"."""
    (tmp_path / "entry.py").write_text(ENTRY)

    def run(result, cache="cache"):
        (tmp_path / "rule.py").write_text(RULE.format(result))
        done = subprocess.run(
            [sys.executable, "-B", tmp_path / "entry.py"],
            env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / cache), "NUMBA_DISABLE_JIT": "0"},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.split(), done.stderr.count("compiling")

    return run


def test_kernels_compile_once_and_again_when_a_rule_in_another_file_changes(run):
    assert run(1) == (["1", "1"], 1)
    assert run(1) == (["1", "1"], 0)
    assert run(2) == (["2", "2"], 1)


def test_kernels_run_where_no_cache_can_be_written(run, tmp_path):
    assert run(1, cache="entry.py/cache") == (["1", "1"], 1)
    assert not list(tmp_path.rglob("*.nbi"))


def test_the_folder_changes_with_all_that_a_kernel_is_compiled_from(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(jit, "_GAME", tmp_path)
    names = "terms.py", "sheets/limits.py", "sheets/rules.py", "engine/dice.py", "doctrines/helm.py"
    sources = [tmp_path / name for name in names]
    for source in sources:
        source.parent.mkdir(exist_ok=True)
        source.touch()

    def folder():
        return jit._cache_folder.__wrapped__(tmp_path / "doctrines")

    folders = {folder(), folder()}
    for source in sources:
        source.write_text("edited")
        folders.add(folder())
    monkeypatch.setattr(numba.config, "BOUNDSCHECK", not numba.config.BOUNDSCHECK)
    assert len(folders | {folder()}) == len(sources) + 2
