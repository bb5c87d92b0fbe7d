from dataclasses import dataclass

SCHEMA_VERSION = (3, 2)


@dataclass
class Item:
    grams: int


@dataclass
class Parcel(Item):
    label: str
