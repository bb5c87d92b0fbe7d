import threading
from _typeshed import Incomplete, StrOrBytesPath
from collections.abc import Callable

class Channel:
    window: int
    def __init__(self, window: int) -> None: ...
    def send(self, data: bytes) -> int: ...

class Text(Channel):
    def send(self, data) -> int: ...

def sphinx(
    host: str,
    wait: float,
    channel: Channel,
    event: threading.Event,
    names: list[str] | None,
    path: StrOrBytesPath,
    limit: int | None,
    unknown,
) -> bytes: ...
def numpy(
    a: int,
    b: int,
    radius: float = 1,
    weight: str | Callable[..., Incomplete] | None = "weight",
    order: str = "C",
    size: Incomplete = "auto",
    table: dict[str, tuple[int, ...]] | None = None,
    either=None,
    half=None,
) -> Channel: ...
def google(name: str, retries: int = 3, *rest) -> list[str]: ...
def contradicted(a): ...
def several(): ...
def containers(names: list[str], sizes: dict[str, int], ranks: dict[str, int]) -> None: ...
