from . import util as util
from .core import Base as _Root_imported, Job as Job, _helper as _helper_imported

helper = _helper_imported
Root = _Root_imported
