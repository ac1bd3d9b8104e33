"""Writing files so that nothing is lost or misread."""

import functools
import hashlib
import itertools
import os
import re
import tempfile
from contextlib import suppress
from pathlib import Path

import skyenv
from skyenv import SkyenvError

RUNS = Path("runs")
GAME, PLAYERS = Path(skyenv.__file__).parent, Path(__file__).parent


def write_whole(path: Path, content: bytes) -> None:
    """A reader finds the old file or the new one, and never a part."""
    draft = path.with_name(f"{path.name}.part")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def as_cell(value: object) -> object:
    """For a CSV file: a spreadsheet would run text that begins like a formula."""
    is_formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if is_formula else value


def check_new(path: Path) -> None:
    """Refuse a file that is there already, and make the folder for one that is not."""
    if os.path.lexists(path):
        raise SkyenvError(f"{path} exists, and is left as it is; write elsewhere with --out")
    if files := [folder for folder in path.parents if folder.is_file()]:
        raise SkyenvError(f"cannot write {path}: {files[0]} is a file, not a folder")
    path.parent.mkdir(parents=True, exist_ok=True)


def new_folder(out: Path | None, name: str, mend: str = "choose another --out") -> Path:
    """`out`, which must be new or empty, or else the first free `runs/NAME-N`; proved writable."""
    stem = re.sub(r"\W+", "-", name).strip("-") or "run"
    folder = out or RUNS
    try:
        if out is None:
            RUNS.mkdir(exist_ok=True)
            folder = next(filter(_made, (RUNS / f"{stem}-{n}" for n in itertools.count(1))))
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise SkyenvError(f"{folder} is not empty, and skyenv never overwrites; {mend}")
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise SkyenvError(
            f"cannot write to {folder}: {error.strerror}; use another --out"
        ) from None
    return folder


def _made(folder: Path) -> bool:
    """Of two commands that start at once, only one can make it."""
    with suppress(FileExistsError):
        folder.mkdir()
        return True
    return False


@functools.cache
def program_digest(folders: tuple[Path, ...] = (GAME, PLAYERS)) -> str:
    """Of the code, sheets and captains. It is kept, since a process does not load code again."""
    digest = hashlib.sha256()
    for folder in folders:
        for source in sorted(folder.rglob("*")):
            if source.suffix in (".py", ".toml", ".onnx"):
                digest.update(source.read_bytes())
    return digest.hexdigest()
