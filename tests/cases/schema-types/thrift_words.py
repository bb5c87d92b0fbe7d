"""Names and types that a Thrift file has to survive."""

from dataclasses import dataclass
from enum import IntEnum, IntFlag, StrEnum
from typing import Annotated, Literal

from support import _Union


class Edge(IntEnum):
    BEGIN = -1
    END = 0
    END_ = 1
    true = 2


class Color(StrEnum):
    RED = "red"


class Access(IntFlag):
    READ = 1


@dataclass
class Empty:
    pass


@dataclass
class service(_Union):
    struct: Annotated["Words", 1]
    map: Annotated[dict[Edge, set[str]], 2]


@dataclass
class Words:
    list: Annotated[tuple[service, ...], 1]
    optional: Annotated[bytes | None, 2]
    end: Annotated[tuple[int, int], 3]
    self: Annotated[Color, 4]
    public: Annotated[Access, 5]
    namespace: Annotated[Literal["a", "b"], 6]
    uuid: Annotated[Empty, 7]
    register: Annotated[float, 32767]
