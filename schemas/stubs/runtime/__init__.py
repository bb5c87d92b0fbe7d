"""The Python side of a small tensor runtime."""

from . import stages
from .stage import Stage, stage
from .stages import Source
from .tensor import DType, Tensor

__all__ = ["DType", "Source", "Stage", "Tensor", "stage", "stages"]
__version__ = "0.1.0"
