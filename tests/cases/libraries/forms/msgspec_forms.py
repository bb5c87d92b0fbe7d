from typing import Annotated, ClassVar, Generic, TypeVar, Union

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType, field

from .base import Wire

T = TypeVar("T")


class Get(Wire):
    user_name: str
    given: int = field(name="g", default=0)
    needed: int = field(name="n", default_factory=int)
    maybe: Union[int, None, UnsetType] = UNSET
    shared: ClassVar[int] = 1


class Put(Get, tag="put", rename="kebab", kw_only=True, forbid_unknown_fields=True):
    size_limit: Annotated[int, Meta(ge=0, lt=10)]


class Renamed(Get, rename=None):
    own_name: int = 0


class Redeclared(Get, rename="upper"):
    user_name: str
    given: int = 1


class Mapped(Struct, rename={"a": "A"}, tag=str.lower):
    a: int
    b: list[int] = []


class Row(msgspec.Struct, array_like=True, kw_only=True):
    last: int = 0


class Longer(Row):
    first: int


class Box(Struct, Generic[T]):
    item: T


class Outer(Struct):
    class Inner(Struct, tag=True):
        _leading: int = field(name="lead")

    inner: Box[Inner]


Message = Union[Get, Put]
