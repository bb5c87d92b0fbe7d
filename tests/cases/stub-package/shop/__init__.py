from .core import Job, _helper as helper, Base as Root
from . import util
import shop.core as c
