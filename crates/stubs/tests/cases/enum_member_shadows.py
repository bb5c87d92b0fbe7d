# Expected: a stub that checks cleanly (O_RDONLY = ...).
import enum
from _native_io import O_RDONLY
__all__ = ["Mode"]
class Mode(enum.IntEnum):
    O_RDONLY = O_RDONLY
