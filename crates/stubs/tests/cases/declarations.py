# Declarations keep their meaning.
import six
from a import Path
from jit import _overload
from typing import TypeVar as _TypeVar, overload

T = _TypeVar("T")
made = make()

@overload
def standard(a: int) -> int: ...
@overload
def standard(a: str) -> str: ...
def standard(a): ...

@_overload
def own(a): ...
@_overload
def own(): ...

def ignored(
    a: int,  # type: ignore[a]
) -> int: ...  # type: ignore[b]

def inner(a: made.Inner): ...

class Path(Path): ...
class Meta(type): ...
class Both(six.with_metaclass(Meta, dict)): ...

class Slotted:
    __slots__ = ("x", "_y")

class Box[V: int, *Ts]:
    def __init__(self, x: V): self.x = x
