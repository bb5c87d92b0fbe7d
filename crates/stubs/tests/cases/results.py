# A result has a type if every caller and every subclass can rely on it.
import contextlib, functools
import outside

def maybe(a):
    if a: return 1

def generator():
    yield 1
    return ""

def only_raises(): raise NotImplementedError

def mixed(a):
    return 1 if a else "one"

def filled(a):
    found = [0]
    found.append(a)
    return found

def settled(items):
    best = None
    for item in items:
        best = len(item)
    return best

def changed_inside():
    total = 0
    def add():
        nonlocal total
        total = 0.5
    add()
    return total

def suppressed():
    with contextlib.suppress(OSError):
        return str(outside.read())

def logged(function):
    @functools.wraps(function)
    def wrapper(*args, **kwargs):
        return function(*args, **kwargs)
    return wrapper

def listed(function):
    def wrapper(*args):
        return list(function(*args))
    return wrapper

@logged
def kept(): return len(outside.items)

@listed
def made_a_list(): yield 1

@outside.task
def made_unknown(): return len(outside.items)

class Base:
    def hook(self): pass
    def bare_hook(self): return
    def events(self):
        return
        yield
    def options(self): return dict()
    def encode_unknown(self, value):
        """Override this to encode other types."""
        return str(value)
    def procedure(self): outside.act()
    def size(self): return len(self.items)
    def label(self): return str(self)
    def __iter__(self): return outside.walk(self)
    def __lt__(self, other):
        return NotImplemented if other is None else outside.less(self, other)
    def __hash__(self): raise TypeError

class Derived(Base):
    def size(self): return super().size() + 1
    def label(self): return outside.label(self)
