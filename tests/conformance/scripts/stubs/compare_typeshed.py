"""Count the slots where generated stubs claim less than typeshed's hand-written ones allow.

usage: compare_typeshed.py OURS_DIR TYPESHED_DIR [--list]

Each folder is one package's stubs, such as `out/networkx` and `networkx-stubs` (from PyPI's `types-networkx`).
A slot is a parameter, a result or a variable that both have. Prints one JSON line:

typed    slots that ours gives a type
judged   those whose type is made of plain scalars only, and that typeshed types too
narrow   judged slots where typeshed allows a value that ours does not: each rejects some correct program

typeshed has guesses of its own, so `narrow` is a floor. --list prints those slots first.
"""

import ast
import json
import sys
from pathlib import Path

COVERS = {
    "None": {"None"},
    "bool": {"bool"},
    "int": {"bool", "int"},
    "float": {"bool", "int", "float"},
    "str": {"str", "LiteralString"},
    "bytes": {"bytes"},
}
UNKNOWN = {"", "Any", "Incomplete", "Unused", "Final", "Self"}
Slots = dict[str, set[str]]


def alternatives(node: ast.expr | None) -> set[str]:
    """The members of a union, with each `Literal` value as its type."""
    if node is None:
        return {""}
    if isinstance(node, ast.BinOp):
        return alternatives(node.left) | alternatives(node.right)
    if isinstance(node, ast.Subscript):
        outer = ast.unparse(node.value).rpartition(".")[2]
        inner = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        if outer == "Literal":
            values = [item.operand if isinstance(item, ast.UnaryOp) else item for item in inner]
            kinds = (type(value.value).__name__ if isinstance(value, ast.Constant) else "" for value in values)
            return {kind.replace("NoneType", "None") for kind in kinds}
        if outer in ("Final", "ClassVar", "Union", "Optional"):
            return set().union(*map(alternatives, inner), ["None"] * (outer == "Optional"))
    return {ast.unparse(node).removeprefix("builtins.")}


def collect(body: list[ast.stmt], prefix: str, slots: Slots) -> None:
    def add(name: str, annotation: ast.expr | None) -> None:
        slots.setdefault(prefix + name, set()).update(alternatives(annotation))

    for node in body:
        if isinstance(node, ast.If):
            collect(node.body + node.orelse, prefix, slots)
        elif isinstance(node, ast.ClassDef):
            collect(node.body, f"{prefix}{node.name}.", slots)
        elif isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
            for parameter in node.args.posonlyargs + node.args.args + node.args.kwonlyargs:
                add(f"{node.name}({parameter.arg})", parameter.annotation)
            add(f"{node.name}()", node.returns)
        elif isinstance(node, ast.AnnAssign) and ast.unparse(node.annotation).endswith("TypeAlias"):
            slots.setdefault(f"alias {ast.unparse(node.target)}", set()).update(alternatives(node.value))
        elif isinstance(node, ast.AnnAssign):
            add(ast.unparse(node.target), node.annotation)


def slots_of(root: Path) -> Slots:
    slots: Slots = {}
    for path in root.rglob("*.pyi"):
        collect(ast.parse(path.read_bytes()).body, f"{path.relative_to(root).with_suffix('')}:", slots)
    for _ in range(4):  # aliases of aliases
        slots = {
            slot: set().union(*(slots.get(f"alias {name}", {name}) for name in names)) for slot, names in slots.items()
        }
    return {slot: names for slot, names in slots.items() if not slot.startswith("alias ")}


def main(ours_dir: str, typeshed_dir: str, *flags: str) -> None:
    ours, theirs = slots_of(Path(ours_dir)), slots_of(Path(typeshed_dir))
    typed = [slot for slot in ours if slot in theirs and not ours[slot] & UNKNOWN]
    judged = [slot for slot in typed if ours[slot] <= COVERS.keys() and not theirs[slot] & UNKNOWN]
    narrow = [slot for slot in judged if theirs[slot] - set().union(*(COVERS[name] for name in ours[slot]))]
    for slot in narrow if "--list" in flags else []:
        print(f"{slot}: {' | '.join(sorted(ours[slot]))}  against  {' | '.join(sorted(theirs[slot]))}")
    print(json.dumps({"typed": len(typed), "judged": len(judged), "narrow": len(narrow)}))


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) > 2 else sys.exit(__doc__)
