# Options: default_types
def near(radius=1, weight="weight", key="k"):
    return search(radius, weight, isinstance(key, str))

class Hooks:
    def __init__(self):
        self.timeout = 15
