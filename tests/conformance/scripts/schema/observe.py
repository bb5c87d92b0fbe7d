"""observe.py SCHEMA.py LOCK: runs the schema, and fails unless the lock says what CPython and PyYAML would.

It prints the defaults of each struct as they are stored.
"""

import base64
import dataclasses
import enum
import hashlib
import importlib
import json
import math
import sys
from pathlib import Path
from typing import Any

import yaml


def default_of(field: dataclasses.Field[Any]) -> Any:
    return field.default if field.default_factory is dataclasses.MISSING else field.default_factory()


def stored(value: Any) -> Any:
    if isinstance(value, enum.Enum):
        return value.value
    if dataclasses.is_dataclass(value):
        names = [field.name for field in dataclasses.fields(value)]
        return {name: stored(getattr(value, name)) for name in ([value.arm] if hasattr(value, "arm") else names)}
    if isinstance(value, dict):
        return {key: stored(item) for key, item in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return [stored(item) for item in (value if isinstance(value, list | tuple) else sorted(value))]
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    return json.dumps(value) if isinstance(value, float) and not math.isfinite(value) else value


def check_fields(cls: Any, locked: dict[str, Any]) -> None:
    assert [field.name for field in dataclasses.fields(cls)] == list(locked), cls
    for field in dataclasses.fields(cls):
        default, text = default_of(field), locked[field.name].get("default")
        # Python prints a set in the order of its hashes, and a union as its own class says.
        if not isinstance(default, set | frozenset) and not hasattr(default, "arm"):
            assert text == (None if default is dataclasses.MISSING else str(default)), (cls, field.name, text)


def main(schema: Path, lock: Path) -> None:
    sys.path.insert(0, str(schema.parent))
    module = vars(importlib.import_module(schema.stem))
    _, checksum, body = lock.read_text(encoding="utf-8").split("\n", 2)
    types = yaml.safe_load(body)
    assert checksum == f"# checksum<<{hashlib.sha256(repr(types).encode()).hexdigest()}>>"
    defaults = {}
    for name, cls in module.items():
        if isinstance(cls, enum.EnumType) and cls.__module__ == schema.stem:
            members: list[enum.Enum] = list(cls)
            assert [(member.name, member.value) for member in members] == list(types[name]["fields"].items()), cls
        elif isinstance(cls, type) and dataclasses.is_dataclass(cls) and not name.startswith("_"):
            check_fields(cls, types[name]["fields"])
            values = {field.name: default_of(field) for field in dataclasses.fields(cls)}
            defaults[name] = {key: stored(value) for key, value in values.items() if value is not dataclasses.MISSING}
    print(json.dumps(defaults))


main(Path(sys.argv[1]), Path(sys.argv[2]))
