from typing import ClassVar

class Base:
    verbs: ClassVar[set[str] | None]

class Child(Base):
    verbs: ClassVar[set[str] | None]
    def __init_subclass__(cls) -> None: ...
