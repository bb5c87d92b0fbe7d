"""Models whose stub must give the same verdicts as this source. The calls are below the line of dashes."""

from typing import Annotated, ClassVar, Generic, TypeVar, Union

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType, field

T = TypeVar("T")


class Parcel(Struct, rename=str.upper, tag="parcel"):
    grams: Annotated[int, Meta(ge=0)]
    named: int = field(name="other")
    tags: list[str] = []
    made: list[int] = msgspec.field(default_factory=list)
    size: int = field(default=1, name="s")
    _hidden: int = 0
    note: Union[str, UnsetType] = UNSET
    limit: ClassVar[int] = 5
    constant = 4
    table = dict(a=1)

    def __post_init__(self) -> None:
        pass


class Child(Parcel, kw_only=True):
    rank: int
    table = dict(b=2)


class Point(msgspec.Struct, frozen=True, order=True):
    x: int


class Page(Struct, Generic[T]):
    items: list[T]


# ----
Parcel(1, 2).constant + Parcel.limit
Parcel(1, 2, ["t"], [1], 3, 4, "note")
Parcel(1, named=2, _hidden=3)
Parcel(1)
Parcel("1", 2)
Parcel(1, other=2)
Parcel(1, 2, limit=3)
Parcel(1, 2, constant=3)
Child(1, 2, rank=3)
Child(1, 2)
Point(1) < Point(2)
Point(1).x = 2
Page[int]([1])
Page[int](["1"])
