"""Doc "q" \\ ."""
from __future__ import annotations
import abc, enum, attr, attrs
from dataclasses import dataclass, field, InitVar, KW_ONLY
from datetime import date
from typing import *
from .util import _T, _Hidden
def _helper(x: _T) -> _T: ...
def make(): return Job("a")
@dataclass(frozen=True)
class Job:
    title: str
    _: KW_ONLY
    tags: list[str] = field(default_factory=list, kw_only=True)
    when: date = field(default=date.today(), init=False)
    date: date = date(1, 1, 1)
    LIMIT = 3
    TABLE = {"a": 1}
    seed: InitVar[int] = 0
    def __post_init__(self, seed):
        self.slug = self.title.lower()
    def list(self) -> list[int]: return []
@attr.s
class Old:
    a = attr.ib(type=int)
    b = attr.ib(factory=list)
    _c = attr.ib(default=3, kw_only=True)
    d = attr.ib()
    @d.default
    def _d(self): return 1
@attrs.define
class New:
    a: int
    b: list[int] = attrs.Factory(list)
    c: str = attrs.field(default="x", converter=str)
class Color(enum.Flag):
    RED = enum.auto()
    BLUE = 1 << 1
    ALSO = RED
class Base(abc.ABC):
    kind = "base"
    @abc.abstractmethod
    def _run(self): ...
    def ready(self): return False
    def hook(self): pass
    def _get(self) -> int: return 1
    size = property(_get, _get)
class Half(Base):
    def hook(self): return 1
    def copy(self): return self
    @classmethod
    def of(cls): return cls()
class Box(Generic[_T]):
    def __init__(self, item: _T, other: Optional[str] = None, *rest: int):
        self.item = item
        self.name = other or "x"
        self.rest = rest
        self.color = Color.RED
        self.job = make()
        self.n = None
    def set(self): self.n = 3
Movie = TypedDict("Movie", {"name": "str", "a-b": List["Job"]}, total=False)
Alias = Dict[str, "Job"]
class P(Protocol):
    x: int = 0
    def _p(self) -> None: ...
