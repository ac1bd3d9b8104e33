"""The folder that a training run writes into. No run ever writes over another."""

import json
from pathlib import Path

import filelock

from skyagents.files import new_folder, write_whole
from skyagents.training.recipe import Recipe, with_paths_from
from skyenv import SkyenvError
from skyenv.sheets.mistakes import check
from skyenv.sheets.reading import read_text

CHECKPOINTS = "checkpoints"
LOGS = "tensorboard"
RECIPE = "recipe.json"
STATE = "state.npz"


def claim_folder(out: Path | None, scenario_name: str) -> Path:
    """Make `out`, which must be new or empty; or else the first free `runs/NAME-N`."""
    can_resume = out is not None and (out / RECIPE).is_file()
    folder = new_folder(
        out, scenario_name, "choose another --out" + ", or --resume it" * can_resume
    )
    try:
        (folder / CHECKPOINTS).mkdir()  # of two runs that start at once, only one can
    except FileExistsError:
        raise SkyenvError(f"another run has just taken {folder}; choose another --out") from None
    return folder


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
        inner = min(folder.glob(f"*/{RECIPE}"), default=None)
        mend = f"; name one of the runs in it, such as {inner.parent}" if inner else ""
        raise SkyenvError(f"{folder} is not a training run: it has no {RECIPE}{mend}")
    try:
        return check(Recipe, json.loads(read_text(path)), path)
    except json.JSONDecodeError as error:
        raise SkyenvError(f"{path}: this is not valid JSON: {error}") from None
