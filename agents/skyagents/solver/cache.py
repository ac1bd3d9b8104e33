"""Keeps solved battles on disk, as plain arrays."""

import functools
import hashlib
import io
import logging
import os
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import platformdirs

import skyenv
from skyagents.files import write_whole
from skyagents.solver.graph import Graph, Rolls
from skyagents.solver.playbook import Playbook
from skyagents.solver.pool import contents, new_pool
from skyagents.solver.stages import Stages
from skyagents.solver.states import new_states
from skyenv.engine.records import Records

FORMAT = 1
MOST_BYTES = 2_000_000_000  # in the folder; the files least lately used make way

_log = logging.getLogger(__name__)


class Solved(NamedTuple):
    graph: Graph
    score: float
    mixed_states: int
    book: Playbook
    memoryless: bool


def folder() -> Path:
    return Path(platformdirs.user_cache_dir("skyenv"), "solutions")


def path_of(opening: Records) -> Path:
    """The opening holds all of a scenario that can matter to play."""
    digest = hashlib.sha256(_source_digest() + opening.tobytes())
    return folder() / f"v{FORMAT}-{digest.hexdigest()[:32]}.npz"


@functools.cache
def _source_digest() -> bytes:
    game, agents = Path(skyenv.__file__).parent, Path(__file__).parents[1]
    sources = [
        *(game / name for name in ("terms.py", "sheets/limits.py", "sheets/rules.py")),
        *sorted(game.glob("engine/*.py")),
        *sorted(agents.glob("solver/*.py")),
        agents / "matrix_games.py",
    ]
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).digest()


def write(opening: Records, solved: Solved) -> None:
    graph, path, content = solved.graph, path_of(opening), io.BytesIO()
    arrays: dict[str, Any] = dict(
        zip(("words", "starts"), contents(graph.states.parts), strict=True)
    )
    arrays |= {"name": path.name, "endings": graph.endings, "score": solved.score}
    arrays["counts"] = graph.opening, len(graph.layers), solved.mixed_states, solved.memoryless
    for number, table in [*enumerate(graph.layers), ("book", solved.book)]:
        arrays |= {f"{number}.{name}": array for name, array in table._asdict().items()}
    np.savez(content, allow_pickle=False, **arrays)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, content.getvalue())
    except OSError as error:
        _log.warning("Note: this solution is not kept, and will be solved again: %s", error)
    with suppress(OSError):  # another process may be making way too
        _make_way()


def _make_way() -> None:
    total = 0
    for path in sorted(folder().glob("v*-*.npz"), key=os.path.getmtime, reverse=True):
        if (total := total + path.stat().st_size) > MOST_BYTES:
            path.unlink()


def read(opening: Records) -> Solved | None:
    """None if there is no file, or a damaged one; the archive has a checksum for each array."""
    path = path_of(opening)
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as stored:
            solved = _unpack(opening, stored) if stored["name"] == path.name else None
    except Exception:  # what a damaged archive raises has no common base
        return None
    with suppress(OSError):
        os.utime(path)
    return solved


def holds(opening: Records) -> bool:
    try:
        with zipfile.ZipFile(path_of(opening)) as archive:
            return archive.testzip() is None
    except Exception:  # as in `read`
        return False


def _unpack(opening: Records, stored: Any) -> Solved:
    def table(kind: Any, number: object) -> Any:
        return kind(*(stored[f"{number}.{name}"] for name in kind._fields))

    first, count, mixed_states, memoryless = stored["counts"].tolist()
    parts = new_pool(1, 0)._replace(words=stored["words"], starts=stored["starts"])
    layers = [table(Stages if f"{k}.keys" in stored else Rolls, k) for k in range(count)]
    graph = Graph(new_states(opening, parts), stored["endings"], layers, first)
    book = table(Playbook, "book")
    return Solved(graph, float(stored["score"]), mixed_states, book, bool(memoryless))
