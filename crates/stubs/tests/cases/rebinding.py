# One binding of each name is declared.
import sys
from typing import TYPE_CHECKING

try:
    from a import optional
except ImportError:
    def optional(): ...
def takes(x: optional): ...

class Kept: ...
if broken():
    Kept = None

def wrapped(a): ...
wrapped = wrap(wrapped)

if sys.version_info[0] == 2:
    OLD = 1
if sys.platform == "a":
    _hidden = 1
else:
    ELSEWHERE = 1
if TYPE_CHECKING:
    class OnlyChecked: ...
