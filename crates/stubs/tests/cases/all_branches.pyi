import sys

__all__ = ["fork"]

if sys.platform == "win32":
    __all__.remove("fork")
    __all__ += ["handle"]

def fork(): ...

if sys.platform == "win32":
    def handle(): ...
