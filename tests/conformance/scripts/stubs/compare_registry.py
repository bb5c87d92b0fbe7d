"""Compares the registered methods of two stubs: `compare_registry.py SHIPPED OURS [--names-only]`."""

import ast
import re
import sys
from pathlib import Path


def methods(path: Path) -> list[tuple[str, str, str, str, str | None]]:
    """The owner, name, class, signature and docstring of each method under a "Functional form" comment."""
    text = path.read_text(encoding="utf-8")
    lines = text.split("\n")
    found = []
    for owner in ast.parse(text).body:
        if not isinstance(owner, ast.ClassDef):
            continue
        for method in owner.body:
            comment = re.search(r"# Functional form of '(\w+)'", lines[method.lineno - 2])
            if comment and isinstance(method, ast.FunctionDef) and method.returns:
                signature = f"({ast.unparse(method.args)}) -> {ast.unparse(method.returns)}"
                found.append((owner.name, method.name, comment[1], signature, ast.get_docstring(method)))
    return found


def main() -> None:
    shipped, ours = methods(Path(sys.argv[1])), methods(Path(sys.argv[2]))
    if not shipped:
        sys.exit("the shipped stub has no registered methods")
    expected, found = [method[:2] for method in shipped], [method[:2] for method in ours]
    if "--names-only" in sys.argv:
        expected, shipped, ours = sorted(expected), [], []
    if expected != found:
        sys.exit(f"the methods differ:\n{expected}\n{found}")
    differences = [f"{theirs}\n{mine}" for theirs, mine in zip(shipped, ours, strict=True) if theirs != mine]
    if differences:
        sys.exit("\n\n".join(differences))
    print(len(found))


if __name__ == "__main__":
    main()
