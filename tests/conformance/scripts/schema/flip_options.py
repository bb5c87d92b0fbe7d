"""flip_options.py LOCKSTEP MANUAL: sets each option that a model library lists, and looks for a finding.

An option may pass without one only if the manual lists it as harmless, and a harmless one must not have one.
"""

import dataclasses
import inspect
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import attr
import attrs
import cattrs
import dataclasses_json
import mashumaro.config
import msgspec
import pydantic
import pydantic.v1

IMPORTS = """import attr, attrs, cattrs, dataclasses, dataclasses_json, datetime, far, mashumaro.config, msgspec
import pydantic, pydantic.v1
from typing import Annotated, Literal, Optional, Union
"""
# Each is tried until one gives a finding. The last takes running code.
VALUES = ["True", "False", "2", "'forbid'", "'base64'", "'float'", "'seconds'", "'left_to_right'", "int", "far.value"]
FIELDS = """    x: int | str = FIELD
    user_id: Optional[str] = None
    data: bytes = b''
    took: datetime.timedelta = far.duration
"""


@dataclasses.dataclass
class Place:
    """Somewhere that options are given."""

    harmless_row: str
    names: Iterable[str]
    """A model with `OPTION` for one option, and `FIELD` for a default."""
    model: str
    field: str = "1"


def parameters(function: Callable[..., Any]) -> list[str]:
    all = inspect.signature(function).parameters.values()
    named = [it for it in all if it.kind in (it.KEYWORD_ONLY, it.POSITIONAL_OR_KEYWORD)]
    return [it.name for it in named if it.name not in ("cls", "_cls", "maybe_cls", "self")]


def attributes(config: type) -> list[str]:
    return [name for name, value in vars(config).items() if name[0] != "_" and not isinstance(value, classmethod)]


def struct_options() -> list[str]:
    """`Struct` is written in C, and lists its options in its docstring."""
    listed = (msgspec.Struct.__doc__ or "").split("Configuration")[1].split("Examples")[0]
    return re.findall(r"^(\w+):", listed, re.MULTILINE)


def places() -> list[Place]:
    model, struct = "class A(pydantic.BaseModel):\n", "class A(msgspec.Struct):\n"
    first, plain = "class A(pydantic.v1.BaseModel):\n", "@dataclasses.dataclass\nclass A:\n"
    mixin = "@dataclasses.dataclass\nclass A(mashumaro.DataClassDictMixin):\n"
    as_json, config = "@dataclasses_json.dataclass_json", "    class Config:\n        pass; OPTION\n"
    return [
        Place(
            "pydantic's configuration",
            pydantic.ConfigDict.__optional_keys__,
            model + "    model_config = pydantic.ConfigDict(OPTION)\n",
            "pydantic.Field(1, alias='X')",
        ),
        Place(
            "pydantic's configuration",
            attributes(pydantic.v1.BaseConfig),
            first + config,
            "pydantic.v1.Field(1, alias='X')",
        ),
        Place("pydantic's `Field`", parameters(pydantic.Field), model, "pydantic.Field(OPTION)"),
        Place("pydantic's `Field`", parameters(pydantic.v1.Field), first, "pydantic.v1.Field(OPTION)"),
        Place("msgspec's `Struct`", struct_options(), "class A(msgspec.Struct, OPTION):\n"),
        Place("msgspec's `Meta`", parameters(msgspec.Meta), struct + "    y: Annotated[str, msgspec.Meta(OPTION)]\n"),
        Place("", ["default", "default_factory", "name"], struct, "msgspec.field(OPTION)"),
        Place("attrs' classes", parameters(attrs.define), "@attrs.define(OPTION)\nclass A:\n"),
        Place("attrs' classes", parameters(attr.s), "@attr.s(OPTION)\nclass A:\n", "attr.ib()"),
        Place("attrs' fields", parameters(attrs.field), "@attr.s\nclass A:\n    y = attrs.field(OPTION)\n"),
        Place("cattrs' `Converter`", parameters(cattrs.Converter), "converter = cattrs.Converter(OPTION)\n" + plain),
        Place("", parameters(cattrs.override), plain + "    y: Annotated[int, cattrs.override(OPTION)] = 0\n"),
        Place("`dataclass`", parameters(dataclasses.dataclass), "@dataclasses.dataclass(OPTION)\nclass A:\n"),
        Place("dataclasses' `field`", parameters(dataclasses.field), plain, "dataclasses.field(OPTION)"),
        Place("", parameters(dataclasses_json.dataclass_json), f"{as_json}(OPTION)\n{plain}"),
        Place(
            "",
            parameters(dataclasses_json.config),
            f"{as_json}\n{plain}",
            "dataclasses.field(metadata=dataclasses_json.config(OPTION))",
        ),
        Place(
            "mashumaro's `Config`",
            attributes(mashumaro.config.BaseConfig),
            mixin + config,
            "dataclasses.field(default=1, metadata={'alias': 'X'})",
        ),
    ]


def harmless_options(manual: Path) -> dict[str, set[str]]:
    table = manual.read_text(encoding="utf-8").split("### Harmless options")[1].split("\n## ")[0]
    rows = (line.split(" | ") for line in table.splitlines() if line.startswith("| "))
    return {name.removeprefix("| "): set(re.findall(r"`(\w+)`", options)) for name, options in rows}


def has_finding(lockstep: str, folder: Path, place: Place, option: str) -> bool:
    text = IMPORTS + (place.model + FIELDS).replace("FIELD", place.field)
    for file, given in [("old.py", ""), ("new.py", option)]:
        (folder / file).write_text(text.replace("OPTION", given))
    command = [lockstep, "check-schema", "new.py", "--against", "old.py", "--compatibility", "full", "--format", "json"]
    return bool(json.loads(subprocess.run(command, cwd=folder, capture_output=True, check=False).stdout)["findings"])


def main(lockstep: str, manual: Path) -> None:
    harmless, faults, found, passed = harmless_options(manual), [], 0, 0
    with tempfile.TemporaryDirectory() as folder:
        for place in places():
            names = list(place.names)
            assert names, place
            for name in names:
                is_harmless = name in harmless.get(place.harmless_row, ())
                values = VALUES[:2] if is_harmless else VALUES
                noticed = (it for it in values if has_finding(lockstep, Path(folder), place, f"{name}={it}"))
                value = next(noticed, None)
                if is_harmless != (value is None):
                    faults.append(f"{name}={value} in {place.model!r} with {place.field}")
                found, passed = found + (not is_harmless), passed + is_harmless
    if faults:
        raise SystemExit("\n".join(["a finding is missing, or a harmless option has one:", *faults]))
    print(f"{found} options give a finding, and {passed} are listed as harmless and give none")


main(sys.argv[1], Path(sys.argv[2]))
