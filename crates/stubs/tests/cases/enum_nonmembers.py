# Expected: A is the only member in the stub.
import enum
class E(enum.Enum):
    _ignore_ = ["t"]
    A = 1
    t = 4
    conv = lambda x: x
