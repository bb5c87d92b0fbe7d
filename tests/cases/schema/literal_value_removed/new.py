from dataclasses import dataclass
from typing import Literal

SCHEMA_VERSION = (3, 2)


@dataclass
class Parcel:
    speed: Literal["fast", "slow"]
