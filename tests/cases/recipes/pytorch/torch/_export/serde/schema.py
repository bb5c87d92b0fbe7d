from dataclasses import dataclass, field
from enum import IntEnum
from typing import Annotated

from torch._export.serde.union import _Union, _union_dataclass

SCHEMA_VERSION = (1, 1)
TREESPEC_VERSION = 1


class ScalarType(IntEnum):
    UNKNOWN = 0
    BYTE = 1
    FLOAT = 7


class Layout(IntEnum):
    Unknown = 0
    Strided = 7


class MemoryFormat(IntEnum):
    Unknown = 0
    ChannelsLast = 2


SCALAR_TYPE_TO_C10: dict[int, str] = {ScalarType.BYTE: "Byte", ScalarType.FLOAT: "Float"}
LAYOUT_TO_C10: dict[int, str] = {Layout.Strided: "Strided"}
MEMORY_FORMAT_TO_C10: dict[int, str] = {MemoryFormat.ChannelsLast: "ChannelsLast"}


@_union_dataclass
class Operand(_Union):
    as_float: Annotated[float, 10]
    as_layout: Annotated[Layout, 20]
    as_types: Annotated[list[ScalarType], 30]
    as_block: Annotated["Program", 40]


@dataclass
class Program:
    """Ends a comment */ and a line \\"""

    operands: Annotated[dict[str, Operand], 10]
    layout: Annotated[Layout, 20]
    fallback: Annotated[ScalarType | None, 30] = None
    default: Annotated[str, 40] = 'a "name"'
    notes: Annotated[list[str], 50] = field(default_factory=list)
