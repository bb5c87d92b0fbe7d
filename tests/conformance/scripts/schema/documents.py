"""documents.py SCHEMA.py LIBRARY COUNT: prints documents of the schema's `Document`, as pydantic or msgspec sees them.

Each line is `[given, written]`: a document, and what the library writes after reading it, or `null` if it refuses it.
The library wrote each document that starts a group. The rest of the group are that one with a random edit.
"""

import copy
import importlib
import json
import random
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

RANDOM = random.Random(1)
EDITS = 8
# What the schemas' computed defaults give. Generated types leave such a field absent.
COMPUTED = "computed"
TEXTS = ["", "a", "é\U0001f600", "7b", 'say "hi"\n']
OTHERS: list[Any] = [None, True, -1, 0, 3, 101, 2.5, "", "word", [], [0, 0, 0], {}, {"a": [1, None]}]
FORMATS = {
    "date-time": ["2024-02-29T23:59:01", "2024-02-29T00:00:00.25Z", "1999-01-01T10:00:00-05:30"],
    "date": ["2024-02-29"],
    "time": ["23:59:01.5"],
    "duration": ["P3DT1.5S", "-PT1S"],
    "uuid": ["123e4567-e89b-42d3-a456-426614174000"],
    "uri": ["https://example.org/a?b", "file:///a/b"],
}


def invent(schema: dict[str, Any], definitions: dict[str, Any], depth: int = 0) -> Any:
    """A value that is likely to fit a JSON Schema."""

    def inner(part: Any) -> Any:
        return invent(part if isinstance(part, dict) else {}, definitions, depth + 1)

    count = RANDOM.randrange(3) if depth < 9 else 0
    if "$ref" in schema:
        return invent(definitions[schema["$ref"].split("/")[-1]], definitions, depth)
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        return inner(RANDOM.choice(choices))
    if "const" in schema or "enum" in schema:
        return RANDOM.choice(schema.get("enum") or [schema["const"]])
    match schema.get("type"):
        case "object" if "properties" in schema:
            keys = [
                key for key in schema["properties"] if key in schema.get("required", ()) or RANDOM.random() < count / 3
            ]
            extra = {"x-extra": inner({})} if schema.get("additionalProperties") and count else {}
            return {key: inner(schema["properties"][key]) for key in keys} | extra
        case "object":
            return {RANDOM.choice(["1", "key"]): inner(schema.get("additionalProperties")) for _ in range(count)}
        case "array" if "prefixItems" in schema:
            return [inner(item) for item in schema["prefixItems"]]
        case "array":
            return [inner(schema.get("items")) for _ in range(count)]
        case "string":
            return (
                "AP8=" if "contentEncoding" in schema else RANDOM.choice(FORMATS.get(schema.get("format", ""), TEXTS))
            )
        case "integer":
            return RANDOM.choice([1, 2, 10, -(2**63)])
        case "number":
            return RANDOM.random() * 10 ** RANDOM.choice([0, 0, -7, 20])
        case "boolean":
            return count == 1
        case "null":
            return None
    return RANDOM.choice(OTHERS)


def containers(value: Any) -> Iterator[Any]:
    if isinstance(value, dict | list):
        yield value
        for item in value.values() if isinstance(value, dict) else value:
            yield from containers(item)


def edited(document: Any, keys: list[str]) -> Any:
    """A copy with one key or item added, removed, renamed or replaced."""
    document = copy.deepcopy(document)
    inside = list(containers(document))
    target, edit = RANDOM.choice(inside[1:] or inside), RANDOM.randrange(5)
    if not target or edit == 0:
        target.append(1) if isinstance(target, list) else target.update(unknown=1)
        return document
    place = RANDOM.choice(list(target) if isinstance(target, dict) else range(len(target)))
    old = target[place]
    if edit <= 2:
        del target[place]
        if edit == 2 and isinstance(target, dict):
            target[RANDOM.choice(keys)] = old
    else:
        # A library also reads a number as a date or a decimal, which it never writes so.
        is_text = isinstance(old, str) and len(old) > 4
        target[place] = RANDOM.choice([None, [], "word"] if is_text else OTHERS)
    return document


def without_computed(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: without_computed(item) for key, item in value.items() if item != COMPUTED}
    return [without_computed(item) for item in value if item != COMPUTED] if isinstance(value, list) else value


def codec(name: str, root: Any) -> tuple[dict[str, Any], Callable[[str], bytes]]:
    """The library's JSON Schema for `root`, and a function that reads and writes a document."""
    library = importlib.import_module(name)
    if name == "msgspec":
        return library.json.schema(root), lambda text: library.json.encode(library.json.decode(text, type=root))
    adapter = library.TypeAdapter(root)
    return adapter.json_schema(), lambda text: adapter.dump_json(
        adapter.validate_json(text, strict=True), by_alias=True
    )


def main(path: Path, library: str, count: int) -> None:
    sys.path.insert(0, str(path.parent))
    schema, rewrite = codec(library, importlib.import_module(path.stem).Document)
    definitions = schema.get("$defs", {})
    root = definitions[schema["$ref"].split("/")[-1]] if "$ref" in schema else schema
    keys = ["user_name", "older", "old", "type", "unknown"]

    def written(document: Any) -> Any:
        try:
            return without_computed(json.loads(rewrite(json.dumps(document))))
        except ValueError:
            return None

    for key, field in list(root["properties"].items()) * count:
        attempts = (written({key: invent(field, definitions)}) for _ in range(2000))
        document = next(attempt for attempt in attempts if attempt is not None)
        for given in [document] + [edited(document, keys) for _ in range(EDITS)]:
            print(json.dumps([given, written(given)]))


main(Path(sys.argv[1]), sys.argv[2], int(sys.argv[3]))
