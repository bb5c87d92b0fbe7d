# Options: docstring_types
import threading

class Channel:
    """
    :param int window: given to the constructor
    """
    def __init__(self, window):
        self.window = window

    def send(self, data):
        """
        :param bytes data: what
        :rtype: int
        """
        return self.sock.send(data)

class Text(Channel):
    def send(self, data):
        """
        :param str data: contradicts the base
        :rtype: int
        """
        return self.sock.send(data)

def sphinx(host, wait, channel, event, names, path, limit, unknown):
    """
    :param str host: where
    :param float wait: seconds
    :param .Channel channel: how
    :param threading.Event event: when
    :type names: list of :class:`str` or
        None
    :param str path: a file
    :param int limit: at most
    :param Widget unknown: resolves to nothing
    :rtype: bytes
    """
    if limit is not None:
        open(path)
    return host.get(wait)

def numpy(a, b, radius=1, weight="weight", order="C", size="auto", table=None, either=None, half=None):
    """
    Parameters
    ----------
    a, b : int
    radius : float, optional (default=1)
    weight : str or callable or None
    order : {'C', 'F'}, default 'C'
    size : int
        The default does not fit.
    table : Dict[str, Tuple[int, ...]], optional
    either : list of int or str
    half : int or array_like

    Returns
    -------
    found : channel
    """
    return search(a, b)

def google(name, retries=3, *rest):
    """
    Args:
        name (str): who. Not this line:
            retries (bytes): part of the description
        retries (int, optional): how often

    Returns:
        list(str): not understood
    """
    return ask(name)

def contradicted(a):
    """
    Returns:
        int: but the body also gives text
    """
    if a:
        return "none"
    return a.count

def several():
    """
    Returns
    -------
    a : int
    b : str
    """
    return pair()

def containers(names, sizes, ranks):
    """
    :type names: list(str)
    :type sizes: dict(str, int)
    :type ranks: dict of str to int
    """
