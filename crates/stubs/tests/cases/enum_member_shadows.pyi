import enum

__all__ = ["Mode"]

class Mode(enum.IntEnum):
    O_RDONLY = ...
