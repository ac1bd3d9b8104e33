"""A reinforcement-learning environment for a tabletop game of skyship combat."""

from skyenv.batch import BattleBatch
from skyenv.battle import Battle
from skyenv.captain import (
    Captain,
    FunctionCaptain,
    MemorylessCaptain,
    RandomCaptain,
    Request,
    random_orders,
)
from skyenv.engine.features import FEATURES, Feature
from skyenv.engine.table import Outcome, What
from skyenv.errors import IllegalOrderError, OutOfDiceError, SheetError, SkyenvError
from skyenv.events import Event
from skyenv.sheets.loading import SCENARIOS, load_scenario
from skyenv.sheets.rules import Rules
from skyenv.sheets.scenario import Scenario
from skyenv.terms import Action, Ending, Role, Stage, Tally

__all__ = [
    "FEATURES",
    "SCENARIOS",
    "Action",
    "Battle",
    "BattleBatch",
    "Captain",
    "Ending",
    "Event",
    "Feature",
    "FunctionCaptain",
    "IllegalOrderError",
    "MemorylessCaptain",
    "OutOfDiceError",
    "Outcome",
    "RandomCaptain",
    "Request",
    "Role",
    "Rules",
    "Scenario",
    "SheetError",
    "SkyenvError",
    "Stage",
    "Tally",
    "What",
    "load_scenario",
    "random_orders",
]
