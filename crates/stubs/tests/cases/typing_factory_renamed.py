# Right: a factory imported under another name works as under its own. Through the stub, as through the source, Size
# has the key "rows", Span has `.start`, Port is a NewType, and same(1) is an int.
from typing import NamedTuple as Record, NewType as Distinct, TypedDict as Shape, TypeVar as Var

Size = Shape("Size", {"rows": int})
Span = Record("Span", [("start", int), ("stop", int)])
Port = Distinct("Port", int)
T = Var("T")

def same(value: T) -> T:
    return value
