"""The base of input pipelines. Each registered stage becomes a method of it."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from .tensor import Tensor

_S = TypeVar("_S", bound="type[Stage]")


class Stage:
    """A stream of tensors."""

    def __iter__(self) -> Iterator[Tensor]:
        raise NotImplementedError


def stage(name: str) -> Callable[[_S], _S]:
    """Makes `source.name(...)` mean `Class(source, ...)`."""

    def register(cls: _S) -> _S:
        def method(*args: Any, **kwargs: Any) -> Stage:
            return cls(*args, **kwargs)

        setattr(Stage, name, method)
        return cls

    return register
