"""Score a folder of .pyi stubs against the package they describe.

usage: score_stubs.py RUNTIME_DIR STUBS_DIR PACKAGE [--details DIR]

RUNTIME_DIR holds PACKAGE and its dependencies (`pip install --target`);
STUBS_DIR holds PACKAGE/**/*.pyi or PACKAGE.pyi. Run it with a Python that has
mypy. stubtest IMPORTS the package. Prints one JSON line:

syntax_errors    stubs CPython cannot parse; each is then scored as an empty file
mypy_errors      mypy on the stubs alone (dependencies visible, PACKAGE's source not)
stubtest_errors  mypy.stubtest findings; mypy errors are muted so that it runs
                 (either is null if the tool could not finish: never read that as 0)
missing_public   names the source defines (public, or in a literal __all__; class
                 members and `self.x` of __init__ too) that the stub lacks
typed_slots / total_slots
                 parameters (not self/cls), returns and variables in the stubs; a slot
                 is typed unless unannotated, bare Any, or mentioning Incomplete.
                 Dropping names shrinks total_slots, so read it beside missing_public.
"""

import argparse
import ast
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

CRASH = "Traceback (most recent call last)"
FUNCS = (ast.FunctionDef, ast.AsyncFunctionDef)


def modules(root: Path, package: str, suffix: str) -> dict[Path, Path]:
    """Relative path without suffix -> file."""
    single = root / (package + suffix)
    files = [single] if single.is_file() else sorted((root / package).rglob("*" + suffix))
    return {f.relative_to(root).with_suffix(""): f for f in files}


def statements(body: list[ast.stmt]) -> Iterator[Any]:
    """The statements of one scope, looking through if/try/with but not a main guard."""
    for node in body:
        if isinstance(node, ast.If):
            if "__name__ == '__main__'" not in ast.unparse(node.test):
                yield from statements(node.body)
            yield from statements(node.orelse)
        elif isinstance(node, ast.Try):
            for part in (node.body, *(h.body for h in node.handlers), node.orelse, node.finalbody):
                yield from statements(part)
        elif isinstance(node, ast.With):
            yield from statements(node.body)
        else:
            yield node


def targets(node: ast.stmt) -> Iterator[ast.expr]:
    todo = list(node.targets) if isinstance(node, ast.Assign) else []
    if isinstance(node, ast.AnnAssign):
        todo.append(node.target)
    while todo:
        t = todo.pop()
        if isinstance(t, (ast.Tuple, ast.List)):
            todo += t.elts
        else:
            yield t.value if isinstance(t, ast.Starred) else t


def names(body: list[ast.stmt], prefix: str = "", imports: bool = False) -> set[str]:
    found: set[str] = set()
    for node in statements(body):
        if isinstance(node, (*FUNCS, ast.ClassDef)):
            found.add(prefix + node.name)
        if isinstance(node, ast.ClassDef):
            found |= names(node.body, f"{prefix}{node.name}.", imports)
        elif isinstance(node, FUNCS) and prefix and node.name == "__init__":
            found |= {
                prefix + t.attr
                for s in statements(node.body)
                for t in targets(s)
                if isinstance(t, ast.Attribute) and ast.unparse(t.value) == "self"
            }
        elif isinstance(node, (ast.Import, ast.ImportFrom)) and imports:
            found |= {prefix + (a.asname or a.name.split(".")[0]) for a in node.names}
        elif isinstance(node, ast.Delete):
            found -= {prefix + t.id for t in node.targets if isinstance(t, ast.Name)}
        elif type(node).__name__ == "TypeAlias":
            found.add(prefix + node.name.id)
        found |= {prefix + t.id for t in targets(node) if isinstance(t, ast.Name)}
    return found


def public_names(tree: ast.Module) -> set[str]:
    exported = None
    for node in statements(tree.body):
        if any(ast.unparse(t) == "__all__" for t in targets(node)):
            try:
                exported = set(ast.literal_eval(node.value))
            except (ValueError, TypeError):
                pass

    def public(dotted: str) -> bool:
        head, *rest = dotted.split(".")
        top = not head.startswith("_") if exported is None else head in exported
        return top and not any(part.startswith("_") for part in rest)

    return set(filter(public, names(tree.body)))


def slot_kind(annotation: ast.expr | None) -> str:
    if annotation is None:
        return "unannotated"
    text = ast.unparse(annotation)
    if re.search(r"\bIncomplete\b", text):
        return "incomplete"
    return "any" if re.fullmatch(r"(\w+\.)?Any", text) else "typed"


def slots(body: list[ast.stmt], in_class: bool = False) -> Iterator[str]:
    for node in statements(body):
        if isinstance(node, ast.ClassDef):
            yield from slots(node.body, True)
        elif isinstance(node, FUNCS):
            a = node.args
            static = any(ast.unparse(d) == "staticmethod" for d in node.decorator_list)
            positional = (a.posonlyargs + a.args)[int(in_class and not static) :]
            for arg in filter(None, [*positional, a.vararg, *a.kwonlyargs, a.kwarg]):
                yield slot_kind(arg.annotation)
            yield slot_kind(node.returns)
        elif isinstance(node, ast.AnnAssign):
            yield slot_kind(node.annotation)
        elif isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) not in ("__all__", "__slots__"):
            yield "unannotated" if ast.unparse(node.value) == "..." else "typed"


def run(args: list[str], cwd: Path, **paths: Path) -> tuple[int, str]:
    env = {**os.environ, "PYTHONDONTWRITEBYTECODE": "1", **{k: str(v) for k, v in paths.items()}}
    done = subprocess.run(
        [sys.executable, "-m", *args],
        cwd=cwd,
        env=env,
        text=True,
        check=False,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    return done.returncode, done.stdout


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    cli.add_argument("runtime", type=Path)
    cli.add_argument("stubs", type=Path)
    cli.add_argument("package")
    cli.add_argument("--details", type=Path, help="folder for the raw findings")
    opts = cli.parse_args()
    runtime, package = opts.runtime.resolve(), opts.package
    sources, stubs = modules(runtime, package, ".py"), modules(opts.stubs, package, ".pyi")
    if not sources or not stubs:
        cli.error(f"no {'stubs' if sources else 'source'} found for {package}")

    with tempfile.TemporaryDirectory() as tmp:
        stub_dir, deps, cwd = (Path(tmp, n) for n in ("stubs", "deps", "cwd"))
        deps.mkdir()
        cwd.mkdir()
        for entry in runtime.iterdir():
            if entry.name not in (package, package + ".py", package + ".pyi"):
                (deps / entry.name).symlink_to(entry)
        trees, broken = {}, []
        for rel, file in stubs.items():
            text = file.read_bytes()
            try:
                trees[rel] = ast.parse(text)
            except SyntaxError as error:
                broken.append(f"{rel}.pyi:{error.lineno}: {error.msg}")
                text, trees[rel] = b"", ast.parse("")
            copy = stub_dir / f"{rel}.pyi"
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(text)

        (cwd / "check.ini").write_text("[mypy]\n")
        (cwd / "mute.ini").write_text("[mypy]\nignore_errors = True\n")
        select = "-p" if (stub_dir / package).is_dir() else "-m"
        mypy_rc, mypy_out = run(
            ["mypy", "--config-file=check.ini", "--no-color-output", select, package],
            cwd,
            MYPYPATH=stub_dir,
            PYTHONPATH=deps,
        )
        test_rc, test_out = run(
            ["mypy.stubtest", "--concise", "--mypy-config-file=mute.ini", package],
            cwd,
            MYPYPATH=stub_dir,
            PYTHONPATH=runtime,
        )
        mypy_out, test_out = (re.sub(r"\S*/stubs/", "", s) for s in (mypy_out, test_out))

    errors = [line for line in mypy_out.splitlines() if re.match(rf"{re.escape(package)}[/.]\S*: error:", line)]
    findings = [line for line in test_out.splitlines() if re.match(rf"{re.escape(package)}[. ]", line)]
    mypy_ok = mypy_rc in (0, 1) and CRASH not in mypy_out
    test_ok = (test_rc == 0 or bool(findings)) and "not checking stubs" not in test_out and CRASH not in test_out
    missing, public = [], 0
    for rel, file in sources.items():
        wanted = public_names(ast.parse(file.read_bytes()))
        public += len(wanted)
        have = names(trees[rel].body, imports=True) if rel in trees else set()
        missing += [f"{rel}:{name}" for name in sorted(wanted - have)]
    count = Counter(kind for tree in trees.values() for kind in slots(tree.body))

    if opts.details:
        opts.details.mkdir(parents=True, exist_ok=True)
        reports = {"mypy": mypy_out, "stubtest": test_out, "missing": "\n".join(missing), "syntax": "\n".join(broken)}
        for kind, report in reports.items():
            (opts.details / f"{package}.{kind}.txt").write_text(report)
    print(
        json.dumps(
            {
                "package": package,
                "modules": len(sources),
                "stub_files": len(stubs),
                "syntax_errors": len(broken),
                "mypy_errors": len(errors) if mypy_ok else None,
                "stubtest_errors": len(findings) if test_ok else None,
                "missing_public": len(missing),
                "public_names": public,
                "typed_slots": count["typed"],
                "total_slots": sum(count.values()),
                "incomplete": count["incomplete"],
                "any": count["any"],
                "unannotated": count["unannotated"],
            }
        )
    )


if __name__ == "__main__":
    main()
