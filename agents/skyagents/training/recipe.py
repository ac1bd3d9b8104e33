"""A training recipe: the scenario, the opponents, the network and the budget."""

import math
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from skyenv.inputs import SEED_LIMIT
from skyenv.sheets.fields import Sheet, Within
from skyenv.sheets.mistakes import check
from skyenv.sheets.reading import merge, read_toml

FORMAT = 1
DEFAULT = Path(__file__).with_name("default.toml")
SELF = "self"
MAX_ROLLOUT = 2_000_000

Fraction = Annotated[float, Field(ge=0, le=1)]


class Learning(Sheet):
    """The `[ppo]` table."""

    battles: Annotated[int, Within(1, 65_536)]
    """Battles played at once."""
    rollout: Annotated[int, Within(2, 10_000)]
    """Decisions in each battle between updates."""
    minibatches: Annotated[int, Within(1, 10_000)]
    """Parts that an update's decisions are split into."""
    epochs: Annotated[int, Within(1, 100)]
    """Passes over them."""
    learning_rate: Annotated[float, Field(gt=0, le=1)]
    """At the start; it falls in a straight line to near 0."""
    entropy: Fraction
    """The reward for keeping choices open, at the start."""
    final_entropy: Fraction
    """The same at the end."""
    gamma: Fraction
    """The discount."""
    gae_lambda: Fraction
    """How far ahead an advantage looks."""
    clip_range: Annotated[float, Field(gt=0, le=1)]
    """How far one update may move a probability."""

    @property
    def update_steps(self) -> int:
        return self.battles * self.rollout

    @model_validator(mode="after")
    def _splits_evenly(self) -> Self:
        if self.update_steps > MAX_ROLLOUT:
            raise ValueError(f"battles times rollout is past the limit of {MAX_ROLLOUT:,}")
        # A minibatch of one decision has no spread, and PPO would divide by it.
        if self.update_steps % self.minibatches or self.update_steps < 2 * self.minibatches:
            raise ValueError(
                f"minibatches must split battles times rollout, {self.update_steps}, "
                "into equal parts of 2 or more"
            )
        return self


class Recipe(Sheet):
    """A recipe file. Whatever it leaves out is the default recipe's."""

    format: Annotated[int, Within(1, FORMAT)] = FORMAT
    """The version of this file format."""
    scenario: str
    """A built-in name, or a path from the recipe's folder."""
    steps: Annotated[int, Within(1, 10**12)]
    """Decisions to learn from, rounded up to a whole update."""
    seed: Annotated[int, Within(0, SEED_LIMIT - 1)]
    """Fixes the first weights, the dice and the orders sampled."""
    layers: Annotated[
        tuple[Annotated[int, Within(1, 2048)], ...], Field(min_length=1, max_length=6)
    ]
    """The width of each hidden layer."""
    opponents: Annotated[dict[str, Annotated[float, Field(ge=0, le=1e6)]], Field(max_length=64)]
    """Each opponent's share of the battles. `self` is the network as it stands; the rest are
    captains. This table replaces the default's whole."""
    judges: Annotated[tuple[str, ...], Field(max_length=64)]
    """Captains to be scored against."""
    judging_games: Annotated[int, Within(1, 1_000_000)]
    """Games against each judge at the end; a tenth as many at each checkpoint."""
    checkpoints: Annotated[int, Within(1, 1000)]
    """How many times to save and score the captain."""
    threads: Annotated[int, Within(1, 256)]
    """For torch. More pay only with a wide network and idle cores."""
    ppo: Learning
    """The learner's settings."""

    @property
    def whole_steps(self) -> int:
        return math.ceil(self.steps / self.ppo.update_steps) * self.ppo.update_steps

    @model_validator(mode="after")
    def _has_an_opponent(self) -> Self:
        if not any(self.opponents.values()):
            raise ValueError("opponents: one at least needs a share above 0")
        return self


def load_recipe(path: str | Path | None = None, **changes: Any) -> Recipe:
    """The default recipe, changed by a file, and then by each of `changes` that is not None."""
    own = {} if path is None else _with_paths_from(Path(path).parent, read_toml(Path(path)))
    tables = merge(read_toml(DEFAULT), own)
    tables["opponents"] = own.get("opponents", tables["opponents"])
    recipe = check(Recipe, tables, path or "recipe")
    given = {key: value for key, value in changes.items() if value is not None}
    return check(Recipe, recipe.model_dump() | given, "recipe")


def _with_paths_from(folder: Path, tables: dict[str, Any]) -> dict[str, Any]:
    if "scenario" in tables:
        tables["scenario"] = _beside(folder, tables["scenario"])
    if isinstance(tables.get("opponents"), dict):
        shares = tables["opponents"].items()
        tables["opponents"] = {_beside(folder, name): share for name, share in shares}
    if isinstance(tables.get("judges"), list):
        tables["judges"] = [_beside(folder, name) for name in tables["judges"]]
    return tables


def _beside(folder: Path, name: Any) -> Any:
    """A file's name as seen from the recipe's folder. Built-in names and factories stay."""
    is_file = isinstance(name, str) and name.lower().endswith((".toml", ".onnx"))
    return str(folder / name) if is_file else name
