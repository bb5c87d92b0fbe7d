import sys
from _typeshed import Incomplete

plat: Incomplete

if sys.platform.startswith("darwin"):
    class Port:
        def set_speed(self, speed: int) -> None: ...
elif sys.platform.startswith("linux"):
    class Port:
        def set_latency(self, low: bool) -> None: ...

Clock: Incomplete

class Same:
    def run(self, fast: bool) -> None: ...
    def stop(self) -> None: ...

sleep: Incomplete

def wake(now: bool) -> None: ...
