"""A battle's save on disk, with the names of its captains."""

import itertools
import os
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path

from skyagents.captains.names import seen_from_outside
from skyagents.files import write_whole
from skyenv import Battle, SkyenvError
from skyenv.saves import MAX_LENGTH, SavedBattle, read_saved
from skyenv.sheets.reading import read_text


def read_save(path: Path) -> SavedBattle:
    return read_saved(read_text(path, MAX_LENGTH), path)


def resume(saved: SavedBattle, source: Path, *, own_dice: bool = False) -> Battle:
    """A battle that waits for dice if it was on a tape, or if `own_dice` takes over from a seed."""
    battle = Battle.replay(saved.model_copy(update={"wait": True}), source)
    if own_dice and saved.dice is None:
        thrown = tuple(event.total for event in battle.events() if event.dice)
        return Battle.replay(saved.model_copy(update={"wait": True, "dice": thrown}), source)
    return battle


def check_free(path: Path, resumed: Path | None) -> None:
    """A save goes to a new file, or over the one that it continues."""
    if not path.parent.is_dir():
        raise SkyenvError(f"cannot save to {path}: there is no folder {path.parent}")
    if path.exists() and not (resumed and path.samefile(resumed)):
        raise SkyenvError(f"{path} exists; save to a new file, or go on with it by --resume")


@dataclass
class Keeper:
    """Keeps a battle in the file that was asked for, or else in a spare one until it is over."""

    asked_for: Path | None
    captains: tuple[str, str]
    spare: Path | None = None

    def keep(self, battle: Battle) -> Path:
        if (path := self.asked_for or self.spare) is None:
            paths = (Path(f"battle-{number}.json") for number in itertools.count(1))
            path = self.spare = next(path for path in paths if not os.path.lexists(path))
        write_save(path, battle, self.captains)
        return path

    def keep_meanwhile(self, battle: Battle) -> None:
        """A folder that cannot take a spare file must not stop the game."""
        with nullcontext() if self.asked_for else suppress(OSError):
            self.keep(battle)

    def finish(self, battle: Battle) -> None:
        if self.asked_for:
            self.keep(battle)
        elif self.spare:
            self.spare.unlink(missing_ok=True)


def write_save(path: Path, battle: Battle, captains: tuple[str, str]) -> None:
    # A captain's file must be found again from any folder.
    names = tuple(seen_from_outside(Path.cwd(), name) for name in captains)
    saved = battle.saved().model_copy(update={"captains": names})
    write_whole(path, saved.model_dump_json().encode())
