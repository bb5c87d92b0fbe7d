"""The built-in stages."""

import dataclasses
import itertools
from collections.abc import Callable, Iterable, Iterator

from .stage import Stage, stage
from .tensor import DType, Tensor


class Source(Stage):
    """The start of a pipeline."""

    def __init__(self, tensors: Iterable[Tensor]) -> None:
        self.tensors = tensors

    def __iter__(self) -> Iterator[Tensor]:
        return iter(self.tensors)


@stage("take")
class Take(Stage):
    """Stops after `count` tensors."""

    def __init__(self, source: Stage, count: int = 1) -> None:
        self.source = source
        self.count = count

    def __iter__(self) -> Iterator[Tensor]:
        return itertools.islice(self.source, self.count)


@stage("map")
class Map(Stage):
    """Applies a function to each tensor."""

    def __init__(self, source: Stage, function: Callable[[Tensor], Tensor]) -> None:
        self.source = source
        self.function = function

    def __iter__(self) -> Iterator[Tensor]:
        return map(self.function, self.source)


@stage("cast")
class Cast(Map):
    """Changes the type of each tensor.

    The elements are converted when the tensor reaches a device.
    """

    def __init__(self, source: Stage, *, dtype: DType = DType.FLOAT16) -> None:
        super().__init__(source, lambda tensor: dataclasses.replace(tensor, dtype=dtype))
        self.dtype = dtype
