import abc
import attr
import attrs
import builtins
import enum
from _typeshed import Incomplete
from dataclasses import InitVar, KW_ONLY, dataclass, field
from datetime import date as _date
from typing_extensions import Self
from .util import _T
from typing import *

def _helper(x: _T) -> _T: ...
def make() -> Job: ...

@dataclass(frozen=True)
class Job:
    title: str
    _: KW_ONLY
    tags: builtins.list[str] = field(default_factory=builtins.list, kw_only=True)
    when: _date = field(default_factory=Incomplete, init=False)
    date: _date = ...
    LIMIT = 3
    TABLE: dict[str, int] = field(init=False)
    seed: InitVar[int] = 0
    slug: str = field(init=False)
    def __post_init__(self, seed) -> None: ...
    def list(self) -> builtins.list[int]: ...

@attr.s
class Old:
    a: int = attr.ib()
    b: Incomplete = attr.ib(factory=list)
    _c: Incomplete = attr.ib(default=3, kw_only=True)
    d: Incomplete = attr.ib(factory=Incomplete)

@attrs.define
class New:
    a: int
    b: list[int] = ...
    c: str = attrs.field(factory=Incomplete, converter=str)

class Color(enum.Flag):
    RED = ...
    BLUE = 1 << 1
    ALSO = RED

class Base(abc.ABC):
    kind: Incomplete
    @abc.abstractmethod
    def _run(self): ...
    def ready(self): ...
    def hook(self): ...
    @property
    def size(self) -> int: ...
    @size.setter
    def size(self, value: int) -> None: ...

class Half(Base, metaclass=abc.ABCMeta):
    def hook(self): ...
    def copy(self) -> Self: ...
    @classmethod
    def of(cls) -> Self: ...

class Box(Generic[_T]):
    item: _T
    name: str
    rest: tuple[int, ...]
    color: Color
    job: Job
    n: int | None
    def __init__(self, item: _T, other: Optional[str] = None, *rest: int) -> None: ...
    def set(self) -> None: ...

Movie = TypedDict("Movie", {"name": str, "a-b": List[Job]}, total=False)
Alias = Dict[str, Job]

class P(Protocol):
    x: int = 0
    def _p(self) -> None: ...
