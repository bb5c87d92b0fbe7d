def names() -> list[str]:
    return ["pool"]
