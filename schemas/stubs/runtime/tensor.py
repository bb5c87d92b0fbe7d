"""Dense tensors."""

import enum
import math
from dataclasses import dataclass, field

Shape = tuple[int, ...]
MAX_RANK = 8


class DType(enum.Enum):
    """The type of a tensor's elements."""

    FLOAT32 = "f32"
    FLOAT16 = "f16"
    INT8 = "i8"


@dataclass(frozen=True)
class Tensor:
    """Elements in row-major order."""

    shape: Shape
    data: list[float] = field(default_factory=list)
    dtype: DType = field(default=DType.FLOAT32, kw_only=True)

    @property
    def rank(self) -> int:
        return len(self.shape)

    @classmethod
    def zeros(cls, *shape: int) -> "Tensor":
        _check_rank(shape)
        return cls(shape, [0.0] * math.prod(shape))


def _check_rank(shape: Shape) -> None:
    if len(shape) > MAX_RANK:
        raise ValueError(f"a tensor has at most {MAX_RANK} dimensions")
