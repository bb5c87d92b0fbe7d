"""Compares the keys that Lockstep reads from a crate's types, and which are required, with what schemars derives.

Usage: compare_schemars.py LOCKSTEP CRATE FEATURES BUILD_DIR

A type is compared as its set of shapes. A shape is a constant, or the keys of an object. It fails if a
type differs for no reason that its source shows.
"""

import json
import re
import subprocess
import sys
from itertools import product
from pathlib import Path
from typing import Any

from real_crate import Probes, items

# A constant as its JSON, an object as its keys with whether each is required, or None for any other value.
Shape = str | frozenset[tuple[str, bool]] | None
# Stands for what only running code could show.
BY_CODE: Shape = frozenset([("", False)])
SCHEMA_OF = "serde_json::to_string(&schemars::schema_for!(T)).map_err(|error| error.to_string())"


def merged(parts: list[set[Shape]]) -> set[Shape]:
    """The objects that have the keys of one shape of each part."""
    objects = [[it for it in part if isinstance(it, frozenset)] or [frozenset()] for part in parts]
    return {frozenset().union(*chosen) for chosen in product(*objects)}


def their_shapes(schema: Any, root: dict[str, Any]) -> set[Shape]:
    if not isinstance(schema, dict):
        return {None}
    parts = [their_shapes(it, root) for it in schema.get("allOf", [])]
    if "$ref" in schema:
        target = root
        for step in schema["$ref"].split("/")[1:]:
            target = target[step]
        parts.append(their_shapes(target, root))
    for choices in (schema[key] for key in ("oneOf", "anyOf") if key in schema):
        parts.append({shape for it in choices for shape in their_shapes(it, root)})
    if "const" in schema or "enum" in schema:
        return {json.dumps(it) for it in schema.get("enum", [schema.get("const")])}
    if "properties" in schema or (schema.get("type") == "object" and schema.get("additionalProperties") is False):
        keys = frozenset((key, key in schema.get("required", [])) for key in schema.get("properties", {}))
        return merged([{keys}, *parts])
    return parts[0] if len(parts) == 1 else merged(parts) if parts else {None}


def our_shapes(type: dict[str, Any], types: dict[str, Any]) -> set[Shape]:
    if type["kind"] in ("union", "optional", "constrained"):
        return {shape for it in type["arguments"] for shape in our_shapes(it, types)}
    if type["kind"] == "literal":
        return {json.dumps(it) for it in type["values"]}
    return defined_shapes(types[type["text"]], types) if type["kind"] == "named" else {None}


def defined_shapes(definition: dict[str, Any], types: dict[str, Any]) -> set[Shape]:
    fields = [it for it in definition["fields"] if it["is_read"]]
    if definition["kind"] == "opaque" or any(it["reshapes"] for it in definition["code"]):
        by_code = {BY_CODE}
        return (
            by_code | defined_shapes({**definition, "code": []}, types) if definition["kind"] != "opaque" else by_code
        )
    if definition["kind"] == "alias":
        return our_shapes(definition["type"], types)
    if definition["kind"] == "enum":
        return {json.dumps(it["value"]) for it in definition["members"]}
    if definition["kind"] == "union":
        return {shape for arm in fields for shape in arm_shapes(arm, definition["tagging"], types)}
    if definition["kind"] != "struct" or definition["is_array"]:
        return {None}
    # A field that is only written is a constant tag, or is listed as read-only.
    listed = [it for it in definition["fields"] if not it["is_flattened"]]
    own = frozenset((it["key"], it["required"] and (it["is_read"] or it["type"]["kind"] == "literal")) for it in listed)
    return merged([{own}, *(our_shapes(it["type"], types) for it in fields if it["is_flattened"])])


def arm_shapes(arm: dict[str, Any], tagging: dict[str, Any] | None, types: dict[str, Any]) -> set[Shape]:
    if not tagging:
        return {json.dumps(arm["key"]) if arm["is_bare"] else frozenset([(arm["key"], True)])}
    tag = frozenset([(tagging["key"], True)])
    if tagging["content"]:
        return {tag if arm["is_bare"] else tag | {(tagging["content"], True)}}
    return merged([{tag}, our_shapes(arm["type"], types)])


def telling(shapes: set[Shape]) -> set[Shape]:
    """Only keys and constants are compared, and a schema cannot tell an empty struct from a map."""
    return shapes - {None, frozenset(), "null"}


def main() -> int:
    lockstep, crate, features, copies = sys.argv[1], Path(sys.argv[2]), sys.argv[3], Path(sys.argv[4])
    derived = {it for it in items(crate) if re.search(r"derive\([^)]*JsonSchema", it.attributes)}
    probes = Probes(crate, features, copies, derived, SCHEMA_OF)
    read = [lockstep, "schema", str(crate), "--features", features, "-t", "json"]
    types = {it["name"]: it for it in json.loads(subprocess.run(read, capture_output=True, check=True).stdout)["types"]}
    by_place = {(Path(it["place"]["file"]), it["qualname"].split(".")[-1]): it for it in types.values()}
    compared, by_digest, by_option, differing = 0, [], [], []
    for item in sorted(derived, key=lambda it: it.key):
        answer, ours = probes.ask(item), by_place.get((crate / item.file, item.name))
        # A type may have a schema and no stored form.
        if answer is None or (ours is None and "erialize" not in item.attributes):
            continue
        schema = json.loads(answer["Ok"])
        theirs, found = telling(their_shapes(schema, schema)), telling(defined_shapes(ours, types)) if ours else set()
        compared += 1
        plain = {it - {("", False)} if isinstance(it, frozenset) else it for it in found}
        if telling(plain) == theirs:
            continue
        # schemars describes the other type of a `try_from`, even where only reading goes through that.
        if plain != found or (ours and any(it["name"] == "try_from" for it in ours["code"])):
            by_digest.append(item.name)
        elif re.search(r"schemars\((default|required|skip)\b", item.body):
            by_option.append(item.name)
        else:
            differing.append(item.name)
            print(f"{item.key}: only schemars {theirs - found}, only Lockstep {found - theirs}", file=sys.stderr)
    agreeing = compared - len(by_digest) - len(by_option) - len(differing)
    print(f"{agreeing} of {compared} types agree. Hand-written code decides {by_digest}.", end=" ")
    print(f"An option tells schemars other than what serde does in {by_option}. These differ: {differing}")
    return 0 if agreeing > 0 and not differing else 1


if __name__ == "__main__":
    sys.exit(main())
