"""The folder that a training run writes into. No run ever writes over another."""

import itertools
import json
import re
from pathlib import Path

import filelock

from skyagents.files import write_whole
from skyagents.training.recipe import Recipe, with_paths_from
from skyenv import SkyenvError
from skyenv.sheets.mistakes import check
from skyenv.sheets.reading import read_text

RUNS = Path("runs")
CHECKPOINTS = "checkpoints"
LOGS = "tensorboard"
RECIPE = "recipe.json"
STATE = "state.npz"


def claim_folder(out: Path | None, scenario_name: str) -> Path:
    """Make `out`, which must be new or empty; or else the first free `runs/NAME-N`."""
    if out is not None:
        if not _claim(out):
            mend = "choose another" + ", or --resume it" * (out / RECIPE).is_file()
            raise SkyenvError(f"{out} is not empty, and training never overwrites; {mend}")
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


def lock(folder: Path) -> filelock.BaseFileLock:
    """The system frees it if the run is killed."""
    try:
        (held := filelock.FileLock(folder / "lock")).acquire(blocking=False)
    except filelock.Timeout:
        raise SkyenvError(f"{folder} is in use by a run that is still training") from None
    return held


def write_recipe(folder: Path, recipe: Recipe) -> None:
    """With whole paths, so that the run can be resumed from any folder."""
    write_whole(
        folder / RECIPE, json.dumps(with_paths_from(Path.cwd(), recipe.model_dump())).encode()
    )


def read_recipe(folder: Path) -> Recipe:
    if not (path := folder / RECIPE).is_file():
        raise SkyenvError(f"{folder} is not a training run: it has no {RECIPE}")
    try:
        return check(Recipe, json.loads(read_text(path)), path)
    except json.JSONDecodeError as error:
        raise SkyenvError(f"{path}: this is not valid JSON: {error}") from None
