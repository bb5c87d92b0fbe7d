"""The base class of the saved graph's unions."""

from dataclasses import dataclass, fields
from typing import Any, Self


@dataclass(repr=False)
class _Union:
    """A dataclass of which exactly one field is set."""

    @classmethod
    def create(cls, **arm: Any) -> Self:
        if len(arm) != 1:
            raise TypeError(f"{cls.__name__} takes exactly one arm")
        return cls(**{field.name: None for field in fields(cls)} | arm)
