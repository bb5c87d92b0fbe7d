"""Every form of type, default and name that generated code has to survive."""

from __future__ import annotations

import enum
import math
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, ClassVar, Literal, NewType, Optional, TypeVar, Union

from support import _Union

SCHEMA_VERSION = (2, 3)

T = TypeVar("T")
Pair = tuple[T, T]
Handle = NewType("Handle", int)
Json = Union[None, bool, int, float, str, list["Json"], dict[str, "Json"]]
Mode = Literal["fast", "very slow", "3d", ""]


class Level(enum.IntEnum):
    """Ends in a backslash \\
    and holds */, ??/
    and code:

        assert False
    """

    NULL = -1
    default = 0
    Self = 1
    A_B = 2
    a_b = 3
    _hidden = 4
    SAME = 2
    HUGE = 2**62
    LOWEST = -(2**63)
    EINVAL = 22
    SCHED_FIFO = 23
    INT64_MAX = 24


class Color(enum.StrEnum):
    RED = enum.auto()
    ODD = 'say "hi"\\ \u00e9\U0001f600'
    NUMBER = "12"


class Mixed(enum.Enum):
    ONE = 1
    HALF = 0.5
    WORD = "word"


class Access(enum.IntFlag):
    READ = enum.auto()
    WRITE = enum.auto()


class Nothing(enum.IntEnum):
    pass


@dataclass
class String:
    text: str


@dataclass
class Option:
    on: bool = True


@dataclass
class Vec:
    x: float
    y: float = 0


@dataclass
class Box:
    x: float
    depth: int = 1
    label: str = ""


@dataclass
class Result:
    pass


@dataclass
class Tag:
    Tag: Optional[str] = None


@dataclass
class Default:
    Option: Option = field(default_factory=Option)


@dataclass
class Expr(_Union):
    int: int
    value_: Tag
    tag: Level
    new: Expr
    pair: tuple[Expr, Expr]
    table: dict[str, Expr]
    none: tuple[()]
    maybe: Optional[Link]


@dataclass
class Never(_Union):
    pass


@dataclass
class Link:
    next: Optional[Link]
    head: Optional[Expr] = None
    tail: Union[Link, str] = "end"


@dataclass
class Keywords:
    type: int
    self: int
    fn: int
    namespace: int
    crate: int
    errno: int
    json: int
    value: int
    camelCase: int
    camel_case: int
    _1: int
    std: int = 1
    match: str = "match"


Shape = Union[Result, Vec, Box, String, list[int], str]


@dataclass
class Document:
    COUNT: ClassVar[int] = 3
    keywords: Keywords
    floats: list[float]
    shapes: list[Shape]
    exprs: list[Expr]
    link: Link
    blobs: list[bytes]
    tree: Json
    by_int: dict[int, str]
    by_level: dict[Level, bool]
    by_color: dict[Color, Mixed]
    by_flag: dict[bool, None]
    loose: list[Union[Vec, dict[str, int]]]
    _: KW_ONLY
    pair: Pair[Handle] = (1, -2)
    one: tuple[str] = ("a",)
    many: tuple[int, ...] = ()
    names: frozenset[str] = frozenset({"b", "a"})
    weights: set[float] = field(default_factory=lambda: {1.5})
    mode: Mode = "very slow"
    code: Literal[-1, 0, True, "x"] = -1
    level: Level = Level.SAME
    lowest: int = -(2**63)
    color: Color = Color.ODD
    mixed: Mixed = Mixed.HALF
    access: Access = Access.READ | Access.WRITE
    limit: float = -math.inf
    small: float = 1e-05
    bound: Union[float, str] = "inf"
    text: str = 'quote " backslash \\ nul \0 ??/ {{ x }} \u202e\n'
    old_style: str = None
    magic: bytes = b"\x00\xff'\""
    anything: Any = field(default_factory=lambda: {"a": [1, None]})
    bare: list = field(default_factory=lambda: [[1]])
    table: dict[str, list[Optional[int]]] = field(default_factory=lambda: {"k": [1, None], "l": []})
    words: list[str] = field(default_factory=lambda: ["a", "b"])
    box: Box = field(default_factory=lambda: Box(2, label="b"))
    fallback: Default = field(default_factory=Default)
    start: Expr = field(default_factory=lambda: Expr.create(new=Expr.create(int=1)))
    leaf: Json = 5
    never: Optional[Never] = None
    nothing: list[Nothing] = field(default_factory=list)
