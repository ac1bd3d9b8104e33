"""A scenario: two ships, their roles, the start and the rules."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Self, TypeVar

from pydantic import Field, field_validator, model_validator

from skyenv.sheets import limits, midfight
from skyenv.sheets.classes import HULLS, WEAPONS, OwnHulls, OwnWeapons, WeaponKind
from skyenv.sheets.condition import FirstStage
from skyenv.sheets.fields import Name, Named, Sheet, Within, find_name, match_name
from skyenv.sheets.mistakes import Mistake, Mistakes
from skyenv.sheets.reading import merge
from skyenv.sheets.rules import Range, Rules
from skyenv.sheets.shipyard import Ship, Weapon
from skyenv.sheets.side import Side
from skyenv.sheets.surveyor import faults
from skyenv.sheets.yard import Yard
from skyenv.terms import Role, Setting

FORMAT = 1

Reward = Annotated[float, Field(ge=0, le=1, strict=True)]
Round = Annotated[int, Within(1, limits.ROUNDS)]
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
    rounds: Round = 30
    """The round limit."""
    range: Range | None = None
    """The starting range; by default rolled."""
    first_round: Round = 1
    """The round in which play starts."""
    first_stage: Named[FirstStage] = FirstStage.STANCE
    """The stage of that round."""
    engaged: bool = False
    """Whether the ships start engaged."""
    lines: Annotated[int, Within(1, 10 * limits.SIZE)] | None = None
    """The lines by which they start engaged; by default just enough."""
    sides: tuple[Side, ...]
    """The two sides."""
    rules: Rules = Rules()
    """Changes to the rule set."""
    shipyard: Yard = Yard()
    """Changes to the shipyard's figures."""
    rewards: Rewards = Rewards()
    """For each ending, from 0 to 1, what the winner gains and the loser loses."""
    objective: Objective = Objective()
    """Further ways for the hunter to win."""
    weapon_kinds: OwnWeapons
    """Kinds of weapon to add or change."""
    hulls: OwnHulls
    """Classes of ship to add or change."""

    @property
    def starts_engaged(self) -> bool:
        return self.engaged or self.lines is not None

    def ship(self, side: int) -> Ship:
        """That side's ship as the shipyard builds it."""
        ship, unknown = self._build(side)
        if ship is None or unknown:
            raise Mistakes(unknown)
        return ship

    def weapons_for(self, side: int) -> dict[str, WeaponKind]:
        """Every kind of weapon that a side can mount."""
        return _with_own(_with_own(WEAPONS, self.weapon_kinds), self.sides[side].weapon_kinds)

    def _build(self, side: int) -> tuple[Ship | None, list[Mistake]]:
        """The ship without any weapon whose name is unknown, and the unknown names."""
        given, unknown = self.sides[side], []
        hulls = _with_own(_with_own(HULLS, self.hulls), given.hulls)
        kinds = self.weapons_for(side)
        try:
            hull_name = match_name(given.ship, hulls, "ship")
        except ValueError as error:
            hull_name = None
            fault = f"{error}{'' if str(error).endswith('?') else ', or a file NAME.toml'}"
            if given.ship.lower().endswith(".toml"):
                fault = "a ship file cannot build on another; name a class"
            unknown.append(Mistake(("ship",), fault))
        mounts, known = given.weapons, []
        if mounts is None:
            mounts = hulls[hull_name].weapons if hull_name else ()
        for k, mount in enumerate(mounts):
            try:
                kind = match_name(mount.kind, kinds, "weapon")
                known.append(Weapon(kind, kinds[kind], mount.arc, mount.concealed))
            except ValueError as error:
                key = ("weapons", k, "kind") if given.weapons else ("ship",)
                unknown.append(Mistake(key, str(error)))
        if hull_name is None:
            return None, unknown
        name = given.name or hull_name.replace("_", " ").title()
        if given.name in (None, self.sides[1 - side].name):
            name = f"{name} {side}"
        hull = hulls[hull_name]
        return Ship(name, hull_name, hull, given, self.setting, self.shipyard, (*known,)), unknown

    @model_validator(mode="before")
    @classmethod
    def _sides_build_on_the_scenario(cls, tables: Any) -> Any:
        if not (isinstance(tables, dict) and isinstance(sides := tables.get("sides"), list)):
            return tables
        return tables | {"sides": [_over_house_designs(side, tables) for side in sides]}

    @field_validator("sides")
    @classmethod
    def _two_sides(cls, sides: tuple[Side, ...]) -> tuple[Side, ...]:
        if len(sides) != 2:
            raise ValueError(f"a battle needs two [[sides]], not {len(sides)}")
        return sides

    @model_validator(mode="after")
    def _can_be_fought(self) -> Self:
        mistakes, ships = [*self._role_faults(), *midfight.start_faults(self)], []
        for side in range(2):
            ship, found = self._build(side)
            if ship is not None:
                ships.append(ship)
                found += [*faults(ship), *midfight.condition_faults(self, ship)]
            mistakes += [mistake.under("sides", side) for mistake in found]
        if len(ships) == 2:
            mistakes += midfight.line_faults(self, ships)
        if mistakes:
            raise Mistakes(mistakes)
        return self

    def _role_faults(self) -> Iterator[Mistake]:
        hunters = sum(side.role is Role.HUNTER for side in self.sides)
        if not hunters:
            yield Mistake(("sides",), 'one side at least needs role = "hunter"')
        if hunters == 2 and (self.objective.engaged or self.objective.range is not None):
            yield Mistake(
                ("objective",), "it is the hunter's, so the other side must be a quarry or a guard"
            )


def _over_house_designs(side: Any, tables: dict[str, Any]) -> Any:
    """A side's own hull or weapon needs only the keys that differ from the scenario's."""
    for key in ("hulls", "weapon_kinds"):
        own, house = side.get(key) if isinstance(side, dict) else None, tables.get(key)
        if isinstance(own, dict) and isinstance(house, dict):
            if max(len(own), len(house)) > limits.DESIGNS:  # refused later, and slow to match
                continue
            built = {name: merge(house.get(find_name(name, house)), own[name]) for name in own}
            side = side | {key: built}
    return side


def _with_own(known: Mapping[str, _Entry], own: Mapping[str, _Entry]) -> dict[str, _Entry]:
    return {**known, **{find_name(name, known) or name: entry for name, entry in own.items()}}
