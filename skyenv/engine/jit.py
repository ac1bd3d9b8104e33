"""The two decorators that compile the engine, and where compiled code is kept."""

import functools
import hashlib
import inspect
import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
import platformdirs
from numba.core import event
from numba.extending import register_jitable

_Function = TypeVar("_Function", bound=Callable[..., Any])

# Nothing allocates, so reference counting is pure cost.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_GAME = Path(__file__).parents[1]


def jit(rule: _Function) -> _Function:
    """Make a rule callable from kernels. Called from Python, it runs as plain Python."""
    # Inlining every rule adds a third to the first compile, and a fifth to the speed.
    return cast(_Function, register_jitable(forceinline=True, **_OPTIONS)(rule))


def kernel(entry: _Function, home: Callable[..., Any] | None = None) -> _Function:
    """Compile a function that Python calls, on first use, and keep the result on disk.

    It is compiled again when the engine changes, or the package of `home`, by default its own.
    """
    if numba.config.DISABLE_JIT:
        return np.errstate(over="ignore")(entry)  # the dice stream wraps around on purpose
    return compiled(entry, home or entry, functools.partial(numba.njit, nogil=True, **_OPTIONS))


def compiled(
    entry: _Function,
    home: Callable[..., Any],
    compiler: Callable[..., Any],
    settings: Any = numba.config,
) -> _Function:
    """`compiler(entry, cache=...)`, with the cache that its `settings` name moved to ours."""
    folder = _cache_folder(Path(inspect.getfile(home)).parent)
    usual, settings.CACHE_DIR = settings.CACHE_DIR, folder
    try:
        dispatcher = compiler(entry, cache=bool(folder))
    finally:
        settings.CACHE_DIR = usual
    _notice.kernels.add(dispatcher)
    return cast(_Function, dispatcher)


@functools.cache
def _cache_folder(package: Path) -> str:
    """A writable folder named by all that a kernel of `package` is compiled from, or "".

    Numba watches only a kernel's own file, and would keep the old code of an edited rule.
    """
    sources = [_GAME / "terms.py", _GAME / "sheets/limits.py", _GAME / "sheets/rules.py"]
    for folder in sorted({_GAME / "engine", package}):
        sources += sorted(folder.glob("*.py"))
    digest = hashlib.sha256(str(numba.config.BOUNDSCHECK).encode())
    for source in sources:
        digest.update(source.read_bytes())
    root = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("skyenv")
    cache = Path(root, f"kernels-{digest.hexdigest()[:16]}")
    try:
        cache.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=cache).close()
    except OSError:
        return ""
    return str(cache)


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Explains the wait, once, when a kernel is not in the cache."""

    def __init__(self) -> None:
        self.kernels: set[object] = set()
        self.given = False

    def on_start(self, compile_event: Any) -> None:
        if not self.given and compile_event.data["dispatcher"] in self.kernels:
            self.given = True
            print("skyenv: compiling a part of the engine for its first use", file=sys.stderr)

    def on_end(self, compile_event: Any) -> None:
        pass


_notice = _CompileNotice()
event.register("numba:compile", _notice)
