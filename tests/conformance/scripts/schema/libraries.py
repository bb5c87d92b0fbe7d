"""Reads and writes documents with the real model libraries, and tells whether two versions read one alike.

An attrs class or a plain dataclass is stored by its module's `converter`, or else by cattrs' converter for JSON.
"""

import dataclasses
import enum
import importlib.util
import json
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

import attrs
import cattrs.preconf.json
import msgspec
import pydantic
import pydantic.v1


@dataclasses.dataclass(frozen=True)
class Codec:
    """How one version reads and writes JSON when it is given no options."""

    read: Callable[[str], Any]
    write: Callable[[Any], str | bytes]

    def dump(self, value: Any) -> str:
        written = self.write(value)
        return written.decode() if isinstance(written, bytes) else written


@dataclasses.dataclass(frozen=True)
class Instance:
    """An instance of a model, apart from its library."""

    kind: type
    fields: dict[str, Any]
    extras: dict[str, Any] = dataclasses.field(default_factory=dict)


def load(path: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(f"{path.parent.name}_{path.stem}", path)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    exec(compile(path.read_text(encoding="utf-8"), path, "exec"), vars(module))
    return module


def derives(kind: Any, base: type) -> bool:
    return isinstance(kind, type) and issubclass(kind, base)


def codec(module: ModuleType, name: str) -> Codec:
    doc: Any = getattr(module, name)
    if derives(doc, pydantic.v1.BaseModel):
        return Codec(doc.parse_raw, doc.json)
    if derives(doc, msgspec.Struct):
        return Codec(lambda text: msgspec.json.decode(text, type=doc), msgspec.json.encode)
    if hasattr(doc, "__mashumaro_from_dict__"):
        return Codec(lambda text: doc.from_dict(json.loads(text)), lambda value: json.dumps(value.to_dict()))
    if hasattr(doc, "dataclass_json_config") or hasattr(doc, "from_json"):
        return Codec(doc.from_json, doc.to_json)
    if derives(doc, pydantic.BaseModel):
        return Codec(doc.model_validate_json, doc.model_dump_json)
    if "pydantic" in Path(module.__file__ or "").read_text(encoding="utf-8"):
        adapter = pydantic.TypeAdapter(doc)
        return Codec(adapter.validate_json, adapter.dump_json)
    converter: Any = getattr(module, "converter", None) or cattrs.preconf.json.make_converter()
    return Codec(lambda text: converter.loads(text, doc), converter.dumps)


def plain(value: Any) -> Any:
    """A value without what is no part of its meaning, such as the kind of a sequence."""
    if isinstance(value, pydantic.SecretStr | pydantic.SecretBytes):
        return value.get_secret_value()
    if isinstance(value, Path):
        return str(value)
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, set | frozenset):
        return sorted(map(plain, value), key=repr)
    names = field_names(value)
    if names is None:
        return value
    fields = {name: plain(getattr(value, name)) for name in names if hasattr(value, name)}
    return Instance(type(value), fields, plain(getattr(value, "model_extra", None) or {}))


def field_names(value: object) -> list[str] | None:
    kind: Any = type(value)
    if derives(kind, pydantic.BaseModel):
        return list(kind.model_fields)
    if derives(kind, pydantic.v1.BaseModel):
        return list(kind.__fields__)
    if derives(kind, msgspec.Struct):
        return list(kind.__struct_fields__)
    if attrs.has(kind):
        return list(attrs.fields_dict(kind))
    return [field.name for field in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else None


def is_counterpart(one: type, other: type) -> bool:
    """Whether two classes have the same name, or one is the other renamed."""
    is_renamed = not any(hasattr(sys.modules[a.__module__], b.__name__) for a, b in [(one, other), (other, one)])
    return one.__name__ == other.__name__ or is_renamed


def is_same(meant: Any, read: Any, may_drop: bool) -> bool:
    """Whether `read` holds what was meant. Old code may drop a field that it does not know, and new code may not."""
    if isinstance(meant, Instance) and isinstance(read, Instance):
        held, found = meant.fields | meant.extras, read.fields | read.extras
        lost, gained = [name for name in held if name not in found], [name for name in found if name not in held]
        renames = dict(zip(lost, gained, strict=True)) if len(lost) == len(gained) else {}
        pairs = [(item, renames.get(name, name)) for name, item in held.items()]
        return is_counterpart(meant.kind, read.kind) and all(
            is_same(item, found[name], may_drop) if name in found else may_drop for item, name in pairs
        )
    if isinstance(meant, enum.Enum) and isinstance(read, enum.Enum):
        return type(read).__members__.get(meant.name, read) is read
    meant, read = (it.value if isinstance(it, enum.Enum) else it for it in (meant, read))
    meant, read = (it.fields if isinstance(it, Instance) else it for it in (meant, read))
    if isinstance(meant, dict) and isinstance(read, dict):
        return is_same(list(meant), [key for key in meant if key in read], may_drop) and all(
            is_same(item, read[key], may_drop) for key, item in meant.items()
        )
    if isinstance(meant, list) and isinstance(read, list):
        return len(meant) == len(read) and all(is_same(a, b, may_drop) for a, b in zip(meant, read, strict=True))
    return isinstance(meant, bool) == isinstance(read, bool) and bool(meant == read)


def failure(target: Codec, text: str, meant: Any, may_drop: bool) -> str | None:
    """What goes wrong when the target reads a document."""
    try:
        read = plain(target.read(text))
    except Exception as error:
        return f"refused with {type(error).__name__}"
    return None if is_same(meant, read, may_drop) else "misread"


def accepts(version: Codec, text: str) -> bool:
    try:
        version.read(text)
    except Exception:
        return False
    return True


def shows_break(witness: dict[str, Any], source: ModuleType, target: ModuleType, may_drop: bool) -> bool:
    """Whether `source` takes a finding's witness, and `target` refuses or misreads it."""
    own, other = (codec(module, witness["type"]) for module in (source, target))
    text = json.dumps(witness["document"])
    return accepts(own, text) and failure(other, text, plain(own.read(text)), may_drop) is not None
