"""Models whose stub must give the same verdicts as this source. The calls are below the line of dashes."""

from typing import ClassVar, Optional

import attr
import attrs
from attrs import Factory, define, field, frozen


def parse(text: str) -> int:
    return int(text)


def _hidden(text: bytes) -> int:
    return len(text)


@define
class Parcel:
    grams: int
    _secret: str = "a"
    tags: list[str] = Factory(list)
    made: list[int] = field(factory=list)
    size: int = field(default=1, validator=attrs.validators.ge(0))
    named: int = field(default=1, alias="other")
    later: int = field(init=False)
    last: Optional[int] = field(default=None, kw_only=True)
    limit: ClassVar[int] = 5


@define
class Converted:
    count: int = field(converter=parse)
    length: int = field(converter=_hidden, default=b"")  # type: ignore[assignment]
    loose: int = field(converter=lambda value: value, default=0)
    maybe: Optional[int] = field(converter=attrs.converters.optional(parse), default=None)


@frozen
class Point:
    x: int
    y: int = field()

    @y.default
    def _y(self) -> int:
        return self.x


@define(kw_only=True, order=True)
class Child(Parcel):
    rank: int


@attr.s
class Old:
    first = attr.ib(type=int)
    second = attr.ib(default=2)
    third: str = attr.ib(default="c")
    constant = 4


@attr.s(auto_attribs=True, frozen=True)
class Auto:
    size: int
    items: list[int] = attr.Factory(list)


# ----
Parcel(1)
Parcel(1, "b", ["t"], [1], 2, 3, last=4)
Parcel(1, secret="b", other=2).later + 1
Parcel()
Parcel("1")
Parcel(1, named=2)
Parcel(1, later=2)
Parcel(1, limit=2)
Parcel(1, "b", ["t"], [1], 2, 3, 4)
attrs.evolve(Parcel(1), grams=2)
attrs.evolve(Parcel(1), grams="2")
Converted("1").count + 1
Converted("1", b"ab", "anything", "2")
Converted(1)
Converted("1", 2)
Converted("1", maybe=2)
Point(1)
Point(1, 2).x = 3
Child(1, rank=2) < Child(1, rank=3)
Child(1, 2)
Old(1)
Old(1, 2, "c").constant + 1
Old("1")
Old(1, 2, 3)
Old()
Auto(1).size = 2
Auto(1, [2])
Auto()
