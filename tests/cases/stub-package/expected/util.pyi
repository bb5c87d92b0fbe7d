import sys
import typing as t
from _typeshed import Incomplete
from collections.abc import AsyncGenerator

WIN: bool
_T = t.TypeVar("_T", bound=_Hidden)

class _Hidden: ...

if sys.platform == "win32":
    import msvcrt
    def getch() -> msvcrt.X: ...
elif sys.version_info >= (3, 10):
    def getch() -> bytes: ...
else:
    getch: Incomplete

count: int

def bump(n: float = 1, *, name: Incomplete = "x"): ...
def stream(n) -> AsyncGenerator[int, None]: ...
def typed(a: int, b: str) -> bool: ...
def opt(x: int | None = None) -> int | None: ...
