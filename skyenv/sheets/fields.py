"""The kinds of value that sheets hold, read as people type them."""

import functools
import re
import unicodedata
from collections.abc import Iterable
from enum import IntEnum
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field
from pydantic_core import core_schema

from skyenv.errors import SkyenvError, suggest
from skyenv.sheets import limits

_SPELLINGS = {"armour": "armor", "projector": "launcher", "manofwar": "manowar"}


class Sheet(BaseModel):
    """A table of a file: unknown keys are mistakes, and nothing changes once checked."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True
    )


@functools.lru_cache(maxsize=1024)
def _letters(name: str) -> str:
    letters = re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).casefold())
    for variant, spelling in _SPELLINGS.items():
        letters = letters.replace(variant, spelling)
    return letters


def find_name(typed: str, names: Iterable[str]) -> str | None:
    """The one of `names` that was meant, whatever its case, spacing and punctuation."""
    names = list(names)
    if typed in names:
        return typed
    return next((name for name in names if _letters(name) == _letters(typed)), None)


def match_name(typed: object, names: Iterable[str], kind: str) -> str:
    """Like `find_name`, but a miss is an error that suggests a mend."""
    names = list(names)
    if isinstance(typed, str) and (name := find_name(typed, names)) is not None:
        return name
    raise SkyenvError(f"unknown {kind} {typed!r:.80}; {suggest(str(typed), names)}")


class _ByName:
    """Reads and writes an enumeration by its members' names."""

    def __get_pydantic_core_schema__(self, kind: type[IntEnum], _: Any) -> core_schema.CoreSchema:
        members = {member.name.lower(): member for member in kind}
        noun = re.sub(r"(?<=.)(?=[A-Z])", " ", kind.__name__).lower()

        def read(typed: object) -> IntEnum:
            return typed if isinstance(typed, kind) else members[match_name(typed, members, noun)]

        return core_schema.no_info_plain_validator_function(
            read,
            json_schema_input_schema=core_schema.literal_schema(list(members)),
            serialization=core_schema.plain_serializer_function_ser_schema(
                lambda member: member.name.lower()
            ),
        )


class Within:
    """Bounds a whole number, ends included. `true` is not taken for 1."""

    def __init__(self, least: int, most: int) -> None:
        self.least, self.most = least, most

    def __get_pydantic_core_schema__(self, *_: Any) -> core_schema.CoreSchema:
        def read(typed: object, convert: core_schema.ValidatorFunctionWrapHandler) -> Any:
            if not isinstance(typed, bool):
                try:
                    return convert(typed)
                except ValueError:
                    pass
            raise ValueError(
                f"must be a whole number from {self.least} to {self.most}, not {typed!r:.80}"
            )

        number = core_schema.int_schema(ge=self.least, le=self.most)
        return core_schema.no_info_wrap_validator_function(read, number)


def _one_line(name: str) -> str:
    # Not str.isprintable, which refuses no-break spaces and the joiners inside emoji.
    if any(unicodedata.category(letter) in ("Cc", "Cs", "Zl", "Zp") for letter in name):
        raise ValueError("must be one line with no control characters")
    return name


_Enum = TypeVar("_Enum", bound=IntEnum)

Named = Annotated[_Enum, _ByName()]
Line = Annotated[str, AfterValidator(_one_line)]
Name = Annotated[str, Field(min_length=1, max_length=limits.NAME_LENGTH), AfterValidator(_one_line)]
Skill = Annotated[int, Within(1, limits.SKILL)]
Hands = Annotated[int, Within(0, limits.HANDS)]
Strength = Annotated[int, Within(1, limits.STRENGTH)]
Armor = Annotated[int, Within(0, limits.ARMOR)]
