"""What pydantic stores beyond a dataclass's fields."""

from datetime import date, datetime, time, timedelta
from decimal import Decimal
from enum import IntEnum
from pathlib import Path
from typing import Annotated, Any, Generic, Literal, NamedTuple, TypeVar
from uuid import UUID

from pydantic import AliasChoices, AwareDatetime, BaseModel, ConfigDict, Field, HttpUrl, PositiveInt, RootModel
from pydantic.alias_generators import to_camel
from typing_extensions import NotRequired, TypedDict

T = TypeVar("T")


def computed() -> str:
    return "computed".strip()


class Level(IntEnum):
    LOW = 1
    HIGH = 2


class Keys(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, populate_by_name=True, extra="forbid")

    user_name: str
    old: int = Field(3, validation_alias=AliasChoices("new", "older"), serialization_alias="new")
    odd: bool = Field(False, alias='a "b" */')


class Kept(BaseModel):
    """Ends in */ and keeps all."""

    model_config = ConfigDict(extra="allow")

    extra: int = 1
    token: str = Field(default_factory=computed)
    child: "Kept | None" = None


class Limits(BaseModel):
    count: Annotated[int, Field(gt=0, le=10, multiple_of=2)] = 2
    ratio: float | None = Field(None, ge=0, lt=1.5)
    name: str = Field("é", min_length=1, max_length=2)
    sizes: list[PositiveInt] = Field([1], max_length=2)
    pair: tuple[str, PositiveInt] = ("a", 1)
    table: dict[Annotated[str, Field(min_length=2)], PositiveInt] = {}
    either: PositiveInt | Annotated[str, Field(max_length=1)] = 1


class Scalars(BaseModel):
    at: datetime
    zoned: AwareDatetime
    day: date
    clock: time
    span: timedelta
    id: UUID
    price: Decimal
    path: Path
    link: HttpUrl
    data: bytes = b"text"


class Cat(BaseModel):
    kind: Literal["cat"] = "cat"
    lives: int = 9


class Dog(BaseModel):
    class Meta(BaseModel):
        level: Level = Level.HIGH

    kind: Literal["dog"] = "dog"
    meta: Meta = Meta()


class Page(BaseModel, Generic[T]):
    items: list[T]


class Names(RootModel[Annotated[list[str], Field(min_length=1)]]):
    pass


class Point(NamedTuple):
    x: float
    y: float = 0.5


Headers = TypedDict("Headers", {"content-type": str, "$ref": NotRequired[str | None], "2": NotRequired[int]})


class Document(TypedDict, total=False):
    keys: Keys
    kept: Kept
    limits: Limits
    scalars: Scalars
    pet: Annotated[Cat | Dog, Field(discriminator="kind")]
    numbers: Page[int]
    cats: Page[Cat]
    names: Names
    point: Point
    headers: Headers
    by_level: dict[Level, Any]
