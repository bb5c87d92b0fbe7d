import sys

__all__ = ["handle"]

if sys.platform == "win32":
    def handle(): ...
