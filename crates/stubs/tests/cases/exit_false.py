# Expected: `__exit__ -> Literal[False]`, or no annotation.
class Lock:
    def __enter__(self): return self
    def __exit__(self, *exc): return False
