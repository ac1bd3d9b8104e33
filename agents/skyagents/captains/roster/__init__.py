"""The trained captains that ship with the package. `configs/roster/` has their recipes."""

from pathlib import Path

LADDER = ("midshipman", "lieutenant", "admiral")
PERSONALITIES = ("privateer", "marksman", "ironprow")
ROSTER = (*LADDER, *PERSONALITIES)


def file_of(name: str) -> Path:
    return Path(__file__).with_name(f"{name}.onnx")
