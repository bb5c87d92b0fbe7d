# Expected: a user's subclass may return ("hi", "en") and 8022, and may set timeout = 0.5.
class Hooks:
    def __init__(self):
        self.timeout = 15
    def banner(self):
        """Override to return (text, language)."""
        return (None, None)
    def port(self):
        """Override to return a port number."""
        return False
