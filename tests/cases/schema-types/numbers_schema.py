from dataclasses import dataclass


@dataclass
class Numbers:
    floats: list[float]
    most: int
    least: int
