# Overrides that mypy or pyright would fault are marked, each for the checkers that do.
from typing import ClassVar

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
    def size(self, value): pass
    @property
    def name(self): ...

class Derived(Base):
    kind = 1
    limit: int
    name = "derived"
    def fewer(self): ...
    def renamed(self, b): ...
    def required(self, *, a): ...
    def __getitem__(self, index): ...
    @property
    def size(self) -> int: ...

class Frozen(dict):
    def __hash__(self): return 0

class Compared:
    class Options: pass
    Settings = Options
    options_class = Options
    def __eq__(self, other: dict) -> bool: return outside(other)
    def __ne__(self, other: object) -> bool: return outside(other)

class Graph:
    def edge(self, node, default=0): outside()
    def __iter__(self): yield len(self.nodes)

class MultiGraph(Graph):
    def edge(self, node, key=0, default=0): outside()
