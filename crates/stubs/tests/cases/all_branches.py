# Expected: the stub declares `fork` off Windows, and keeps both edits of __all__ under their test.
import sys
__all__ = ["fork"]
def fork(): ...
if sys.platform == "win32":
    __all__.remove("fork")
    __all__.append("handle")
    def handle(): ...
