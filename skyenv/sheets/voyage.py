"""A voyage file: a ship, the legs that it sails and the pirates that it may meet."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from skyenv.sheets import limits
from skyenv.sheets.fields import Hands, Name, Sheet, Skill, Within
from skyenv.sheets.rules import Rules

FORMAT = 1


def _as_table(ship: Any) -> Any:
    if not isinstance(ship, str | dict):
        raise ValueError("must be a class or a ship file, in quotes, or a table of a ship's keys")
    return {"ship": ship} if isinstance(ship, str) else ship


Chance = Annotated[float, Field(ge=0, le=1, strict=True)]
Days = Annotated[int, Within(1, limits.DAYS)]
AnyShip = Annotated[dict[str, Any], BeforeValidator(_as_table)]
"""Its keys are checked as a side's, in the scenario of a meeting."""


class Leg(Sheet):
    """A `[[legs]]` table: the passage from one shard to the next."""

    days: Days
    """Days on course that it takes."""
    to: Name | None = None
    """The shard at its end."""
    pirate_chance: Chance | None = None
    """The chance of pirates on each of its days; by default the `[pirates]` table's."""
    nearest_shard: Days | None = None
    """Days on course to another shard, for a lost ship. It makes for an end of the leg if that is
    nearer."""
    rest_hours: Annotated[int, Within(0, 24 * limits.DAYS)] = 24
    """Hours in full air at its end, before the next leg."""


class Pirates(Sheet):
    """The `[pirates]` table."""

    chance: Chance
    """The chance of meeting them on each day."""
    ship: AnyShip | None = None
    """Their ship; by default a galley, or side 0 of `scenario`."""
    captain: str = "boarder"
    """Who commands them: a built-in captain, or a captain file."""
    scenario: str | None = None
    """A scenario that gives each meeting its start, roles and rules. The voyage's ship takes the
    place of side 1."""


class VoyageSheet(Sheet):
    """A voyage file."""

    format: Annotated[int, Within(1, FORMAT)] = FORMAT
    """The version of this file format."""
    name: Name = "custom"
    """The voyage's name; by default its file's."""
    ship: AnyShip
    """A class, a ship file, or a table of a ship's keys."""
    captain: str = "runner"
    """Who commands it in battle: a built-in captain, or a captain file."""
    navigator: Skill = 12
    """The IQ for navigation checks."""
    sailor_strength: Skill = 10
    """A sailor's ST, against fatigue."""
    marine_strength: Skill = 12
    """A marine's."""
    native_sailors: Hands = 0
    """How many of the sailors were born to the thin air, and never tire."""
    native_marines: Hands = 0
    """How many of the marines were."""
    try_nearest_shard: bool = True
    """Whether a lost ship sets one new course, for the nearest shard."""
    lost_at_dice: Annotated[int, Within(4, 20)] = 7
    """The ship is lost when its next navigation check would take this many dice."""
    healing: Annotated[int, Within(0, limits.SKILL)] = 1
    """Fatigue healed by an hour in full air."""
    legs: Annotated[tuple[Leg, ...], Field(min_length=1, max_length=limits.LEGS)]
    """The legs, in order."""
    pirates: Pirates = Pirates(chance=0)
    """Who may be met on the way."""
    rules: Rules = Rules()
    """Changes to the rule set, for the voyage's checks and its battles."""
