"""A project's own names for what the libraries offer."""

import functools
from typing import Annotated, Optional

import attr
import attrs
import pydantic as pd
from msgspec import Struct as Record
from pydantic import Field as Column
from pydantic import alias_generators

CAMEL = pd.ConfigDict(alias_generator=alias_generators.to_camel, populate_by_name=True)
Identifier = Annotated[int, Column(alias="_id", gt=0)]
Note = Annotated[Optional[str], Column(default=None, max_length=9)]
value_class = attrs.frozen(kw_only=True)
slotted = functools.partial(attrs.define, slots=True)
AliasedKey = functools.partial(Column, alias="fixed")
frozen_ib = functools.partial(attr.ib, on_setattr=attr.setters.frozen)


def keyed(key, default=..., *, low=0, **options):
    """A wrapper that only passes its arguments on."""
    return Column(default, alias=key, ge=low, **options)


def shouted(key):
    return Column(alias=key.upper())


class Model(pd.BaseModel):
    model_config = CAMEL


class Wire(Record, rename="camel", tag_field="op"):
    pass
