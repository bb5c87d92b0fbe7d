from dataclasses import dataclass

SCHEMA_VERSION = (3, 2)


@dataclass
class Parcel:
    fragile: bool = False
