from typing import NamedTuple, NewType as Distinct, TypeVar as Var, TypedDict as Shape

Size = Shape("Size", {"rows": int})

class Span(NamedTuple):
    start: int
    stop: int

Port = Distinct("Port", int)
T = Var("T")

def same(value: T) -> T: ...
