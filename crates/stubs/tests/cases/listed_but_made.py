# A name in __all__ is declared even if nothing binds it.
__all__ = ["made"]
__all__ += ["f"]
def f(): ...
