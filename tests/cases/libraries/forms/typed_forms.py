import dataclasses
from collections import namedtuple
from typing import Annotated, NamedTuple, NotRequired, Optional, Required

from dataclasses_json import LetterCase, config, dataclass_json
from mashumaro import DataClassDictMixin, field_options
from typing_extensions import ReadOnly, TypedDict


class Partial(TypedDict, total=False):
    maybe: int
    needed: Required[int]
    quoted: "Required[int]"
    wrapped: Annotated[ReadOnly[Required[int]], "note"]


class Total(Partial):
    own: Optional[int]
    spare: NotRequired[int]


Called = TypedDict("Called", {"content-type": str, "in": NotRequired[int]})


class Both(Called, Total, total=False):
    more: int


class Point(NamedTuple):
    x: int
    y: int = 0


Pair = NamedTuple("Pair", [("left", int), ("right", Point)])
Loose = namedtuple("Loose", "a, b", defaults=[1])


@dataclass_json(letter_case=LetterCase.CAMEL)
@dataclasses.dataclass
class Cased:
    user_name: str
    given: int = dataclasses.field(default=0, metadata=config(field_name="G"))


def hidden(default=dataclasses.MISSING):
    return dataclasses.field(default=default, repr=False)


@dataclasses.dataclass
class Secret:
    password: str = hidden()
    hint: str = hidden("none")


@dataclasses.dataclass
class Fast(DataClassDictMixin):
    user_name: str = dataclasses.field(metadata=field_options(alias="user"))
    other: int = 0

    class Config:
        aliases = {"other": "o"}
