import attrs
import msgspec
from _typeshed import Incomplete
from pydantic import BaseModel, ConfigDict
from typing import ClassVar

class Parcel(BaseModel):
    model_config = ConfigDict(extra="forbid")
    grams: int

class Letter(Parcel):
    model_config: ClassVar[Incomplete]

class Point(msgspec.Struct):
    _hidden: int = 0
    ORIGIN: ClassVar[Incomplete]

def _parse(text: str) -> int: ...

@attrs.define
class Count:
    named: int = attrs.field(converter=_parse)
    other: int = attrs.field(converter=lambda value: value)
