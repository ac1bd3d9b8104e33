"""The folder that a training run writes into. No run ever writes over another."""

import itertools
import re
from pathlib import Path

from skyenv import SkyenvError

RUNS = Path("runs")
CHECKPOINTS = "checkpoints"
LOGS = "tensorboard"


def claim_folder(out: Path | None, scenario_name: str) -> Path:
    """Make `out`, which must be new or empty; or else the first free `runs/NAME-N`."""
    if out is not None:
        if not _claim(out):
            raise SkyenvError(f"{out} is not empty, and training never overwrites; choose another")
        return out
    stem = re.sub(r"\W+", "-", scenario_name).strip("-") or "run"
    return next(filter(_claim, (RUNS / f"{stem}-{number}" for number in itertools.count(1))))


def _claim(folder: Path) -> bool:
    try:
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            return False
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SkyenvError(f"cannot write to {folder}: {error.strerror}") from None
    try:
        (folder / CHECKPOINTS).mkdir()  # of two runs that start at once, only one can
    except FileExistsError:
        return False
    return True
