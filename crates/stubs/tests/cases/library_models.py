import attrs
import msgspec
from pydantic import BaseModel, ConfigDict


class Parcel(BaseModel):
    model_config = ConfigDict(extra="forbid", alias_generator=str.upper)
    grams: int


class Letter(Parcel):
    model_config = {"extra": "allow"}


class Point(msgspec.Struct):
    _hidden: int = 0
    ORIGIN = make_origin()


def _parse(text: str) -> int: ...


@attrs.define
class Count:
    named: int = attrs.field(converter=_parse)
    other: int = attrs.field(converter=attrs.converters.pipe(str, int))
