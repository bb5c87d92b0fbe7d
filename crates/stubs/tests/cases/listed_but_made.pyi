from _typeshed import Incomplete

__all__ = ["made", "f"]

def f(): ...

made: Incomplete
