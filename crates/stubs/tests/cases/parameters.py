# A default gives a type only together with uses that show it.
def flag(verbose=False):
    if verbose and ready():
        print("working")

def handed_on(verbose=False, unseen=False):
    flag(verbose=verbose)
    elsewhere(unseen)

def flag_or_key(data=False):
    return "all" if data is True else lookup(data)

def handed_to_that(data=False):
    if data:
        flag_or_key(data)

def numbers(count=3, radius=1, scale=0.5, seed=0):
    for step in range(count):
        if distance(step, seed) < radius:
            yield step * scale

def bounds(limit=10, width=8, offset=0):
    return read()[:limit], read()[:width] * (width - 1), tell() + offset

def optional(sorts=None): show(sorts)

def namesake(sorts=False):
    if sorts:
        show(sorts)

def widened(radius=1):
    assert radius > 0
    return radius

def text(encoding="utf-8", prefix="", mode="fast", weight="weight"):
    if mode == "fast" or callable(weight):
        read().decode(encoding).strip(prefix + "/")

def only_in_comments(strict=False):
    """Stops if strict."""
    run("if strict:", strict)  # if strict:

def converted(size=10):
    size = int(size)
    return list(range(size))

class Stored:
    def __init__(self, quiet=False, style=False):
        self.quiet, self.style = quiet, style
        self.is_quiet = quiet
    def show(self):
        if not self.is_quiet:
            print(self.style)
    def __eq__(self, other): return compare(self, other)
    def __getattr__(self, name): return find(name)
    def __exit__(self, kind, error, traceback): close()
