"""Checks that mypy judges each call of some models the same with their source as with their stub.

usage: compare_callers.py LOCKSTEP CASE.py...
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

SEPARATOR = "# ----\n"


def errors(folder: Path, models: str) -> dict[tuple[str, int], str]:
    """mypy's errors by file and line, with the models read from the folder `models`."""
    (folder / "mypy.ini").write_text(f"[mypy]\nmypy_path = {models}\n")
    run = subprocess.run([sys.executable, "-m", "mypy", "callers"], cwd=folder, capture_output=True, text=True)
    if run.returncode > 1:
        sys.exit(run.stdout + run.stderr)
    found = re.findall(r"^(.+?):(\d+): error: (.*)$", run.stdout, re.MULTILINE)
    return {(file, int(line)): message for file, line, message in found}


def main(lockstep: str, cases: list[Path], folder: Path) -> None:
    for name in ("source", "callers"):
        (folder / name).mkdir()
    calls = 0
    for case in cases:
        models, lines = case.read_text().split(SEPARATOR)
        (folder / "source" / case.name).write_text(models)
        imports = f"import attrs; from {case.stem} import *\n"
        (folder / "callers" / f"use_{case.name}").write_text(imports + lines)
        calls += len(lines.splitlines())
    subprocess.run([lockstep, "stubs", "source", "-o", "stubs"], cwd=folder, check=True, capture_output=True)

    with_source, with_stub = errors(folder, "source"), errors(folder, "stubs")
    differences = []
    for file, line in sorted(with_source.keys() ^ with_stub.keys()):
        text = (folder / file).read_text().splitlines()[line - 1]
        side, found = ("source", with_source) if (file, line) in with_source else ("stub", with_stub)
        differences.append(f"{file}:{line}: `{text}` fails only with the {side}: {found[file, line]}")
    if differences or not with_source:
        sys.exit("\n".join(differences) or "mypy refused no call")
    print(f"{calls} calls get the same verdict, and {len(with_source)} of them are refused")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], [Path(name) for name in sys.argv[2:]], Path(scratch))
