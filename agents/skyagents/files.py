"""Writing files so that nothing is lost."""

import os
from pathlib import Path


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
