"""Prints what CPython makes of source files, as one JSON object a line.

usage: oracle.py functions|nodes|mutants|classes ROOT
"""

import ast
import dataclasses
import dis
import importlib
import io
import json
import keyword
import random
import re
import sys
import textwrap
import token
import tokenize
import warnings
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from types import CodeType

Record = dict[str, object]
Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda

LOAD_GLOBAL = dis.opmap["LOAD_GLOBAL"]
MUTANTS = 30_000
# Importing these prints, opens a window or a browser, or runs tests.
NOT_IMPORTED = {"__main__", "antigravity", "idlelib", "test", "tests", "this", "tkinter", "turtle", "turtledemo"}


def parsed_files(root: Path) -> Iterator[tuple[Path, str, ast.Module]]:
    """Each file that CPython parses as UTF-8."""
    for path in sorted(root.rglob("*.py")):
        if "site-packages" in path.relative_to(root).parts:
            continue
        try:
            text = path.read_text(encoding="utf-8-sig")
            yield path, text, ast.parse(text)
        except (SyntaxError, ValueError):
            continue


def code_objects(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from code_objects(constant)


def loaded_globals(code: CodeType) -> list[str]:
    names, high = set(), 0
    for operation, low in zip(code.co_code[::2], code.co_code[1::2], strict=True):
        if operation == LOAD_GLOBAL:
            names.add(code.co_names[(high | low) >> 1])
        high = (high | low) << 8 if operation == dis.EXTENDED_ARG else 0
    return sorted(names)


def lies_within(code: CodeType, node: ast.Lambda) -> bool:
    starts = [(line or 0, column) for line, _, column, end in code.co_positions() if column and end]
    first, last = (node.lineno, node.col_offset), (node.end_lineno or 0, node.end_col_offset or 0)
    return all(first <= start < last for start in starts)


def parameters(node: Function, lines: list[bytes]) -> list[tuple[str, str, str | None]]:
    def source(value: ast.expr | None) -> str | None:
        if value is None:
            return None
        covered = lines[value.lineno - 1 : value.end_lineno]
        covered[-1] = covered[-1][: value.end_col_offset]
        return b"\n".join(covered)[value.col_offset :].decode()

    given = node.args
    positional = [(name, "positional_only") for name in given.posonlyargs]
    positional += [(name, "positional_or_keyword") for name in given.args]
    defaults = [None] * (len(positional) - len(given.defaults)) + [*given.defaults]
    found = [(name.arg, kind, source(value)) for (name, kind), value in zip(positional, defaults, strict=True)]
    if given.vararg:
        found.append((given.vararg.arg, "var_positional", None))
    for name, value in zip(given.kwonlyargs, given.kw_defaults, strict=True):
        found.append((name.arg, "keyword_only", source(value)))
    if given.kwarg:
        found.append((given.kwarg.arg, "var_keyword", None))
    return found


def functions(root: Path) -> Iterator[Record]:
    for path, text, tree in parsed_files(root):
        compiled = defaultdict(list)
        try:
            for code in code_objects(compile(text, path, "exec", dont_inherit=True)):
                compiled[code.co_name, code.co_firstlineno].append(code)
        except SyntaxError:
            pass
        lines = text.encode().split(b"\n")
        found = []
        nodes = [node for node in ast.walk(tree) if isinstance(node, Function)]
        for node in sorted(nodes, key=lambda node: (node.lineno, node.col_offset)):
            if isinstance(node, ast.Lambda):
                codes = [code for code in compiled["<lambda>", node.lineno] if lies_within(code, node)]
            else:
                codes = compiled[node.name, (node.decorator_list[0] if node.decorator_list else node).lineno]
            found.append(
                {
                    "extent": [node.lineno, node.col_offset, node.end_lineno, node.end_col_offset],
                    "params": parameters(node, lines),
                    # Unreachable code has none, and a lambda inside another may have the outer one's too.
                    "codes": [[code.co_qualname, code.co_freevars, loaded_globals(code)] for code in codes],
                }
            )
        yield {"path": str(path), "functions": found}


def nodes(root: Path) -> Iterator[Record]:
    for path, _, tree in parsed_files(root):
        found = [node for node in ast.walk(tree) if isinstance(node, ast.stmt | ast.expr)]
        places = [f"{type(n).__name__} {n.lineno}:{n.col_offset}-{n.end_lineno}:{n.end_col_offset}" for n in found]
        yield {"path": str(path), "nodes": places}


def verdict(text: str) -> Record | None:
    """The first and last line of the syntax error, if there is one. None where Lockstep may go either way."""
    try:
        tree = ast.parse(text)
    except SyntaxError as error:
        if sys.version_info < (3, 14) and ("multiple exception types" in error.msg or re.search("t[\"']", text)):
            return None
        return {"text": text, "error": [error.lineno, max(error.end_lineno or 0, error.lineno or 0), error.msg]}
    for node in ast.walk(tree):
        # Only the compiler refuses these, and Lockstep does too.
        names = [part.arg for part in ast.iter_child_nodes(node) if isinstance(part, ast.arg | ast.keyword)]
        is_starred = isinstance(node, ast.withitem) and isinstance(node.optional_vars, ast.Starred)
        is_starred |= isinstance(node, ast.FormattedValue) and isinstance(node.value, ast.Starred)
        if is_starred or len({name for name in names if name}) < len([name for name in names if name]):
            return None
    return {"text": text, "error": None}


def mutants(root: Path) -> Iterator[Record]:
    """Statements inside a function, each with a token or a character dropped, added or replaced."""
    chance = random.Random(0)
    words = [*keyword.kwlist, *keyword.softkwlist, *token.EXACT_TOKEN_TYPES, "x", "1", "''", "b''", "f'{x}'", "\n"]
    by_kind: dict[type, list[str]] = defaultdict(list)
    for _, text, tree in parsed_files(root):
        lines = text.split("\n")
        for node in ast.walk(tree):
            if isinstance(node, ast.stmt) and (node.end_lineno or 0) - node.lineno < 12:
                by_kind[type(node)].append("\n".join(lines[node.lineno - 1 : node.end_lineno]))
    kinds = list(by_kind.values())
    for _ in range(MUTANTS):
        body = "".join(textwrap.dedent(chance.choice(chance.choice(kinds))) + "\n" for _ in range(2))
        text = "def f():\n" + textwrap.indent(body, "  ") + "end = 1\n"
        if verdict(text) != {"text": text, "error": None}:
            continue
        if chance.random() < 0.25:
            start = chance.randrange(len(text))
            end, word = start + 1, chance.choice("\"'\\\t #{}(),:\n$")
        else:
            victim = chance.choice(list(tokenize.generate_tokens(io.StringIO(text).readline))[6:-6])
            lines = text.split("\n")
            start, end = (sum(len(line) + 1 for line in lines[: row - 1]) + at for row, at in victim[2:4])
            word = f" {chance.choice(words)} "
        if record := verdict(text[:start] + chance.choice(["", word, word + text[start:end]]) + text[end:]):
            yield record


def classes(root: Path) -> Iterator[Record]:
    """The classes that are written in Python, as their ancestors are, after their modules have run."""
    for path in sorted(root.rglob("*.py")):
        parts = path.relative_to(root).with_suffix("").parts
        if parts[0] not in sys.stdlib_module_names or NOT_IMPORTED.intersection(parts):
            continue
        try:
            module = importlib.import_module(".".join(parts).removesuffix(".__init__"))
        except Exception:  # It is for another platform.
            continue
        for name, value in list(vars(module).items()):
            if not isinstance(value, type) or (value.__module__, value.__qualname__) != (module.__name__, name):
                continue
            if all("__firstlineno__" in vars(base) or base.__module__ == "builtins" for base in value.__mro__):
                fields = dataclasses.fields(value) if dataclasses.is_dataclass(value) else ()
                yield {
                    "path": str(path),
                    "qualname": name,
                    "mro": [base.__name__ for base in value.__mro__[:-1]],
                    "fields": [field.name for field in fields],
                }


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    sys.dont_write_bytecode = True
    questions = {"functions": functions, "nodes": nodes, "mutants": mutants, "classes": classes}
    for record in questions[sys.argv[1]](Path(sys.argv[2])):
        print(json.dumps(record))
