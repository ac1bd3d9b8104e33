"""Finds a captain by name, by file, or from a user's own module."""

import importlib
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from skyagents.captains import names, roster
from skyagents.captains.doctrines import DOCTRINES, Doctrine
from skyagents.captains.human import HumanCaptain
from skyagents.captains.perfect import Perfect
from skyenv import Captain, RandomCaptain, SkyenvError, load_scenario
from skyenv.captain import check_captain
from skyenv.errors import suggest
from skyenv.sheets.loading import ScenarioLike

if TYPE_CHECKING:
    from skyagents.captains.network import NetworkCaptain

CaptainLike = str | os.PathLike[str] | Captain

CAPTAIN_FILE = "captain.onnx"


def load(captain: CaptainLike, scenario: ScenarioLike | None = None) -> Captain:
    """A captain by its name, its `.onnx` file or training folder, or as "module:factory".

    Only the last form runs code: it imports the module and calls `factory()`. A captain passes
    through. Given the `scenario` to be fought, it logs a warning if a trained captain learned
    another, and "perfect" solves it.
    """
    found = _find(captain)
    if scenario is not None and isinstance(found, Perfect):
        return found.of(scenario)
    if scenario is not None and hasattr(found, "check_scenario"):
        found.check_scenario(load_scenario(scenario))
    return found


def load_unattended(captain: CaptainLike, scenario: ScenarioLike | None) -> Captain:
    """`load`, for work that plays many battles at once."""
    loaded = load(captain, scenario)
    if isinstance(loaded, HumanCaptain):
        raise SkyenvError("a human fights one battle at a time; use `skyenv battle`")
    return loaded


def load_network(captain: str | os.PathLike[str]) -> "NetworkCaptain":
    """A trained captain: one of the roster, a file or a training folder."""
    from skyagents.captains.network import NetworkCaptain  # onnxruntime is slow to import

    if isinstance(captain, str) and not names.names_a_file(captain):
        if (name := names.built_in_name(captain)) not in roster.ROSTER:
            mend = "write search@500+admiral" if "@" in captain else suggest(captain, roster.ROSTER)
            raise SkyenvError(f"{captain!r} is not a trained captain or its file; {mend}")
        return NetworkCaptain.read(roster.file_of(name), name)
    if (path := Path(captain)).suffix == ".py":
        raise SkyenvError(f"name a captain in {path} as module:factory, as in {path.stem}:Agent")
    return NetworkCaptain.read(path / CAPTAIN_FILE if os.path.isdir(path) else path)  # noqa: PTH112


def _find(captain: CaptainLike) -> Captain:
    if not isinstance(captain, str | os.PathLike):
        return check_captain(captain)
    if not isinstance(captain, str) or names.names_a_file(captain):
        return load_network(captain)
    if search := names.SEARCH.fullmatch(captain):
        return _search(search["simulations"], search["guide"])
    if names.is_factory(captain):
        return _from_factory(*captain.split(":"))
    match name := names.built_in_name(captain):
        case None if "search" in captain.lower() and set(captain) & set("+@"):
            raise SkyenvError(f"unknown captain {captain!r}; write it as in search@500+admiral")
        case None:
            raise SkyenvError(f"unknown captain {captain!r}; {suggest(captain, names.NAMES)}")
        case "random":
            return RandomCaptain()
        case "human":
            return HumanCaptain()
        case "perfect":
            return Perfect()
        case "search":
            return _search(None, None)
    return Doctrine(name) if name in DOCTRINES else load_network(name)


def _search(simulations: str | None, guide: str | None) -> Captain:
    from skyagents.captains.search import Search

    try:
        count = None if simulations is None else int(simulations.replace(",", ""))
    except ValueError:
        raise SkyenvError(
            f"search@{simulations}: give a number of simulations, as in search@500"
        ) from None
    return Search(count, None if guide is None else load_network(guide))


def _from_factory(module_name: str, factory_name: str) -> Captain:
    if "" not in sys.path:  # an installed command does not look in the current folder
        sys.path.append("")
    try:
        module = importlib.import_module(module_name)
    except ImportError as error:
        raise SkyenvError(f"cannot load {module_name}:{factory_name}: {error}") from error
    factory = getattr(module, factory_name, None)
    if not callable(factory):
        fault = f"module {module_name} has no function or class named {factory_name}"
        raise SkyenvError(fault if factory is None else f"{fault}; name what makes the captain")
    try:
        captain = factory()
    except TypeError as error:
        if error.__traceback__ and error.__traceback__.tb_next:  # the fault is in the user's code
            raise
        raise SkyenvError(
            f"{module_name}:{factory_name} must take no arguments: {error}. It makes the captain; "
            "skyenv.FunctionCaptain makes one of a function(observation, mask)"
        ) from None
    return check_captain(captain)
