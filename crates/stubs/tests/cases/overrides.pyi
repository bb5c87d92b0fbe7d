from _typeshed import Incomplete
from collections.abc import Iterator
from typing import ClassVar
from typing_extensions import TypeAlias

class Base:
    kind: ClassVar[int]
    limit: int | None
    def fewer(self, a): ...
    def renamed(self, a): ...
    def required(self, *, a=None): ...
    def __getitem__(self, key): ...
    @property
    def size(self) -> int: ...
    @size.setter
    def size(self, value) -> None: ...
    @property
    def name(self): ...

class Derived(Base):
    kind: ClassVar[int]
    limit: int  # pyright: ignore[reportIncompatibleVariableOverride]
    name: Incomplete  # pyright: ignore[reportIncompatibleMethodOverride]
    def fewer(self): ...  # type: ignore[override]
    def renamed(self, b): ...  # pyright: ignore[reportIncompatibleMethodOverride]
    def required(self, *, a): ...  # type: ignore[override]
    def __getitem__(self, index): ...
    @property
    def size(self) -> int: ...  # pyright: ignore[reportIncompatibleMethodOverride]

class Frozen(dict):
    def __hash__(self) -> int: ...  # type: ignore[override]

class Compared:
    class Options: ...
    Settings: TypeAlias = Options
    options_class = Options
    def __eq__(self, other: dict) -> bool: ...  # type: ignore[override]
    def __ne__(self, other: object) -> bool: ...

class Graph:
    def edge(self, node, default: Incomplete = 0) -> None: ...
    def __iter__(self) -> Iterator[int]: ...

class MultiGraph(Graph):
    def edge(self, node, key: Incomplete = 0, default: Incomplete = 0) -> None: ...  # type: ignore[override]
