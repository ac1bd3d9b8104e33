"""Runs a study's adaptations side by side, and keeps each so that it is never run again."""

import hashlib
import io
import tempfile
import threading
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import joblib
import numpy as np
import platformdirs

import skyagents
import skyenv
from skyagents.files import write_whole
from skyagents.lab.measuring.adaptation import Adaptation, Arrays
from skyagents.lab.measuring.trials import Trials
from skyenv import SkyenvError
from skyenv.inputs import check_seed, whole_number
from skyenv.sheets.deck import digest_of

FOLDER = Path(platformdirs.user_cache_dir("skyenv"), "lab")
LEAST_EFFORT, MOST_EFFORT, MOST_ADAPTATIONS = 0.001, 1000, 200

OnProgress = Callable[[float], object]
"""Is told what share of the work is done."""

_GAME, _PLAYERS = (Path(package.__file__ or "").parent for package in (skyenv, skyagents))
_MAKERS = _GAME, *(_PLAYERS / part for part in ("captains", "arena", "training", "lab/measuring"))


@dataclass(frozen=True)
class Effort:
    """How hard a study works. The cores change its time, and never its figures."""

    effort: float = 1.0
    """Multiplies each adaptation's learning and games."""
    adaptations: int = 6
    seed: int = 0
    cores: int | None = None

    def __post_init__(self) -> None:
        if not LEAST_EFFORT <= self.effort <= MOST_EFFORT:
            raise SkyenvError(
                f"effort must be from {LEAST_EFFORT} to {MOST_EFFORT}, not {self.effort}"
            )
        whole_number(self.adaptations, "adaptations", 2, MOST_ADAPTATIONS)
        whole_number(1 if self.cores is None else self.cores, "cores", 1, 1024)
        object.__setattr__(self, "seed", check_seed(self.seed))


DEFAULT = Effort()


def measure(trials: Trials, effort: Effort, closely: bool, on_progress: OnProgress) -> list[Arrays]:
    folder = FOLDER / _digest(trials, float(effort.effort), effort.seed, closely)
    paths = [folder / f"{number}.npz" for number in range(effort.adaptations)]
    parts = {number: part for number, path in enumerate(paths) if (part := _read(path))}
    missing = [number for number in range(effort.adaptations) if number not in parts]
    workers = max(1, min(len(missing), effort.cores or joblib.cpu_count()))
    kept = len(parts)
    with _watching(lambda done: on_progress((kept + done) / effort.adaptations)) as marks:
        jobs = (
            joblib.delayed(_run)(Adaptation(trials, effort.effort, effort.seed, n, closely), marks)
            for n in missing
        )
        for number, part in joblib.Parallel(workers, return_as="generator_unordered")(jobs):
            parts[number] = part
            _keep(paths[number], part)
    return [parts[number] for number in range(effort.adaptations)]


def _run(adaptation: Adaptation, marks: Path) -> tuple[int, Arrays]:
    """The length of a file tells the parent process the percentage done."""
    with (marks / str(adaptation.number)).open("wb", buffering=0) as mark:
        return adaptation.number, adaptation.measure(lambda done: mark.truncate(round(100 * done)))


@contextmanager
def _watching(on_progress: Callable[[float], object]) -> Iterator[Path]:
    over = threading.Event()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:

        def watch() -> None:
            while not over.wait(0.5):
                on_progress(sum(mark.stat().st_size for mark in Path(folder).iterdir()) / 100)

        (watcher := threading.Thread(target=watch)).start()
        try:
            yield Path(folder)
        finally:
            over.set()
            watcher.join()


def _digest(trials: Trials, *settings: object) -> str:
    """Of all that a part depends on: the battles as loaded, the settings, and the program."""
    given = [*map(digest_of, trials.scenarios)], trials.bans, settings
    digest = hashlib.sha256(repr([given, *map(version, ("torch", "sb3-contrib"))]).encode())
    for maker in _MAKERS:
        for source in sorted(maker.rglob("*")):
            if source.suffix in (".py", ".toml", ".onnx"):
                digest.update(source.read_bytes())
    return digest.hexdigest()[:32]


def _read(path: Path) -> Arrays:
    """Nothing, if it is missing or damaged."""
    with suppress(OSError, ValueError, EOFError, zipfile.BadZipFile), np.load(path) as stored:
        return dict(stored)
    return {}


def _keep(path: Path, part: Arrays) -> None:
    content = io.BytesIO()
    np.savez(content, allow_pickle=False, **part)
    with suppress(OSError):  # a study that cannot be kept can still be finished
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, content.getvalue())
