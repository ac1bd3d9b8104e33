"""One side of a scenario, as its author wrote it."""

from typing import Annotated

from pydantic import Field

from skyenv.sheets import limits
from skyenv.sheets.classes import Mounts, Ornithopters, OwnHulls, OwnWeapons
from skyenv.sheets.condition import Condition
from skyenv.sheets.fields import Hands, Name, Named, Sheet, Skill, Within
from skyenv.terms import Action, Arc, Customization, Role, Talent


class Side(Sheet):
    """A `[[sides]]` table, or a ship file."""

    ship: Name
    """A printed class, one from a `hulls` table, or a ship file."""
    name: Name | None = None
    """What the ship is called when the battle is told."""
    role: Named[Role] = Role.HUNTER
    """What the side must do to win."""
    speed: Annotated[int, Within(0, 2 * limits.SPEED)] | None = None
    """Starting speed; by default full."""
    facing: Named[Arc] | None = None
    """The arc that bears at the start; by default the one with the most damage dice."""
    escorts: Annotated[int, Within(0, limits.ESCORTS)] = 0
    """Other ships on this side."""

    captain: Skill = 12
    """The captain's Captain skill."""
    seamanship: Skill = 12
    """The captain's Seamanship."""
    mate: Skill | None = None
    """The Seamanship of a mate, who then makes the ship's Seamanship checks."""
    gunnery: Skill = 12
    """The gunners' IQ."""
    talents: tuple[Named[Talent], ...] = (
        Talent.SIEGE_WEAPONRY,
        Talent.GUNS,
        Talent.GLIDING,
        Talent.PRACTICAL_ASTRONOMY,
    )
    """What the crew knows."""

    sailors: Annotated[int, Within(1, limits.HANDS)] | None = None
    """Sailors, the captain among them; by default the class's."""
    marines: Hands | None = None
    """Marines; by default the class's."""
    passengers: Hands = 0
    """They take room and do not fight."""
    ornithopters: Ornithopters | None = None
    """Ornithopters carried; by default the class's, and none at sea."""

    customizations: Annotated[
        tuple[Named[Customization], ...], Field(max_length=limits.CUSTOMIZATIONS)
    ] = ()
    """A name for each time that it is fitted."""
    weapons: Mounts | None = None
    """Every weapon aboard; by default the class's."""
    waive_space: bool = False
    """Whether to allow weapons that do not fit."""

    forbid: tuple[Named[Action], ...] = ()
    """Orders taken out of this side's masks."""
    condition: Condition = Condition()
    """Its losses, for a start in mid-fight."""
    weapon_kinds: OwnWeapons
    """Kinds of weapon to add or change, for this ship alone."""
    hulls: OwnHulls
    """Classes of ship to add or change, for this ship alone."""
