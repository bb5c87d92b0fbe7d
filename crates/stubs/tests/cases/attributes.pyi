import threading
from _typeshed import Incomplete

class Connection:
    port: Incomplete
    scheme: str
    timeout: Incomplete
    name: Incomplete
    debug: bool
    closed: bool
    sent: int
    queue: Incomplete
    lock: threading.Lock
    peer: Incomplete
    nested: Incomplete
    def __init__(self, peer) -> None: ...
    def close(self, peer) -> None: ...

class Secure(Connection):
    scheme: str
    queue: Incomplete
    def reset(self) -> None: ...

class Worker(threading.Thread):
    interval: Incomplete
    scheme: Incomplete
    POLL_TIMEOUT: Incomplete
    SIGNAL = 15
