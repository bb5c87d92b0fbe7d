# Expected: the stub accepts near(g, radius=1.5, weight=None).
def near(g, radius=1, weight="weight"):
    """Nodes close by.

    Parameters
    ----------
    radius : float
    weight : str or callable or None
    """
    return g.search(radius, weight)
