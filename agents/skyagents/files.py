"""Writing files so that nothing is lost or misread."""

import os
from pathlib import Path

from skyenv import SkyenvError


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
