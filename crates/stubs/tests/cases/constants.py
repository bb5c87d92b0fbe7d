# Constants have the type of their value. Other variables may be set by anyone, so a first value gives them none.
import logging, re
import np
from typing import Final, TypeVar

A = -1
B = 2 / 1
C = f"{A}"
D = "%s" % A
E = not A
MIXED = [1, "x"]
TABLE = {"k": (1, 2)}
PATTERN = re.compile(b"")
FINAL: Final = 1
FINAL_LIST: Final = [1]
ARRAY = np.zeros(1) == 1
THING = np.Thing()
LOOP = BACK
BACK = LOOP
FIRST, SECOND = 1, 2
__version__ = "1.0"

timeout = 15
hook = None
names = ["a"]
log = logging.getLogger()
started = False
either = 0
deleted = 1
del deleted

def start():
    global started, either
    started = True
    either = ""

def stop():
    global started
    started = False

if __name__ == "__main__":
    MAIN = 2
