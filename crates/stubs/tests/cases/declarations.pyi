from _typeshed import Incomplete
from a import Path as _Path
from typing import TypeVar as _TypeVar, overload

T = _TypeVar("T")
made: Incomplete

@overload
def standard(a: int) -> int: ...
@overload
def standard(a: str) -> str: ...
@overload
def own(a): ...
@overload
def own(): ...
def ignored(a: int) -> int: ...  # type: ignore[a, b]
def inner(a: Incomplete): ...

class Path(_Path): ...

class Meta(type): ...

class Both(dict, metaclass=Meta): ...

class Slotted:
    __slots__ = ("x", "_y")
    x: Incomplete

class Box[V: int, *Ts]:
    x: V
    def __init__(self, x: V) -> None: ...
