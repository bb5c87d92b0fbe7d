"""The format in which the tensor runtime saves a graph."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import Annotated

from tagged import _Union

SCHEMA_VERSION = (1, 2)


class DType(IntEnum):
    """The type of a tensor's elements."""

    FLOAT32 = 0
    FLOAT16 = 1
    INT32 = 2
    UINT8 = 3
    BOOL = 4


@dataclass(repr=False)
class Extent(_Union):
    """The length of one axis: a number, or a name that is bound at run time."""

    fixed: Annotated[int, 10]
    symbol: Annotated[str, 20]


@dataclass
class Tensor:
    name: Annotated[str, 10]
    shape: Annotated[list[Extent], 20]
    dtype: Annotated[DType, 30] = DType.FLOAT32
    data: Annotated[bytes | None, 40] = None
    """The elements of a constant, in row-major order."""


@dataclass(repr=False)
class Attribute(_Union):
    as_int: Annotated[int, 10]
    as_float: Annotated[float, 20]
    as_ints: Annotated[list[int], 30]
    as_graph: Annotated["Graph", 40]
    """The body of a loop or a branch."""


@dataclass
class Node:
    """One call of an operator. Inputs and outputs are the names of tensors."""

    op: Annotated[str, 10]
    inputs: Annotated[list[str], 20]
    outputs: Annotated[list[str], 30]
    attributes: Annotated[dict[str, Attribute], 40] = field(default_factory=dict)


@dataclass
class Graph:
    tensors: Annotated[list[Tensor], 10]
    nodes: Annotated[list[Node], 20]
    """In an order in which they can run."""
    outputs: Annotated[list[str], 30]


@dataclass
class SavedGraph:
    """A whole file."""

    graph: Annotated[Graph, 10]
    version: Annotated[tuple[int, int], 20]
    producer: Annotated[str, 30] = "unknown"
