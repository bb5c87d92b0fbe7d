import sys
from a import optional as optional  # type: ignore[import]
from typing import type_check_only

def takes(x: optional): ...

class Kept: ...

def wrapped(a): ...

if sys.version_info >= (2,) and sys.version_info < (3,):
    OLD: int

if sys.platform != "a":
    ELSEWHERE: int

@type_check_only
class OnlyChecked: ...
