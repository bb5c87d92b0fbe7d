"""Count the types in an unannotated package's stubs that fit every value which trace_values.py saw.

usage: judge_values.py STUBS_DIR PACKAGE TRACE.json

Prints each slot that does not fit, and then one JSON line. Classes are compared by name.
"""

import ast
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

UNKNOWN = {"Any", "Incomplete", "Self"}
# The classes that a name in a stub takes, other than itself.
ALSO = {
    "None": {"NoneType"},
    "float": {"int"},
    "complex": {"int", "float"},
    "Lock": {"lock"},
    "local": {"_local"},
    "TracebackType": {"traceback"},
    "Generator": {"generator"},
}


def name_of(node: ast.expr) -> str:
    return ast.unparse(node).rpartition(".")[2]


def fits(annotation: ast.expr, shape: Any) -> bool:
    classes, items = shape
    if isinstance(annotation, ast.BinOp):
        return fits(annotation.left, shape) or fits(annotation.right, shape)
    if not isinstance(annotation, ast.Subscript):
        name = name_of(annotation)
        return name in UNKNOWN or not {name, name.lstrip("_"), *ALSO.get(name, ())}.isdisjoint(classes)
    arguments = annotation.slice.elts if isinstance(annotation.slice, ast.Tuple) else [annotation.slice]
    if name_of(annotation.value) in ("ClassVar", "Final", "Literal"):
        return any(fits(argument, shape) for argument in arguments)
    if ast.unparse(arguments[-1]) == "...":
        arguments = arguments[:1]
    elif name_of(annotation.value) == "tuple" and items and len(items) != len(arguments):
        return False
    each = (fits(arguments[index % len(arguments)], item) for index, item in enumerate(items))
    return fits(annotation.value, shape) and all(each)


def slots(body: list[ast.stmt], prefix: str) -> Iterator[tuple[str, ast.expr | None]]:
    for node in body:
        if isinstance(node, ast.If):
            yield from slots(node.body + node.orelse, prefix)
        elif isinstance(node, ast.ClassDef):
            yield from slots(node.body, f"{prefix}{node.name}.")
        elif isinstance(node, ast.AnnAssign):
            yield prefix + ast.unparse(node.target), node.annotation
        elif isinstance(node, ast.FunctionDef) and not any(name_of(it) == "setter" for it in node.decorator_list):
            for parameter in node.args.posonlyargs + node.args.args + node.args.kwonlyargs:
                yield f"{prefix}{node.name}({parameter.arg})", parameter.annotation
            result = node.returns
            is_property = any(name_of(it) == "property" for it in node.decorator_list)
            has_setter = any(ast.unparse(it) == f"{node.name}.setter" for other in body for it in decorators(other))
            if not (is_property and has_setter):
                yield f"{prefix}{node.name}()", result
            if isinstance(result, ast.Subscript) and isinstance(result.slice, ast.Tuple):
                if name_of(result.value) == "Generator":
                    yield f"{prefix}{node.name}()yield", result.slice.elts[0]


def decorators(node: ast.stmt) -> list[ast.expr]:
    """A property's getter and setter have one name, so the trace cannot tell their results apart."""
    return node.decorator_list if isinstance(node, ast.FunctionDef) else []


def main(stubs: str, package: str, trace: str) -> None:
    seen = json.loads(Path(trace).read_text())
    exercised = wrong = 0
    for path in sorted(Path(stubs, package).rglob("*.pyi")):
        module = ".".join(path.relative_to(stubs).with_suffix("").parts).removesuffix(".__init__")
        for slot, annotation in slots(ast.parse(path.read_bytes()).body, f"{module}:"):
            if annotation and slot in seen and UNKNOWN.isdisjoint(ast.unparse(annotation).split(" | ")):
                misfits = [shape for shape in seen[slot] if not fits(annotation, shape)]
                exercised, wrong = exercised + 1, wrong + bool(misfits)
                if misfits:
                    classes, items = misfits[0]
                    print(f"{slot}: {ast.unparse(annotation)}, saw {classes[0]}", [item[0][0] for item in items])
    print(json.dumps({"exercised": exercised, "wrong": wrong}))


if __name__ == "__main__":
    main(*sys.argv[1:])
