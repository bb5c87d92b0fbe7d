"""random_modules.py LOCKSTEP COUNT: reads seeded random modules. Each value must be CPython's, or unknown."""

import dataclasses
import enum
import importlib
import json
import random
import subprocess
import sys
import tempfile
import warnings
from collections import Counter
from pathlib import Path
from typing import Any

IMPORTS = "from dataclasses import *\nfrom enum import *\nfrom typing import *\n"
NUMBERS = ["K", "L", "M"]
OPERATORS = ["+", "-", "*", "//", "%", "/", "&", "|", "^", "<<", "**"]
CHANGES = [
    "{n} = {e}", "{n} = {e}", "{n} += {e}", "{n} *= {e}", "{n}: Final = {e}", "{n}, _ = {e}, 0", "(({n} := {e}))",
    "if len('ab') > {i}:\n    {n} = {e}", "for _ in range({i}):\n    {n} += 1", "if TYPE_CHECKING:\n    {n} = {e}",
    "try:\n    {n} = {e}\n    1 // {i}\n    {n} = {e}\nexcept Exception:\n    pass",
    "def bump():\n    global {n}\n    {n} = {e}\nbump()", "globals()['{n}'] = {e}",
    "from OTHER import *", "from OTHER import {n}", "import OTHER\n{n} = OTHER.L", "import OTHER\nOTHER.K = {e}",
    "D.append({e})", "D += [{e}]", "D[0] = {e}", "D = D + [{e}]", "D = [{e}, *D]", "E = D\nE.append({e})",
    "def fill(items):\n    items.append({e})\nfill(D)", "def has(x):\n    return x in D", "SIZE = len(D)",
    "[D.append(x) for x in range({i})]", "T['a'] = {e}", "T = {{**T, 1: {e}, True: 2}}", "T['list'].append({e})",
]  # fmt: skip
MEMBERS = [
    "{m} = auto()", "{m} = auto()", "{m} = {e}", "{m} = {i}", "{m} = {i}.0", "{m} = True", "{m} = 'x{i}'", "{m} = A",
    "{m} = {m}2 = auto()", "{m} = nonmember({i})", "{m} = member({i})", "__{m} = {i}", "{m} = lambda self: 1",
    "_ignore_ = '{m} other'\n    {m} = 9", "{m}: int = {i}", "if {i}:\n        {m} = {i}", "{m}, {m}2 = 20, 21",
]  # fmt: skip
FIELDS = [
    "{f}: Any", "{f}: Any = {e}", "{f}: Any = {e}", "{f}: Any = field(default={e})", "{f}: Any = field()",
    "{f}: Any = field(default=MISSING)", "{f}: Any = field(default_factory=lambda: list(D))", "({f}): Any = {e}",
    "{f}: Any = field(default_factory=lambda: dict(T))", "{f}: Any = field(default_factory=lambda: {e})",
    "{f}: ClassVar[int] = {e}", "{f}: InitVar[int] = {i}", "{f} = {e}", "{f}: Any = {e}\n    {f} += 1", "K = {i}",
    "{f}: Any = {e}\n    del {f}", "__{f}: Any = {e}", "if TYPE_CHECKING:\n        {f}: Any = 1", "{f}: Any = Kind.A",
    "{f}: Any = Kind.A.value", "{f}: Any = ({e}, 'a' + 'b')", "{f}: Any = field(default_factory=lambda: C0())",
]  # fmt: skip
DECORATORS = ["@dataclass(kw_only=True)", "@dataclass(kw_only=True, slots=True)", "@record", "@wrapped", ""]


def expression(rng: random.Random, depth: int = 2) -> str:
    if depth == 0 or rng.random() < 0.5:
        return rng.choice([*NUMBERS, "-K", str(rng.randint(-3, 5)), "3", "1.5", "True"])
    operator = rng.choice(OPERATORS)
    right = rng.choice(["1", "2"]) if operator in ("**", "<<") else expression(rng, depth - 1)
    return f"({expression(rng, depth - 1)} {operator} {right})"


def fill(rng: random.Random, forms: list[str], **names: str) -> str:
    return rng.choice(forms).format(n=rng.choice(NUMBERS), e=expression(rng), i=rng.randint(0, 3), **names)


def modules(rng: random.Random) -> tuple[str, str]:
    other = "K, M = 11, 12\nL = 13\n" + rng.choice(["", "__all__ = ['L']\n", "__all__ = []\n", "K = 14\nK -= 7\n"])
    lines = [IMPORTS, "K = 2\nL = 3\nM = 5\nD = [1]\nT = {'a': 1, 'list': []}"]
    lines += ["record = dataclass(kw_only=True)\ndef wrapped(cls):\n    return dataclass(cls, kw_only=True)"]
    lines += [fill(rng, CHANGES) for _ in range(rng.randint(0, 2))]
    bases = rng.choice(["Enum", "Enum", "IntEnum", "str, Enum", "float, Enum", "StrEnum", "IntFlag"])
    lines += [f"class Kind({bases}):\n    A = auto()"]
    lines += ["    " + fill(rng, MEMBERS, m=name) for name in "BCD"[: rng.randint(0, 3)]]
    for index in range(3):
        parents = ", ".join(f"C{base}" for base in reversed(range(index)) if rng.random() < 0.6)
        lines += [rng.choice(DECORATORS if parents else DECORATORS[:-1]), f"class C{index}({parents}):\n    pass"]
        lines += ["    " + fill(rng, FIELDS, f=name) for name in rng.sample("wxyz", rng.randint(0, 3))]
        lines += [fill(rng, CHANGES) for _ in range(rng.random() < 0.3)]
    return "\n".join(lines) + "\n", other


def stored(value: Any) -> Any:
    if isinstance(value, enum.Enum):
        return value.value
    if dataclasses.is_dataclass(value):
        return {field.name: stored(getattr(value, field.name)) for field in dataclasses.fields(value)}
    if isinstance(value, dict):
        return {key: stored(item) for key, item in value.items()}
    return [stored(item) for item in value] if isinstance(value, list | tuple) else value


def same(ours: Any, theirs: Any) -> bool:
    return json.dumps(ours) == json.dumps(stored(theirs))


def compare(found: dict[str, Any], cls: Any, counts: Counter[str]) -> None:
    if found["kind"] == "opaque":
        counts["unknown"] += 1
    elif issubclass(cls, enum.Enum):
        ours = {name: it["value"] for it in found["members"] for name in [it["name"], *it["aliases"]]}
        assert same(dict(sorted(ours.items())), dict(sorted(cls.__members__.items()))), (cls, ours)
        counts["equal"] += len(ours)
    else:
        assert [it["name"] for it in found["fields"]] == [it.name for it in dataclasses.fields(cls)], cls
        for field, real in zip(found["fields"], dataclasses.fields(cls), strict=True):
            factory = real.default_factory
            is_required = real.default is dataclasses.MISSING and factory is dataclasses.MISSING
            assert field.get("required", field["default"] is None) == is_required, (cls, real.name)
            if field["default"]:
                value = real.default if factory is dataclasses.MISSING else factory()
                assert same(field["default"]["value"], value), (cls, real.name, field["default"], value)
            counts["equal" if field["default"] or is_required else "unknown"] += 1


def check(lockstep: str, folder: Path, seed: int, counts: Counter[str]) -> None:
    text, other = modules(random.Random(seed))
    path = folder / f"main{seed}.py"
    path.write_text(text.replace("OTHER", f"other{seed}"))
    (folder / f"other{seed}.py").write_text(other)
    importlib.invalidate_caches()
    try:
        module = importlib.import_module(path.stem)
        for cls in (module.C0, module.C1, module.C2):
            stored([it.default_factory() for it in dataclasses.fields(cls) if callable(it.default_factory)])
    except (ArithmeticError, AttributeError, NameError, RecursionError, TypeError, ValueError):
        return
    run = subprocess.run([lockstep, "schema", path, "-t", "json"], capture_output=True, text=True, check=False)
    assert run.returncode in (0, 2), run.stderr
    counts["refused" if run.returncode else "read"] += 1
    for found in json.loads(run.stdout)["types"] if run.stdout else []:
        try:
            compare(found, getattr(module, found["name"]), counts)
        except AssertionError as error:
            sys.exit(f"seed {seed}: {error}\n{text}\n# OTHER\n{other}")


def main(lockstep: str, count: int) -> None:
    warnings.simplefilter("ignore")
    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        sys.path.insert(0, folder)
        for seed in range(count):
            check(lockstep, Path(folder), seed, counts)
    assert counts["equal"] > 2 * (counts["unknown"] + counts["refused"]), counts
    print(
        f"{counts['read']} modules: {counts['equal']} fields and members equal CPython's, "
        f"{counts['unknown']} are unknown, and {counts['refused']} more modules are refused"
    )


main(sys.argv[1], int(sys.argv[2]))
