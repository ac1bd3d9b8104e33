"""A reinforcement-learning environment for a tabletop game of skyship combat."""

import gymnasium
import pettingzoo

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
from skyenv.devices import set_threads
from skyenv.engine.features import FEATURES, Feature
from skyenv.engine.table import Outcome, What
from skyenv.envs.aec import BattleAECEnv
from skyenv.envs.parallel import BattleParallelEnv
from skyenv.errors import IllegalOrderError, OutOfDiceError, SheetError, SkyenvError
from skyenv.events import Event
from skyenv.sheets.deck import Deck
from skyenv.sheets.loading import SCENARIOS, load_scenario
from skyenv.sheets.rules import Rules
from skyenv.sheets.scenario import Scenario
from skyenv.terms import Action, Ending, Role, Stage, Tally

env = BattleAECEnv
parallel_env = BattleParallelEnv

pettingzoo.register("aec", "skyenv/battle-v0", "skyenv:env")
pettingzoo.register("parallel", "skyenv/battle-v0", "skyenv:parallel_env")
gymnasium.register(
    "skyenv/Battle-v0",
    entry_point="skyenv.envs.single:BattleEnv",
    vector_entry_point="skyenv.envs.vector:BattleVectorEnv",
    # The env makes these checks itself, and a wrapper would hide action_masks().
    order_enforce=False,
    disable_env_checker=True,
)

__all__ = [
    "FEATURES",
    "SCENARIOS",
    "Action",
    "Battle",
    "BattleBatch",
    "Captain",
    "Deck",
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
    "env",
    "load_scenario",
    "parallel_env",
    "random_orders",
    "set_threads",
]
