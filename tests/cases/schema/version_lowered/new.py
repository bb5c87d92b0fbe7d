from dataclasses import dataclass

SCHEMA_VERSION = (3, 1)


@dataclass
class Parcel:
    label: str
