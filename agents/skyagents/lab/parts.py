"""Runs a study's adaptations side by side, and keeps each so that it is never run again."""

import hashlib
import io
import zipfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import numpy as np
import platformdirs

from skyagents.files import GAME, PLAYERS, program_digest, write_whole
from skyagents.jobs import Workers
from skyagents.lab.measuring.adaptation import Adaptation, Arrays
from skyagents.lab.measuring.trials import Trials
from skyenv import SkyenvError
from skyenv.inputs import check_seed, whole_number
from skyenv.sheets.deck import digest_of

FOLDER = Path(platformdirs.user_cache_dir("skyenv"), "lab")
LEAST_EFFORT, MOST_EFFORT, MOST_ADAPTATIONS = 0.001, 1000, 200

OnProgress = Callable[[float], object]
"""Is told what share of the work is done."""

_MAKERS = GAME, *(PLAYERS / part for part in ("captains", "arena", "training", "lab/measuring"))


@dataclass(frozen=True)
class Effort:
    """How hard a study works. Its workers change its time, and never its figures."""

    effort: float = 1.0
    """Multiplies each adaptation's learning and games."""
    adaptations: int = 6
    seed: int = 0
    cores: int | None = None
    cluster: str | None = None
    """The address of a Dask scheduler, whose workers then run the adaptations."""

    def __post_init__(self) -> None:
        if not LEAST_EFFORT <= self.effort <= MOST_EFFORT:
            raise SkyenvError(
                f"effort must be from {LEAST_EFFORT} to {MOST_EFFORT}, not {self.effort}"
            )
        whole_number(self.adaptations, "adaptations", 2, MOST_ADAPTATIONS)
        Workers(self.cores, self.cluster)
        object.__setattr__(self, "seed", check_seed(self.seed))


DEFAULT = Effort()


def measure(trials: Trials, effort: Effort, closely: bool, on_progress: OnProgress) -> list[Arrays]:
    folder = FOLDER / _digest(trials, float(effort.effort), effort.seed, closely)
    paths = [folder / f"{number}.npz" for number in range(effort.adaptations)]
    parts = {number: part for number, path in enumerate(paths) if (part := _read(path))}
    missing = [number for number in range(effort.adaptations) if number not in parts]
    kept = len(parts)

    def keep(place: int, part: Arrays) -> None:
        parts[missing[place]] = part
        _keep(paths[missing[place]], part)

    Workers(effort.cores, effort.cluster).run(
        [Adaptation(trials, effort.effort, effort.seed, n, closely).measure for n in missing],
        on_progress=lambda done: on_progress((kept + done) / effort.adaptations),
        on_result=keep,
    )
    return [parts[number] for number in range(effort.adaptations)]


def _digest(trials: Trials, *settings: object) -> str:
    """Of all that a part depends on: the battles as loaded, the settings, and the program."""
    given = [*map(digest_of, trials.scenarios)], trials.bans, settings
    program = program_digest(_MAKERS), *map(version, ("torch", "sb3-contrib"))
    return hashlib.sha256(repr([given, program]).encode()).hexdigest()[:32]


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
