from dataclasses import dataclass

SCHEMA_VERSION = (1, 1)


@dataclass
class Model:
    name: str
    layers: int = 1
