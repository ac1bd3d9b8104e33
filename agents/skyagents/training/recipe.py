"""A training recipe: the scenario, the opponents, the network and the budget."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from skyagents.captains.names import built_in_name as built_in_captain
from skyagents.captains.names import seen_from_outside
from skyenv import Deck, Ending, Scenario, SheetError, Tally, load_scenario
from skyenv.inputs import SEED_LIMIT
from skyenv.sheets.deck import mixed
from skyenv.sheets.fields import Sheet, Within, find_name, match_name
from skyenv.sheets.layers import is_file
from skyenv.sheets.loading import built_in_name
from skyenv.sheets.mistakes import check, refusal
from skyenv.sheets.reading import Tables, merge, read_toml
from skyenv.terms import SIGHT

FORMAT = 1
DEFAULT = Path(__file__).with_name("default.toml")
SELF, PAST = "self", "past"
MAX_ROLLOUT = 2_000_000


def _not_a_dotted_key(share: Any) -> Any:
    if isinstance(share, dict):
        raise ValueError('put a file\'s name in quotes, as in "my.toml" = 1')
    return share


Fraction = Annotated[float, Field(ge=0, le=1)]
Share = Annotated[float, Field(ge=0, le=1e6), BeforeValidator(_not_a_dotted_key)]
Worth = Annotated[float, Field(ge=-10, le=10)]

_TALLIES = [tally.name.lower() for tally in Tally]
_ENDINGS = [ending.name.lower() for ending in Ending if ending]
TallyName = Annotated[str, AfterValidator(lambda typed: match_name(typed, _TALLIES, "tally"))]
EndingName = Annotated[str, AfterValidator(lambda typed: match_name(typed, _ENDINGS, "ending"))]
CaptainName = Annotated[
    str,
    AfterValidator(
        lambda typed: built_in_captain(typed) or find_name(typed, (SELF, PAST)) or typed
    ),
]


class Shaping(Sheet):
    """The `[shaping]` table: what the learner is paid beside the battle's own reward."""

    own: dict[TallyName, Worth] = Field(default_factory=dict)
    """For each of its own tallies, as in `{ rams = 0.2, hands_lost = -0.01 }`."""
    enemy: dict[TallyName, Worth] = Field(default_factory=dict)
    """For each of the enemy's, as in `{ sails_lost = 0.05 }`."""
    wins: dict[EndingName, Worth] = Field(default_factory=dict)
    """For a win by each ending, as in `{ capture = 0.5 }`."""
    ranges: Annotated[tuple[Worth, ...], Field(max_length=SIGHT + 1)] = ()
    """For each round that ends at range 0, at range 1 and so on, as in `[-0.1, -0.03]`."""


class Learning(Sheet):
    """The `[ppo]` table."""

    battles: Annotated[int, Within(1, 65_536)]
    """Battles played at once."""
    rollout: Annotated[int, Within(2, 10_000)]
    """Decisions between updates, for each battle."""
    sift: Annotated[float, Field(gt=0, le=1)]
    """The share of them to learn from, drawn by how surprising their results were."""
    minibatches: Annotated[int, Within(1, 10_000)]
    """Parts that those are split into."""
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

    @property
    def minibatch_steps(self) -> int:
        return max(2, round(self.sift * self.update_steps / self.minibatches))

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
    mix: Annotated[dict[str, Share], Field(max_length=64)] = Field(default_factory=dict)
    """Scenarios, each with its share of the battles, instead of `scenario`."""
    seat: Annotated[int, Within(0, 1)] | None = None
    """The one side to learn; by default both."""
    start_from: str | None = None
    """A trained captain to adapt. The network then has that captain's layers."""
    steps: Annotated[int, Within(1, 10**12)]
    """Decisions for the learner to make, rounded up to a whole update."""
    minutes: Annotated[float, Field(gt=0, le=1e6)] | None = None
    """Time to learn for, instead of `steps`. Such a run does not repeat exactly."""
    seed: Annotated[int, Within(0, SEED_LIMIT - 1)]
    """Fixes the first weights, the dice and the orders sampled."""
    layers: Annotated[
        tuple[Annotated[int, Within(1, 2048)], ...], Field(min_length=1, max_length=6)
    ]
    """The width of each hidden layer."""
    opponents: Annotated[dict[CaptainName, Share], Field(max_length=64)]
    """Each opponent's share of the battles. `self` is the network as it stands, `past` its earlier
    checkpoints, and the rest are captains. This table replaces the default's whole."""
    focus: Annotated[float, Field(ge=0, le=4)]
    """Each share is weighted by the losses to that opponent, to this power. 0 keeps them fixed."""
    shaping: Shaping = Shaping()
    """Further rewards, to give a captain a style."""
    judges: Annotated[tuple[CaptainName, ...], Field(max_length=64)]
    """Captains to be scored against."""
    judging_games: Annotated[int, Within(1, 1_000_000)]
    """Games against each judge at the end."""
    checkpoints: Annotated[int, Within(1, 1000)]
    """How many times to save and score the captain."""
    keep_best: bool
    """Whether to write out the best checkpoint, and not the last."""
    threads: Annotated[int, Within(1, 256)]
    """For torch. More pay only with a wide network and idle cores."""
    device: Literal["cpu", "cuda"]
    """Where the battles run and the network learns."""
    ppo: Learning
    """The learner's settings."""

    @property
    def whole_steps(self) -> int:
        return math.ceil(self.steps / self.ppo.update_steps) * self.ppo.update_steps

    def load_scenario(self) -> Scenario | Deck:
        if not self.mix:
            return load_scenario(self.scenario)
        try:
            return mixed("mix", [(load_scenario(name), share) for name, share in self.mix.items()])
        except SheetError as error:
            raise SheetError(f"the recipe's mix: {error}") from None

    @model_validator(mode="after")
    def _has_battles(self) -> Self:
        if self.mix and not any(self.mix.values()):
            raise ValueError("mix: one at least needs a share above 0")
        if not any(self.opponents.values()):
            raise ValueError("opponents: one at least needs a share above 0")
        return self


def load_recipe(path: str | Path | None = None, **changes: Any) -> Recipe:
    """The default recipe, changed by a file, and then by each of `changes` that is not None."""
    own = {} if path is None else with_paths_from(Path(path).parent, _read(Path(path)))
    given = {key: value for key, value in changes.items() if value is not None}
    tables, from_scratch = read_toml(DEFAULT), own.pop("scratch", {})
    if not isinstance(from_scratch, dict):
        raise SheetError(f"{path}: scratch: must be a table, as in [scratch.ppo]")
    if "start_from" in own | given:
        tables = merge(tables, read_toml(DEFAULT.with_name("adapt.toml")))
    else:
        own = _changed(own, from_scratch, path)
    recipe = check(Recipe, _changed(tables, own, path), path or "recipe")
    return check(Recipe, _changed(recipe.model_dump(), given, "recipe"), "recipe")


def _read(path: Path) -> Tables:
    if path.is_dir():
        raise SheetError(f"{path} is a folder; a run goes on by --resume, or further by --from")
    if not (tables := read_toml(path)):
        raise SheetError(f"{path}: the file is empty; for the default recipe, name none")
    mends = dict.fromkeys(Learning.model_fields, "this goes in [ppo]")
    mends["from"] = "write start_from"
    if faults := [f"{path}: {key}: {mends[key]}" for key in tables if key in mends]:
        raise refusal(faults)
    return tables


def _changed(tables: Tables, changes: Tables, source: object) -> Tables:
    changed: Tables = merge(tables, changes)
    changed |= {key: changes[key] for key in ("opponents", "mix") if key in changes}
    for key, instead in (("scenario", "mix"), ("steps", "minutes")):
        if key in changes and instead in changes:
            raise SheetError(f"{source}: give {key} or {instead}, not both")
        if key in changes:
            changed.pop(instead, None)
    return changed


def with_paths_from(folder: Path, tables: Tables) -> Tables:
    """The recipe's files as seen from outside its folder. Built-in names and factories stay."""

    def scenario(name: Any) -> Any:
        is_path = isinstance(name, str) and not built_in_name(name)
        return str(folder / name) if is_path and ("." in name or is_file(folder / name)) else name

    def captain(name: Any) -> Any:
        is_captain = isinstance(name, str) and name not in (SELF, PAST)
        return seen_from_outside(folder, name) if is_captain else name

    finders = dict.fromkeys(("scenario", "mix"), scenario)
    finders |= dict.fromkeys(("start_from", "opponents", "judges"), captain)
    found = {key: _each(find, tables[key]) for key, find in finders.items() if key in tables}
    if isinstance(tables.get("scratch"), dict):
        found["scratch"] = with_paths_from(folder, tables["scratch"])
    return tables | found


def _each(find: Callable[[Any], Any], names: Any) -> Any:
    if isinstance(names, dict):
        return {find(name): share for name, share in names.items()}
    return list(map(find, names)) if isinstance(names, list | tuple) else find(names)
