import enum

class E(enum.Enum):
    A = 1
    t = 4
    conv = ...
