# In annotated code a checker takes the first value as the declaration, and so does the stub.
import wrap
from typing import TypeVar

T = TypeVar("T")
timeout = 15

def numbers() -> "list[int]": ...
def same(a: T) -> T: ...
async def later() -> int: ...
@wrap.it
def wrapped() -> int: ...
def nonsense(a: Missing, b: "not a type") -> 3: ...

from_call = numbers()
from_generic = same(1)
from_async = later()
from_wrapped = wrapped()

class Meter:
    def __init__(self, unit: str, scale: int | None):
        unit = len(unit)
        self.unit = unit
        self.scale = 1 if scale is None else scale
        self.count = 0
        self.next = None
