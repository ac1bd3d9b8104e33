"""What requests and answers hold. Their docstrings are the OpenAPI docs."""

from typing import TYPE_CHECKING, Annotated, Any

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    PlainValidator,
    create_model,
)

from skyenv import FEATURES, Action
from skyenv.engine.features import FLAG, LARGEST, SIGNED
from skyenv.inputs import SEED_LIMIT
from skyenv.render.scene import Scene
from skyenv.sheets.fields import Within, match_name


class Message(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


def _order(typed: object) -> Action:
    return Action[match_name(typed, _ORDERS, "order")]


def _scenario(given: object) -> object:
    if not isinstance(given, str | dict):
        raise ValueError("must be the name of a scenario on offer, or a scenario as an object")
    return given


_ORDERS = list(Action.__members__)
OrderName = Annotated[str, Field(json_schema_extra={"enum": list(_ORDERS)})]
Order = Annotated[Action, PlainValidator(_order, json_schema_input_type=OrderName)]
Side = Annotated[int, Within(0, 1)]

if TYPE_CHECKING:
    Situation = Message
else:
    Situation = create_model(
        "Situation",
        __base__=Message,
        __doc__="Every feature's quantity, not yet scaled. A flag is 0, 1, true or false.",
        **{
            name: Annotated[
                int,
                Field(ge=-LARGEST if signed else 0, le=1 if scale == FLAG else LARGEST),
                Field(description=meaning),
            ]
            for (name, scale, meaning), signed in zip(FEATURES, SIGNED, strict=True)
        },
    )


class Query(Message):
    situation: Situation
    legal: Annotated[list[Order], Field(min_length=1, max_length=len(Action))]
    """The orders that the captain may give, all of the stage that the situation asks about."""
    luck: Annotated[float, Field(ge=0, lt=1, strict=True)] | None = None
    """The random number to draw with, so that the answer repeats; by default a fresh one."""


class Decision(Message):
    order: OrderName
    probabilities: dict[str, float]
    """Of each legal order."""


class CaptainOffered(Message):
    name: str
    decides: bool
    """Whether it answers `decide`. The others need a battle that is played here."""


class ScenarioOffered(Message):
    name: str
    summary: str | None
    sides: list[str] | None
    """Each ship's name and role; null if they are drawn for each battle."""


class NewBattle(Message):
    scenario: Annotated[
        str | dict[str, Any], PlainValidator(_scenario, json_schema_input_type=str | dict[str, Any])
    ] = "raid"
    """The name of one on offer, or the keys of a scenario file."""
    side: Side = 0
    """The side that you command."""
    opponent: str = "lieutenant"
    """The name of a captain on offer."""
    seed: Annotated[int, Within(0, SEED_LIMIT - 1)] | None = None
    """To repeat a battle, as a number or a string of digits; by default a secret one."""


class GivenOrder(Message):
    turn: Annotated[int, Within(0, 2**31)]
    """The `turn` of the view that this answers, so that a repeat is not applied twice."""
    order: Order


REQUEST_KEYS = [
    key for each in (Situation, Query, NewBattle, GivenOrder) for key in each.model_fields
]


class OpenOrder(Message):
    order: OrderName
    meaning: str


class Question(Message):
    stage: str
    """stance, range, maneuvers, boarding or targets."""
    text: str
    weapon: str | None
    """The one that needs a target."""
    orders: list[OpenOrder]
    situation: dict[str, int]
    """What a captain would be told, as `decide` takes it."""


class Happening(Message):
    """A roll or a result."""

    number: int
    """Its place among the events that you have seen, from 0."""
    round: int
    side: int
    what: str
    subject: str | int
    """The order, arc, ending or weapon concerned; the ST left after a hit on the hull; or 0."""
    dice: tuple[int, ...]
    """Each die as it fell; empty for a result."""
    needs: int | None
    """What a check had to roll at or under."""
    total: int
    """The roll, or the result's amount."""
    outcome: str | None
    text: str


class Result(Message):
    winner: int | None
    """Null for a draw."""
    ending: str
    rewards: tuple[float, float]
    text: str
    seed: str


class View(Message):
    """A battle as your side knows it."""

    id: str
    """Whoever has it commands your side."""
    scenario: str
    side: int
    opponent: str
    turn: int
    """How many orders you have given."""
    scene: Scene
    events: list[Happening]
    question: Question | None
    """Null once the battle is over."""
    result: Result | None
    """Null until then."""


class Odds(Message):
    turn: int
    odds: dict[str, dict[str, float]]
    """For each legal order, what may come of it, in words, with its exact chance."""


class Hint(Decision):
    """The admiral's likeliest order."""

    turn: int
