from dataclasses import dataclass

SCHEMA_VERSION = (1, 1)


@dataclass
class Checkpoint:
    step: int
    loss: float | None = None
