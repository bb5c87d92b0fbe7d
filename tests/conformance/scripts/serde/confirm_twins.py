"""Checks a crate against its Python twins, and gives each witness to the real libraries.

Usage: confirm_twins.py LOCKSTEP CRATE FEATURES BUILD_DIR MODULE

One side reads a witness and writes it again. It is confirmed if the other side refuses that, or writes back less. It
fails if a witness is not confirmed.
"""

import importlib
import json
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any

import pydantic
from real_crate import Item, Probes, items

ROUND_TRIP = "serde_json::from_str::<T>(given).and_then(|it| serde_json::to_string(&it)).map_err(|it| it.to_string())"


def holds(written: Any, read: Any) -> bool:
    """Whether each value that was written is still there. A null is as good as no key."""
    if isinstance(written, dict) and isinstance(read, dict):
        return all(holds(value, read.get(key)) for key, value in written.items() if value is not None)
    if isinstance(written, list) and isinstance(read, list):
        return len(written) == len(read) and all(map(holds, written, read))
    return bool(written == read)


def through_python(type: Any, text: str) -> str | None:
    adapter = pydantic.TypeAdapter[Any](type)
    try:
        return str(adapter.dump_json(adapter.validate_json(text), by_alias=True).decode())
    except pydantic.ValidationError:
        return None


def python_type(package: str, name: str) -> Any:
    modules = [module for path, module in list(sys.modules.items()) if path.startswith(package)]
    found = {id(it): it for module in modules if (it := vars(module).get(name)) is not None}
    return next(iter(found.values())) if len(found) == 1 else None


def main() -> int:
    lockstep, crate, features, copies, module = (
        sys.argv[1],
        Path(sys.argv[2]),
        sys.argv[3],
        Path(sys.argv[4]),
        sys.argv[5],
    )
    path = Path(str(importlib.import_module(module).__file__))
    twin = path.parent if path.name == "__init__.py" else path
    witnessed = []
    for way in ("backward", "forward"):
        check = [lockstep, "check-schema", str(crate), "--features", features, "--against", str(twin)]
        report = subprocess.run([*check, "--compatibility", way, "--format", "json"], capture_output=True).stdout
        witnessed += [(way, it) for it in json.loads(report)["findings"] if it["witness"]]

    # Only a pair with one name can be found again from outside.
    both: dict[str, list[Item]] = {}
    for item in items(crate):
        if "Serialize" in item.attributes and "Deserialize" in item.attributes:
            both.setdefault(item.name, []).append(item)
    names = {it["witness"]["type"] for _, it in witnessed}
    pairs = {name: (both[name][0], python_type(module, name)) for name in names if len(both.get(name, [])) == 1}
    probes = Probes(crate, features, copies, {item for item, _ in pairs.values()}, ROUND_TRIP)

    counts: Counter[str] = Counter()
    for way, finding in witnessed:
        pair = pairs.get(finding["witness"]["type"])
        if pair is None or pair[1] is None:
            counts["not tried"] += 1
            continue
        item, type = pair

        def through(side: str, text: str, item: Item = item, type: Any = type) -> str | None:
            return through_python(type, text) if side == "python" else (probes.ask(item, text) or {}).get("Ok")

        writer, reader = ("python", "rust") if way == "backward" else ("rust", "python")
        document = json.dumps(finding["witness"]["document"])
        written = through(writer, document)
        read = written and through(reader, written)
        is_confirmed = written is not None and (read is None or not holds(json.loads(written), json.loads(read)))
        counts[finding["rule"] if is_confirmed else "false"] += 1
        print("confirmed" if is_confirmed else "FALSE", finding["message"], document, written, read, file=sys.stderr)
    untried, false = counts.pop("not tried", 0), counts.pop("false", 0)
    print(f"{counts.total()} witnesses are confirmed: {dict(counts)}. {false} are false, and {untried} were not tried")
    return 0 if counts and not false else 1


if __name__ == "__main__":
    sys.exit(main())
