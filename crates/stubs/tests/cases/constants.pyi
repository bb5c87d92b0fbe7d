import logging
import re
from _typeshed import Incomplete
from typing import Final

A: int
B: float
C: str
D: str
E: bool
MIXED: list[Incomplete]
TABLE: dict[str, tuple[int, ...]]
PATTERN: re.Pattern[bytes]
FINAL: Final = 1
FINAL_LIST: Final[list[int]]
ARRAY: Incomplete
THING: Incomplete
LOOP: Incomplete
BACK: Incomplete
FIRST: Incomplete
SECOND: Incomplete
__version__: str
timeout: Incomplete
hook: Incomplete
names: list[Incomplete]
log: logging.Logger
started: bool
either: Incomplete

def start() -> None: ...
def stop() -> None: ...
