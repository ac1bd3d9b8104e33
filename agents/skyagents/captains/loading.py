"""Finds a captain by name, by file, or from a user's own module."""

import importlib
import logging
import os
import re
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from skyagents.captains.doctrines import DOCTRINES, Doctrine
from skyagents.captains.human import HumanCaptain
from skyagents.captains.manifest import Manifest
from skyenv import Captain, RandomCaptain, SkyenvError, load_scenario
from skyenv.captain import check_captain
from skyenv.errors import suggest
from skyenv.sheets.fields import find_name
from skyenv.sheets.loading import ScenarioLike

CaptainLike = str | os.PathLike[str] | Captain

CAPTAINS = ("random", *DOCTRINES)
"""The names of the built-in captains. `load` also takes "human", who is asked at the terminal."""

CAPTAIN_FILE = "captain.onnx"

_log = logging.getLogger(__name__)
_BY_NAME: dict[str, Callable[[], Captain]] = {
    "random": RandomCaptain,
    **{name: partial(Doctrine, name) for name in DOCTRINES},
    "human": HumanCaptain,
}
_FACTORY = re.compile(r"[^\W\d][\w.]*:\w+")


def load(captain: CaptainLike, scenario: ScenarioLike | None = None) -> Captain:
    """A captain by its name, its `.onnx` file or training folder, or as "module:factory".

    Only the last form runs code: it imports the module and calls `factory()`. A captain passes
    through. Given the `scenario` to be fought, it logs a warning if a trained captain learned
    another.
    """
    found = _find(captain)
    manifest = getattr(found, "manifest", None)
    if scenario is not None and isinstance(manifest, Manifest):
        who = captain if isinstance(captain, str | os.PathLike) else "this captain"
        if strange := manifest.unfamiliar(load_scenario(scenario)):
            _log.warning("Note: %s was trained with other %s, and may play badly.", who, strange)
    return found


def _find(captain: CaptainLike) -> Captain:
    if not isinstance(captain, str | os.PathLike):
        return check_captain(captain)
    if isinstance(captain, str):
        if name := _built_in_name(captain):
            return _BY_NAME[name]()
        if _is_factory(captain):
            return _from_factory(*captain.split(":"))
        if not names_a_file(captain):
            raise SkyenvError(f"unknown captain {captain!r}; {suggest(captain, _BY_NAME)}")
    path = Path(captain)
    from skyagents.captains.network import NetworkCaptain  # onnxruntime is slow to import

    return NetworkCaptain.read(path / CAPTAIN_FILE if os.path.isdir(path) else path)  # noqa: PTH112


def load_unattended(captain: CaptainLike, scenario: ScenarioLike) -> Captain:
    """`load`, for work that plays many battles at once."""
    loaded = load(captain, scenario)
    if isinstance(loaded, HumanCaptain):
        raise SkyenvError("a human fights one battle at a time; use `skyenv battle`")
    return loaded


def names_a_file(captain: str, folder: Path = Path()) -> bool:
    """Whether a name is a path, as seen from `folder`, and not built in or a factory."""
    if _built_in_name(captain) or _is_factory(captain):
        return False
    return bool(set(captain) & set("./\\")) or os.path.exists(folder / captain)  # noqa: PTH110


def refuse_code(captain: str, source: object) -> str:
    """For a name that was read from a file, which must never make code run."""
    if _FACTORY.fullmatch(captain):
        raise SkyenvError(
            f"{source}: {captain!r} would run code, so it can be named only on the command line"
        )
    return captain


def _is_factory(captain: str) -> bool:
    return bool(_FACTORY.fullmatch(captain)) and not os.path.exists(captain)  # noqa: PTH110


def _built_in_name(typed: str) -> str | None:
    # Names are matched without their punctuation, which must not turn "./rammer" into "rammer".
    return None if set(typed) & set("./\\:") else find_name(typed, _BY_NAME)


def _from_factory(module_name: str, factory_name: str) -> Captain:
    if "" not in sys.path:  # an installed command does not look in the current folder
        sys.path.append("")
    try:
        module = importlib.import_module(module_name)
    except ImportError as error:
        raise SkyenvError(f"cannot load {module_name}:{factory_name}: {error}") from error
    factory = getattr(module, factory_name, None)
    if not callable(factory):
        raise SkyenvError(f"module {module_name} has no function or class named {factory_name}")
    return check_captain(factory())
