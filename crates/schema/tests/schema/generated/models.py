import time

from msgspec import Struct
from pydantic import BaseModel, Field


class Get(Struct, tag=True, array_like=True, forbid_unknown_fields=True):
    key: str
    limit: int = 10


class User(BaseModel, extra="allow", populate_by_name=True):
    """A comment that holds */ stays one."""

    name: str = Field(alias="user-name", max_length=9)
    seen: int | None = Field(default_factory=time.time_ns)
    secret: bool = Field(exclude=True)
