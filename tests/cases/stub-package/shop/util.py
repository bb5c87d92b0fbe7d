import os, sys, typing as t
WIN = os.name == "nt"
_T = t.TypeVar("_T", bound="_Hidden")
class _Hidden: pass
if WIN:
    import msvcrt
    def getch() -> "msvcrt.X": ...
elif sys.version_info[:2] > (3, 9):
    def getch(): return b""
else:
    getch = None
_cache = None
count = 0
def bump(n=1, *, name="x"):
    global count, _cache
    count += 1
    _cache = {}
    return count > n
async def stream(n):
    yield 1
def typed(a, b):
    # type: (int, str) -> bool
    return True
def opt(x: int = None): return x
