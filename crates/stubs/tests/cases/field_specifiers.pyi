from dataclasses import dataclass, field
from typing import Any, dataclass_transform

@dataclass
class Job:
    name: str
    queue: str = field(kw_only=True)
    tries: int = field(default=0, init=False)

def column(*, init: bool = True, default: Any = None, alias: str | None = None) -> Any: ...

@dataclass_transform(field_specifiers=(column,))
class Table:
    def __init__(self, *args: Any, **kwargs: Any) -> None: ...

class Row(Table):
    key: int
    cache: dict[str, int] = column(init=False)
    _label: str = column(alias="label")
