from _typeshed import Incomplete

def near(radius: int = 1, weight: str = "weight", key: Incomplete = "k"): ...

class Hooks:
    timeout: int
    def __init__(self) -> None: ...
