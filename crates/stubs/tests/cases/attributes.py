# An attribute has a type if the class's own code shows one that users and subclasses have to keep to.
import threading

class Connection:
    port = 80
    scheme = "http"
    def __init__(self, peer):
        self.timeout = 15
        self.name = "main"
        self.debug = False
        self.closed = False
        self.sent = 0
        self.queue = [0]
        self.lock = threading.Lock()
        self.peer = 1
        self.nested = 0
    def close(self, peer):
        if self.debug:
            print(self.name)
        self.closed = True
        self.sent += 1
        self.peer = peer
        self.nested = (self.nested, 0)

class Secure(Connection):
    scheme = "https"
    def reset(self):
        self.queue = ()

class Worker(threading.Thread):
    interval = 1
    scheme = "local"
    POLL_TIMEOUT = 5
    SIGNAL = 15
