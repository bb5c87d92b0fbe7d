import enum
from _typeshed import Incomplete

class E(enum.Enum):
    A = 1
    conv: Incomplete
