# Expected: Child does not redeclare verbs, or keeps ClassVar.
from typing import ClassVar
class Base:
    verbs: ClassVar[set[str] | None] = None
class Child(Base):
    def __init_subclass__(cls) -> None:
        cls.verbs = {"GET"}
