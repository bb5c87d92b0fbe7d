"""random_models.py LOCKSTEP COUNT: edits seeded random models, and tries the verdicts with pydantic and msgspec.

One version writes random documents and the other reads them. If Lockstep calls the edit compatible in that direction,
every document must be read. Every witness must break, and few of the proven breaks may lack both a witness and a
document that is refused. Verdicts against the old source and against its lock must be the same.
"""

import collections
import copy
import datetime
import decimal
import importlib
import json
import random
import subprocess
import sys
import tempfile
import types
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from libraries import shows_break

DOCUMENTS = 25
# The share of proven breaks for which no document need be found.
UNCONFIRMED = 0.05
PAIRS_PER_RUN = 50
NAMES = ["a", "b_c", "d2", "e_f_g", "h"]
KEYS = ["a", "bC", "b_c", "key", "old"]
SAMPLES: dict[str, list[Any]] = {
    "int": [-3, 0, 1, 5, 10, 2**40],
    "float": [-0.5, 0.0, 1.0, 2.5, 10.0],
    "str": ["", "a", "b", "7", "longer text"],
    "bool": [True, False],
    "Any": [None, 1, "x", [1], {"k": 1}],
    "datetime": [datetime.datetime(2024, 2, 29, 1, 2, 3)],
    "date": [datetime.date(2024, 2, 29)],
    "UUID": [uuid.UUID(int=1)],
    "Decimal": [decimal.Decimal("1.50")],
}
DEFAULTS = {"int": "1", "float": "2.5", "str": "'a'", "bool": "False", "Any": "None", "Optional": "None"}
BOUNDS = {
    "int": ["ge=0", "ge=1", "gt=0", "gt=-1", "le=5", "lt=5", "le=10", "multiple_of=5"],
    "float": ["ge=0", "gt=0", "le=2.5", "lt=2.5"],
    "str": ["min_length=1", "max_length=1", "max_length=20", "pattern='^a'"],
    "list": ["min_length=1", "max_length=1", "max_length=2"],
}
OPTIONS = {
    "pydantic": ["extra='forbid'", "extra='allow'", "alias_generator=to_camel", "populate_by_name=True", "strict=True"],
    "msgspec": [
        "forbid_unknown_fields=True",
        "array_like=True",
        "rename='camel'",
        "omit_defaults=True",
        "tag=True",
        "tag_field='kind'",
    ],
}
IMPORTS = """import enum, msgspec, pydantic
from datetime import date, datetime
from decimal import Decimal
from typing import Annotated, Any, Literal, Optional, Union
from uuid import UUID
from pydantic.alias_generators import to_camel
"""


@dataclass
class Type:
    head: str
    parts: list["Type"] = field(default_factory=list)
    values: list[str] = field(default_factory=list)
    bound: str = ""


@dataclass
class Field:
    name: str
    type: Type
    has_default: bool
    key: str = ""
    """Which of the library's ways gives the key."""
    key_option: str = ""


@dataclass
class Model:
    name: str
    fields: list[Field]
    options: list[str]


@dataclass
class Schema:
    """A model holds only those before it."""

    library: str
    members: list[str]
    models: list[Model]


class Maker:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.schema = Schema(self.random.choice(list(OPTIONS)), ["a", "b"], [])
        for name in "ABD":
            count = len(self.schema.models)
            fields = [self.field(it, count) for it in self.random.sample(NAMES, self.random.randint(1, 3))]
            options = self.random.sample(OPTIONS[self.schema.library], self.random.randint(0, 2))
            self.schema.models.append(Model(name, fields, options))

    def type(self, models: int, depth: int = 0) -> Type:
        heads = ["int", "int", "str", "str", "float", "Literal", "E", *SAMPLES, *["model"] * 3 * models]
        # msgspec 0.23 crashes on a union of a tuple and a constrained type.
        containers = ["list", "Optional", "Optional", "Union", "Union", "dict"] + ["tuple"] * (
            self.schema.library != "msgspec"
        )
        head = self.random.choice(heads + containers * (2 - depth))
        if head == "model":
            return Type(head, values=[str(self.random.randrange(models))])
        arity = {"list": 1, "Optional": 1, "dict": 1, "Union": 2, "tuple": 2}.get(head, 0)
        bound = self.random.choice(BOUNDS[head]) if head in BOUNDS and self.random.random() < 0.3 else ""
        values = self.random.sample(["a", "b", "c"], self.random.randint(1, 2)) if head == "Literal" else []
        return Type(head, [self.type(models, depth + 1) for _ in range(arity)], values, bound)

    def field(self, name: str, models: int) -> Field:
        made = Field(name, self.type(models), self.random.random() < 0.5)
        if self.random.random() < 0.2:
            self.rekey(made)
        return made

    def rekey(self, target: Field) -> None:
        target.key = self.random.choice([*KEYS, ""])
        target.key_option = self.random.choice(["alias", "alias", "choices"])

    def retype(self, old: Type, models: int) -> Type:
        choice = self.random.randrange(7)
        if choice < 2 and old.parts:
            place = self.random.randrange(len(old.parts))
            old.parts[place] = self.retype(old.parts[place], models)
        elif choice < 3 and old.head in BOUNDS:
            old.bound = self.random.choice([*BOUNDS[old.head], ""])
        elif choice < 4 and old.parts:
            return self.random.choice(old.parts)
        elif choice < 5:
            return Type("Union", [old, self.type(models, 1)])
        else:
            return Type("Optional", [old]) if choice == 5 else self.type(models, 1)
        return old

    def edit(self) -> None:
        place = self.random.randrange(len(self.schema.models))
        model = self.schema.models[place]
        target, free = (
            self.random.choice(model.fields),
            [it for it in NAMES if it not in {f.name for f in model.fields}],
        )
        match self.random.randrange(14):
            case 0 | 1 if free:
                model.fields.insert(self.random.randint(0, len(model.fields)), self.field(free[0], place))
            case 2 if len(model.fields) > 1:
                model.fields.remove(target)
            case 3 if free:
                target.key, target.key_option, target.name = target.key or target.name, "alias", free[0]
            case 4:
                self.rekey(target)
            case 5:
                target.has_default = not target.has_default
            case 6 | 7:
                option = self.random.choice(OPTIONS[self.schema.library])
                model.options = [it for it in model.options if it != option] + [option] * (option not in model.options)
            case 8:
                self.random.shuffle(model.fields)
            case 9 if place < len(self.schema.models) - 1:
                model.name += "2"
            case 10:
                self.schema.members = self.random.sample(["a", "b", "c"], self.random.randint(1, 3))
            case _:
                target.type = self.retype(target.type, place)


def spell(schema: Schema, ty: Type, suffix: str) -> str:
    inside = ", ".join([*(spell(schema, part, suffix) for part in ty.parts), *map(repr, ty.values)])
    if ty.head == "model":
        return schema.models[int(ty.values[0])].name + suffix
    text = (
        "E" + suffix if ty.head == "E" else f"{ty.head}[{'str, ' * (ty.head == 'dict')}{inside}]" if inside else ty.head
    )
    marker = "pydantic.Field" if schema.library == "pydantic" else "msgspec.Meta"
    return f"Annotated[{text}, {marker}({ty.bound})]" if ty.bound else text


def is_optional(it: Field) -> bool:
    return it.has_default and it.type.head in DEFAULTS and not it.type.bound


def source(schema: Schema, suffix: str) -> str:
    """`suffix` follows the name of each class, so that many schemas can share a file."""
    text = f"class E{suffix}(enum.Enum):\n" + "".join(f"    {it.upper()} = {it!r}\n" for it in schema.members)
    for model in schema.models:
        base = "pydantic.BaseModel" if schema.library == "pydantic" else "msgspec.Struct, kw_only=True"
        text += f"class {model.name}{suffix}({', '.join([base, *model.options])}):\n"
        for it in model.fields:
            arguments = [f"default={DEFAULTS[it.type.head]}"] if is_optional(it) else []
            if it.key and schema.library == "msgspec":
                arguments.append(f"name={it.key!r}")
            elif it.key and it.key_option == "choices":
                arguments.append(
                    f"serialization_alias={it.key!r}, validation_alias=pydantic.AliasChoices({it.key!r}, {it.name!r})"
                )
            elif it.key:
                arguments.append(f"alias={it.key!r}")
            specifier = "pydantic.Field" if schema.library == "pydantic" else "msgspec.field"
            text += f"    {it.name}: {spell(schema, it.type, suffix)} = {specifier}({', '.join(arguments)})\n"
    return text


class Version:
    """A schema that its library has loaded. It raises if the library refuses the definitions."""

    def __init__(self, schema: Schema, suffix: str, side: str) -> None:
        self.schema, self.suffix, self.source = schema, suffix, source(schema, suffix)
        self.module = sys.modules[side + suffix] = types.ModuleType(side + suffix)
        exec(IMPORTS + self.source, vars(self.module))
        self.library = importlib.import_module(schema.library)
        self.readers: list[Callable[[bytes], Any]] = [
            root.model_validate_json if schema.library == "pydantic" else self.library.json.Decoder(root).decode
            for root in (self.named(model.name) for model in schema.models)
        ]
        for model in schema.models if schema.library == "pydantic" else []:
            keys = [it.serialization_alias or name for name, it in self.named(model.name).model_fields.items()]
            if len(set(keys)) < len(keys):
                raise TypeError("two fields are written under one key")

    def named(self, name: str) -> Any:
        return getattr(self.module, name + self.suffix)

    def value(self, ty: Type, chance: random.Random) -> Any:
        parts = [self.value(part, chance) for part in ty.parts]
        match ty.head:
            case "model":
                model = self.schema.models[int(ty.values[0])]
                given = {it.name: self.value(it.type, chance) for it in model.fields}
                given |= {
                    it.name: eval(DEFAULTS[it.type.head])
                    for it in model.fields
                    if is_optional(it) and chance.random() < 0.4
                }
                made = self.named(model.name)
                if self.schema.library == "msgspec":
                    return made(**given)
                instance = made.model_construct()
                vars(instance).update(given)
                return instance
            case "E":
                return chance.choice(list(self.named("E")))
            case "Literal":
                return chance.choice(ty.values)
            case "Optional" | "Union":
                return chance.choice(parts + [None] * (ty.head == "Optional"))
            case "list":
                return parts * chance.randrange(4)
            case "dict":
                return {"k": parts[0]}
            case "tuple":
                return tuple(parts)
        return chance.choice(SAMPLES[ty.head])

    def write(self, value: Any) -> bytes:
        if self.schema.library == "msgspec":
            return bytes(self.library.json.encode(value))
        return bytes(value.model_dump_json(by_alias=True, warnings=False), "utf-8")

    def refuses(self, root: int, document: bytes) -> bool:
        try:
            self.readers[root](document)
        except ValueError:
            return True
        return False

    def documents(self, root: int, chance: random.Random) -> list[bytes]:
        """Each has been read by this version and written again, so it is one that this version stores."""
        drafts = (self.write(self.value(Type("model", values=[str(root)]), chance)) for _ in range(DOCUMENTS))
        written = (self.write(self.readers[root](draft)) for draft in drafts if not self.refuses(root, draft))
        return [document for document in written if not self.refuses(root, document)]

    def refused_by(self, reader: "Version", chance: random.Random) -> bytes | None:
        """A model that kept its name may be the top of a document. One that did not is found only through others."""
        models = enumerate(zip(self.schema.models, reader.schema.models, strict=True))
        roots = (root for root, (ours, theirs) in models if ours.name == theirs.name)
        return next((it for root in roots for it in self.documents(root, chance) if reader.refuses(root, it)), None)


def pair(seed: int) -> tuple[Version, Version]:
    for attempt in range(1000):
        maker = Maker(seed * 1000 + attempt)
        old = copy.deepcopy(maker.schema)
        for _ in range(maker.random.choice([1, 1, 2])):
            maker.edit()
        try:
            return Version(old, f"_{seed}", "old"), Version(maker.schema, f"_{seed}", "new")
        except (SyntaxError, TypeError, ValueError):
            continue
    raise SystemExit(f"seed {seed} gives no model that its library takes")


def breaks_by_seed(lockstep: str, folder: Path, old: str, direction: str) -> dict[int, list[dict[str, Any]]]:
    """Each finding's approval names a class, which ends in the seed."""
    command = [lockstep, "check-schema", "new.py", "--against", old, "--compatibility", direction, "--format", "json"]
    breaks = collections.defaultdict(list)
    for found in json.loads(subprocess.run(command, cwd=folder, capture_output=True, check=False).stdout)["findings"]:
        if found["bump"] in ("major", "refused"):
            name = found["approval"].split("at: ")[1].split(",")[0].split(".")[0]
            breaks[int(name.rsplit("_", 1)[1])].append(found)
    return dict(breaks)


def judge(writer: Version, reader: Version, breaks: list[dict[str, Any]], direction: str, seed: int) -> tuple[str, str]:
    """What kind of verdict it is, and what is wrong with it, if anything is."""
    refused = writer.refused_by(reader, random.Random(seed))
    if not breaks:
        return "compatible", f"{refused!r} is refused" if refused else ""
    witnesses = [found["witness"] for found in breaks if found["witness"]]
    for witness in witnesses:
        if not shows_break(witness, writer.module, reader.module, may_drop=direction == "forward"):
            return "false", f"{witness} shows no break"
    if witnesses or refused or set(writer.schema.members) - set(reader.schema.members):
        return "witnessed" if witnesses else "seen", ""
    return "unproven" if all(found["rule"] == "unproven" for found in breaks) else "unconfirmed", ""


def try_pairs(lockstep: str, seeds: range, counts: collections.Counter[str]) -> list[str]:
    pairs, faults = {seed: pair(seed) for seed in seeds}, []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for side, file in enumerate(["old.py", "new.py"]):
            (folder / file).write_text(IMPORTS + "".join(both[side].source for both in pairs.values()))
        subprocess.run(
            [lockstep, "schema", "old.py", "-t", "lock", "-o", "old.yaml"], cwd=folder, check=True, capture_output=True
        )
        for direction, order in [("backward", 1), ("forward", -1)]:
            breaks, by_lock = (breaks_by_seed(lockstep, folder, old, direction) for old in ["old.py", "old.yaml"])
            for seed, both in pairs.items():
                writer, reader = both[::order]
                kind, fault = judge(writer, reader, breaks.get(seed, []), direction, seed)
                counts[kind] += 1
                if (seed in breaks) != (seed in by_lock):
                    fault = "the lock gives another verdict"
                if fault:
                    faults.append(f"seed {seed}, {direction}: {fault}\n{both[0].source}-- became --\n{both[1].source}")
    return faults


def main(lockstep: str, count: int) -> None:
    counts: collections.Counter[str] = collections.Counter()
    runs = (range(first, first + PAIRS_PER_RUN) for first in range(0, count, PAIRS_PER_RUN))
    faults = [fault for seeds in runs for fault in try_pairs(lockstep, seeds, counts)]
    proven = counts["witnessed"] + counts["seen"] + counts["unconfirmed"]
    summary = (
        f"{counts['compatible']} compatible verdicts had no document refused; of {proven} proven breaks, "
        f"{counts['witnessed']} had witnesses that break, and {counts['seen']} more had a document refused; "
        f"{counts['unproven']} more verdicts were unproven"
    )
    if faults or not counts["compatible"] or not counts["witnessed"] or counts["unconfirmed"] > UNCONFIRMED * proven:
        raise SystemExit("\n".join([*faults[:8], f"{len(faults)} wrong verdicts of {counts.total()}", summary]))
    print(summary)


main(sys.argv[1], int(sys.argv[2]))
