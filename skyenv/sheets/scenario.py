"""A scenario: two ships, their roles, the start and the rules."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Self, TypeVar

from pydantic import Field, field_validator, model_validator

from skyenv.sheets import limits, shipyard
from skyenv.sheets.classes import HULLS, WEAPONS, Hull, WeaponKind
from skyenv.sheets.fields import Name, Named, Sheet, Within, find_name, match_name
from skyenv.sheets.reading import Mistakes
from skyenv.sheets.rules import Range, Rules
from skyenv.sheets.side import Side
from skyenv.terms import Role, Setting

FORMAT = 1

Reward = Annotated[float, Field(ge=0, le=1, strict=True)]
_Entry = TypeVar("_Entry")


class Rewards(Sheet):
    """The `[rewards]` table: what the winner gains and the loser loses, for each ending."""

    escape: Reward = 1.0
    """The ships lose contact."""
    limit: Reward = 1.0
    """The last round ends."""
    capture: Reward = 1.0
    """A ship yields to boarders, or has no hands left."""
    strike: Reward = 0.8
    """A ship surrenders."""
    wreck: Reward = 1.0
    """A ship breaks up or sinks."""
    objective: Reward = 1.0
    """The hunter gains the scenario's objective."""


class Objective(Sheet):
    """The `[objective]` table: further ways for the hunter to win."""

    range: Range | None = None
    """The hunter wins when a move ends at this range or nearer."""
    engaged: bool = False
    """Whether the hunter wins when the ships are engaged."""


class Scenario(Sheet):
    """A battle to fight. `skyenv.load_scenario` reads one from a file."""

    format: Annotated[int, Within(1, FORMAT)] = FORMAT
    """The version of this file format."""
    name: Name = "custom"
    """The scenario's name; by default its file's."""
    setting: Named[Setting] = Setting.SKY
    """Where the battle is fought."""
    rounds: Annotated[int, Within(1, limits.ROUNDS)] = 30
    """The round limit."""
    range: Range | None = None
    """The starting range; by default rolled."""
    sides: tuple[Side, ...]
    """The two sides."""
    rules: Rules = Rules()
    """Changes to the rule set."""
    rewards: Rewards = Rewards()
    """For each ending, from 0 to 1, what the winner gains and the loser loses."""
    objective: Objective = Objective()
    """Further ways for the hunter to win."""
    weapons: dict[Name, WeaponKind] = Field(default_factory=dict)
    """Kinds of weapon to add or replace."""
    hulls: dict[Name, Hull] = Field(default_factory=dict)
    """Classes of ship to add or replace."""

    def ship(self, side: int) -> shipyard.Ship:
        """That side's ship as the shipyard builds it."""
        given = self.sides[side]
        hulls, weapons = _with_own(HULLS, self.hulls), _with_own(WEAPONS, self.weapons)
        hull_name = match_name(given.ship, hulls, "ship")
        hull = hulls[hull_name]
        typed = [mount.kind for mount in shipyard.mounts_of(given, hull)]
        proper = {kind: match_name(kind, weapons, "weapon") for kind in typed}
        kinds = {kind: (name, weapons[name]) for kind, name in proper.items()}
        name = given.name or f"{hull_name.replace('_', ' ').title()} {side}"
        return shipyard.Ship(name, hull_name, hull, given, self.setting, kinds)

    @field_validator("sides")
    @classmethod
    def _two_sides(cls, sides: tuple[Side, ...]) -> tuple[Side, ...]:
        if len(sides) != 2:
            raise ValueError(f"a battle needs two [[sides]], not {len(sides)}")
        return sides

    @model_validator(mode="after")
    def _can_be_fought(self) -> Self:
        mistakes = [*self._role_faults(), *self._ship_faults(0), *self._ship_faults(1)]
        if mistakes:
            raise Mistakes(mistakes)
        return self

    def _role_faults(self) -> Iterator[tuple[str, str]]:
        hunters = sum(side.role is Role.HUNTER for side in self.sides)
        if not hunters:
            yield "sides", 'one side at least needs role = "hunter"'
        if hunters == 2 and self.objective != Objective():
            yield "objective", "it is the hunter's, so the other side must be a quarry or a guard"

    def _ship_faults(self, side: int) -> Iterator[tuple[str, str]]:
        try:
            faults = list(shipyard.faults(self.ship(side)))
        except ValueError as unknown_name:
            known_hull = find_name(self.sides[side].ship, _with_own(HULLS, self.hulls))
            faults = [("weapons" if known_hull else "ship", str(unknown_name))]
        for key, fault in faults:
            yield f"sides[{side}].{key}", fault


def _with_own(printed: Mapping[str, _Entry], own: Mapping[str, _Entry]) -> dict[str, _Entry]:
    return {**printed, **{find_name(name, printed) or name: entry for name, entry in own.items()}}
