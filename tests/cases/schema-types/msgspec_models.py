"""What msgspec stores beyond a dataclass's fields."""

from typing import Annotated

from msgspec import UNSET, Meta, Struct, UnsetType, field


def computed() -> str:
    return "computed".strip()


class Get(Struct, tag=True, rename="camel"):
    user_name: str
    limit: Annotated[int, Meta(ge=1, le=100)] | None | UnsetType = UNSET


class Put(Struct, tag="put", forbid_unknown_fields=True):
    value: bytes = field(name="v")
    then: "Get | Put | None" = None


class Add(Struct, array_like=True, tag=1):
    id: int
    weights: list[float] = []
    note: str = field(default_factory=computed)


class Abort(Struct, array_like=True, tag=2, forbid_unknown_fields=True):
    id: int
    cause: Annotated[str, Meta(max_length=3)] | None = None


class Nothing(Struct, array_like=True):
    pass


class Document(Struct):
    alone: Get | UnsetType = UNSET
    requests: list[Get | Put] | UnsetType = UNSET
    row: Add | UnsetType = UNSET
    rows: list[Add | Abort] | UnsetType = UNSET
    nothing: Nothing | UnsetType = UNSET
