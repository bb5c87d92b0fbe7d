"""Print, as JSON, the stored keys of a package's models, as their own libraries see them.

usage: model_oracle.py RUNTIME_DIR MODULE

RUNTIME_DIR holds MODULE and its dependencies (`pip install --target`). MODULE and everything below it is IMPORTED.
The result maps the `module.qualname` of each pydantic model, msgspec Struct, attrs class, TypedDict and dataclass that
is defined there to {stored key: whether it is required}. A stored key is the one written when aliases are used.
"""

import dataclasses
import importlib
import json
import pkgutil
import sys
import typing
from collections.abc import Iterator
from types import ModuleType
from typing import Any


def modules(name: str) -> Iterator[ModuleType]:
    top = importlib.import_module(name)
    yield top
    for found in pkgutil.walk_packages(getattr(top, "__path__", []), f"{name}."):
        yield importlib.import_module(found.name)


def classes(scope: Any, module: str, prefix: str = "") -> Iterator[type]:
    for name, value in list(vars(scope).items()):
        if isinstance(value, type) and value.__module__ == module and value.__qualname__ == prefix + name:
            yield value
            yield from classes(value, module, f"{prefix}{name}.")


def typed_dict_keys(cls: Any) -> dict[str, bool]:
    # `__required_keys__` is wrong under `from __future__ import annotations`, so read the markers themselves.
    def is_required(key: str, hint: Any) -> bool:
        while typing.get_origin(hint) is typing.Annotated:
            hint = typing.get_args(hint)[0]
        marker = getattr(typing.get_origin(hint), "_name", None)
        return {"Required": True, "NotRequired": False}.get(marker or "", key in cls.__required_keys__)

    stand_ins: dict[str, Any] = {}  # for names imported only under TYPE_CHECKING
    while True:
        try:
            hints = typing.get_type_hints(cls, localns=stand_ins, include_extras=True)
            return {key: is_required(key, hint) for key, hint in hints.items()}
        except NameError as error:
            if error.name in stand_ins:
                raise
            stand_ins[str(error.name)] = list


def renamed_keys(cls: Any) -> dict[str, str]:
    """The key of each field of a dataclass, if dataclasses-json or mashumaro stores it."""
    if hasattr(cls, "__mashumaro_to_dict__"):
        schema = importlib.import_module("mashumaro.jsonschema.schema").Instance(cls)
        return {name: schema.derive(type=ty, name=name).alias for name, ty, *_ in schema.fields()}
    if hasattr(cls, "dataclass_json_config"):
        overrides = importlib.import_module("dataclasses_json.core")._user_overrides_or_exts(cls)
        return {name: it.letter_case(name) for name, it in overrides.items() if it.letter_case}
    return {}


def keys(cls: Any) -> dict[str, bool] | None:
    if hasattr(cls, "__is_pydantic_dataclass__"):
        schema = importlib.import_module("pydantic").TypeAdapter(cls).json_schema(mode="serialization")
        return {key: key in schema.get("required", ()) for key in schema["properties"]}
    if hasattr(cls, "__pydantic_root_model__"):
        if cls.__pydantic_root_model__:
            return None
        cls.model_rebuild(raise_errors=False)
        return {f.serialization_alias or f.alias or name: f.is_required() for name, f in cls.model_fields.items()}
    if hasattr(cls, "__struct_fields__"):
        return {f.encode_name: f.required for f in importlib.import_module("msgspec.structs").fields(cls)}
    if hasattr(cls, "__attrs_attrs__"):
        return {f.name: f.default is importlib.import_module("attr").NOTHING for f in cls.__attrs_attrs__}
    if hasattr(cls, "__required_keys__"):
        return typed_dict_keys(cls)
    if dataclasses.is_dataclass(cls):
        renamed = renamed_keys(cls)
        missing = dataclasses.MISSING
        return {renamed.get(f.name, f.name): f.default is f.default_factory is missing for f in dataclasses.fields(cls)}
    return None


def main(runtime: str, name: str) -> None:
    sys.path.insert(0, runtime)
    sys.dont_write_bytecode = True
    found = {
        f"{cls.__module__}.{cls.__qualname__}": keys(cls)
        for module in modules(name)
        for cls in classes(module, module.__name__)
    }
    json.dump({name: fields for name, fields in found.items() if fields is not None}, sys.stdout, indent=1)
    print()


if __name__ == "__main__":
    main(*sys.argv[1:3]) if len(sys.argv) == 3 else sys.exit(__doc__)
