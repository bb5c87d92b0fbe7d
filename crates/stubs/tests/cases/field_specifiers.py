# Right: through the stub, as through the source, mypy accepts Job("a", queue="q") and Row(1, label="x"), and rejects
# Job("a", "q"), Job("a", queue="q", tries=1) and Row(1, cache={}, label="x").
from dataclasses import dataclass, field
from typing import Any, dataclass_transform

@dataclass
class Job:
    name: str
    queue: str = field(kw_only=True, metadata={"help": "where"})
    tries: int = field(init=False, default=0)

def column(*, init: bool = True, default: Any = None, alias: str | None = None) -> Any:
    return default

@dataclass_transform(field_specifiers=(column,))
class Table:
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        pass

class Row(Table):
    key: int
    cache: dict[str, int] = column(init=False)
    _label: str = column(alias="label")
