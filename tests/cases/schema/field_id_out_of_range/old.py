from dataclasses import dataclass
from typing import Annotated

SCHEMA_VERSION = (3, 2)


@dataclass
class Parcel:
    label: Annotated[str, 10]
