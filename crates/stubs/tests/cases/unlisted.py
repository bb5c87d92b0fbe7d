# A class reaches callers even if `__all__` leaves it out.
__all__ = ["connect"]

class Refused(Exception): pass
class _Socket: pass

def connect(): outside()
def helper(): outside()
