"""replay.py LOCKSTEP REPOSITORY COUNT PATH...: checks each of the last commits that changed a project's models.

The models are at the first PATH that a commit has. The source folder around them is unpacked too, for their imports.
"""

import collections
import json
import subprocess
import sys
import tempfile
from pathlib import Path


def git(repository: Path, *arguments: str) -> bytes:
    return subprocess.run(["git", "-C", repository, *arguments], capture_output=True, check=False).stdout


def unpack(repository: Path, commit: str, paths: list[str], folder: Path) -> Path | None:
    path = next((it for it in paths if git(repository, "ls-tree", commit, it)), None)
    if path is None:
        return None
    folder.mkdir()
    archive = git(repository, "archive", commit, f"{path.split('/')[0]}/*.py")
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    return folder / path


def main(lockstep: str, repository: Path, count: int, paths: list[str]) -> None:
    counts: collections.Counter[str] = collections.Counter()
    for line in (
        git(repository, "log", "--no-merges", "--format=%h %s", f"-{count}", "--", *paths).decode().splitlines()
    ):
        commit = line.split()[0]
        with tempfile.TemporaryDirectory() as name:
            old, new = (
                unpack(repository, it, paths, Path(name) / side)
                for it, side in [(commit + "^", "old"), (commit, "new")]
            )
            if old is None or new is None:
                continue
            options = ["--against", str(old), "--data", "written", "--format", "json"]
            run = subprocess.run([lockstep, "check-schema", new, *options], capture_output=True, check=False)
        report = json.loads(run.stdout)
        failing = [found for found in report["findings"] if found["bump"] in ("major", "refused")]
        rules = {found["rule"] for found in failing}
        kind = "error" if run.returncode == 2 else "proven" if rules - {"unproven"} else "unproven" if rules else "ok"
        counts[kind] += 1
        if kind != "ok":
            print(f"{kind}: {line}")
        for found in failing or (report["diagnostics"] if kind == "error" else []):
            print(
                f"    {found.get('rule', 'error')}: {found['message'].split(' (against')[0]}",
                "*" * bool(found.get("witness")),
            )
    if counts["error"] or not counts["ok"]:
        raise SystemExit(f"not every commit could be checked: {counts}")
    print(f"of {counts.total()} commits, {counts['proven']} fail as proven and {counts['unproven']} only as unproven")


main(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]), sys.argv[4:])
