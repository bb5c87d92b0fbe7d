"""Models whose stub must give the same verdicts as this source. The calls are below the line of dashes."""

from functools import cached_property
from typing import Annotated, ClassVar, Generic, Literal, Optional, TypeVar

import pydantic
from pydantic import BaseModel, ConfigDict, Field, PrivateAttr, RootModel, computed_field, field_validator
from pydantic.dataclasses import dataclass

T = TypeVar("T")
SHARED = ConfigDict(frozen=True)
DEFAULT_SIZE = 3


class Parcel(BaseModel):
    model_config = ConfigDict(extra="forbid", alias_generator=str.upper)
    grams: int
    limit: ClassVar[int] = 5
    _cache: dict[str, int] = PrivateAttr(default_factory=dict)
    _seen: int = 0

    @field_validator("grams")
    @classmethod
    def positive(cls, value: int) -> int:
        return value

    @computed_field  # type: ignore[prop-decorator]
    @property
    def kilos(self) -> float:
        return self.grams / 1000

    @cached_property
    def label(self) -> str:
        return "parcel"


class Letter(Parcel):
    model_config = {"extra": "allow"}
    stamp: Literal["a", "b"] = "a"


class Shared(BaseModel):
    model_config = SHARED
    size: int = DEFAULT_SIZE


class Annotation(BaseModel):
    model_config: ClassVar[ConfigDict] = ConfigDict(strict=True)
    size: int


class Frozen(BaseModel, frozen=True):
    size: int


class Fields(BaseModel):
    required: int = Field(ge=0)
    dots: int = Field(...)
    by_position: int = Field(3)
    by_keyword: int = Field(default=3)
    made: list[int] = Field(default_factory=list)
    aliased: int = Field(alias="other")
    both: int = pydantic.Field(default=DEFAULT_SIZE, alias="second")
    inside: Annotated[int, Field(gt=0)] = 1
    maybe: Optional[int] = None


class Page(BaseModel, Generic[T]):
    items: list[T]


class Names(RootModel[list[str]]):
    pass


class Old(BaseModel):
    size: int

    class Config:
        frozen = True


@dataclass(config=ConfigDict(strict=True), frozen=True)
class Point:
    x: int
    y: int = Field(default=0)
    z: int = Field(gt=0, default_factory=int)


# ----
Parcel(grams=1).kilos + Parcel.limit
Parcel(grams=1).label.upper()
Parcel()
Parcel(grams="1")
Parcel(1)
Parcel(grams=1, limit=2)
Parcel(grams=1, model_config={})
Parcel.model_config.get("extra")
Parcel.positive(1)
Parcel.positive("1")
Letter(grams=1, stamp="b")
Letter(grams=1, stamp="c")
Letter(stamp="a")
Shared()
Shared().size = 2
Annotation(size=1)
Annotation()
Frozen(size=1).size = 2
Fields(required=1, dots=1, by_position=1, other=1)
Fields(required=1, dots=1, by_position=1, other=1, second=2, made=[1], inside=2, maybe=None, by_keyword=1)
Fields(required=1, by_position=1, other=1)
Fields(dots=1, by_position=1, other=1)
Fields(required=1, dots=1, by_position=1, aliased=1)
Fields(required=1, dots=1, by_position=1, other=1, both=1)
Page[int](items=[1])
Page[int](items=["1"])
Names(["a"]).root[0].upper()
Names([1])
Old(size=1).size = 2
Point(1)
Point(1, 2, 3)
Point()
Point(1).x = 2
