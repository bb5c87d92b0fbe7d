from _typeshed import Incomplete
from typing import TypeVar

T = TypeVar("T")
timeout: int

def numbers() -> list[int]: ...
def same(a: T) -> T: ...
async def later() -> int: ...
def wrapped() -> int: ...
def nonsense(a: Incomplete, b: Incomplete) -> Incomplete: ...

from_call: list[int]
from_generic: Incomplete
from_async: Incomplete
from_wrapped: Incomplete

class Meter:
    unit: int
    scale: int
    count: int
    next: Incomplete
    def __init__(self, unit: str, scale: int | None) -> None: ...
