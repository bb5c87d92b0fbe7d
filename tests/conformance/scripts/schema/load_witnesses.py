"""load_witnesses.py LOCKSTEP FOLDER: loads each witness of each case with the real library. It must break."""

import json
import subprocess
import sys
import warnings
from pathlib import Path
from typing import Any

from libraries import load, shows_break


def witnesses(lockstep: str, case: Path, direction: str, data: str) -> list[dict[str, Any]]:
    options = ["--against", "old.py", "--compatibility", direction, "--data", data, "--format", "json"]
    run = subprocess.run([lockstep, "check-schema", "new.py", *options], cwd=case, capture_output=True, check=False)
    return [found["witness"] for found in json.loads(run.stdout)["findings"] if found["witness"]]


def main(lockstep: str, folder: Path) -> None:
    warnings.simplefilter("ignore")
    faults, loaded = [], 0
    for case in sorted(folder.iterdir()):
        old, new = load(case / "old.py"), load(case / "new.py")
        for direction, source, target in [("backward", old, new), ("forward", new, old)]:
            for witness in (
                it for data in ["accepted", "written"] for it in witnesses(lockstep, case, direction, data)
            ):
                loaded += 1
                if not shows_break(witness, source, target, may_drop=direction == "forward"):
                    faults.append(f"{case.name}, {direction}: {witness} shows no break")
    if faults or not loaded:
        raise SystemExit("\n".join([*faults, f"{len(faults)} of {loaded} witnesses are false"]))
    print(f"each of {loaded} witnesses is taken by one version, and refused or misread by the other")


main(sys.argv[1], Path(sys.argv[2]))
