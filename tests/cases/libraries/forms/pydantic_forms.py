from __future__ import annotations

import datetime as dt
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Final, Generic, Literal, Optional, TypeVar

import annotated_types
import pydantic
from pydantic import AliasChoices, AliasGenerator, AliasPath, BaseModel, ConfigDict, Field, PrivateAttr, RootModel
from pydantic.alias_generators import to_camel, to_pascal, to_snake
from pydantic.dataclasses import dataclass

from .base import CAMEL, AliasedKey, Column, Identifier, Model, Note, keyed, shouted

T = TypeVar("T")
KEY = "the" + "Key"


class Defaults(BaseModel):
    required: Optional[int]
    dots: int = ...
    field_dots: int = Field(..., ge=0)
    field_only: int = Field(description="Has no default.")
    none: Optional[int] = Field(None)
    keyword: int = Field(default=3)
    factory: list[int] = Field(default_factory=list)
    computed: dt.datetime = Field(default_factory=dt.datetime.now)
    annotated: Annotated[int, Field(default=4)]
    annotated_factory: Annotated[list[int], Field(default_factory=list)]
    note: Note
    shared: ClassVar[int] = 1
    constant: Final[int] = 2
    _private: int = PrivateAttr(0)


class Aliases(Model):
    plain_name: int
    v2_api: int
    given: int = Column(alias=KEY)
    outranked: int = Field(alias="lost", alias_priority=1)
    own_id: Identifier
    from_: int = Field(0, alias="from")
    inside: Optional[Annotated[int, Field(alias="ignored")]] = None


class OneSided(Model):
    only_written: int = Field(serialization_alias="out")
    only_read: int = Field(validation_alias=AliasChoices("in", AliasPath("deep", 0)))


class Wrapped(BaseModel):
    from_partial: int = AliasedKey(default=1)
    from_function: int = keyed("k", low=2, le=5)
    with_default: int = keyed("d", 3)


class Computed(BaseModel):
    loud: int = shouted("k")


class Heir(Aliases, extra="forbid"):
    model_config = {**CAMEL, "alias_generator": to_pascal}
    given: int = 1
    own_field: int


class Reset(Model):
    model_config = ConfigDict(alias_generator=None)
    plain_name: int


class Split(BaseModel):
    model_config = ConfigDict(alias_generator=AliasGenerator(validation_alias=to_snake, serialization_alias=to_camel))
    HTTPStatus_code: int


class Lambda(BaseModel, alias_generator=lambda name: to_camel(name)):
    passed_on: int


class OldStyle(BaseModel):
    user_name: str = "x"

    class Config:
        alias_generator = to_camel
        extra = "allow"


class Stamped:
    created_at: int = 0


class Mixed(Stamped, Model):
    own_name: str


class Page(Model, Generic[T]):
    page_items: list[T]


class Numbers(Page[int]):
    pass


class Limits(BaseModel):
    small: pydantic.conint(ge=1, le=9)
    positive: pydantic.PositiveInt
    short: Annotated[str, pydantic.StringConstraints(max_length=3), annotated_types.MinLen(1)]
    items: pydantic.conlist(int, min_length=1)
    link: pydantic.AnyUrl
    exact: pydantic.StrictStr
    hidden: int = Field(0, exclude=True)


class Cat(BaseModel):
    kind: Literal["cat"]


class Dog(BaseModel):
    kind: Literal["dog"]


class Pets(RootModel[list[Annotated[Cat | Dog, Field(discriminator="kind")]]]):
    pass


@dataclass(config=ConfigDict(alias_generator=to_camel))
class Checked:
    first_name: str
    age: int = Field(ge=0)
    nick: str = Field("", alias="n")


class Typed(BaseModel):
    always: Any
    if TYPE_CHECKING:

        def __init__(self, **data: Any) -> None: ...
