"""Print, as JSON, what clang says a C header declares.

usage: clang_oracle.py [--also DIR]... HEADER [clang flags...]

Only declarations written (or macro-expanded) in HEADER itself are listed;
--also adds files under DIR, for umbrella headers. $CLANG names the executable.

Types are in clang's spelling: macros expanded, typedef names kept, array and
function parameters decayed to pointers. Sizes, alignments and offsets are in
bytes; bit-fields have bit_offset and bit_width. Members of anonymous structs
and unions are flattened into their parent; unnamed bit-fields are left out.
Records with neither tag nor typedef name are counted but have no layout.
Nothing is compiled or run, so --target=... works. Exits 1 if clang objects.
"""

import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from typing import Any

Node = dict[str, Any]

CLANG = os.environ.get("CLANG", "clang")


def clang(header: str, flags: list[str], extra: list[str], source: str = "") -> str:
    cmd = [CLANG, "-x", "c", "-fsyntax-only", "-w", *flags, *extra, "-include", header, "-"]
    run = subprocess.run(cmd, input=source, capture_output=True, encoding="utf-8", errors="replace")
    if run.returncode:
        sys.exit(run.stderr or "clang failed")
    return run.stdout


def load_ast(text: str) -> Any:
    # clang prints "file" only when it differs from the previous location's.
    current = None

    def fill(node: Node) -> Node:
        nonlocal current
        if "offset" in node and "tokLen" in node:
            current = node.setdefault("file", current)
        return node

    return json.loads(text, object_hook=fill)


def file_of(node: Node) -> Any:
    loc = node.get("loc", {})
    return loc.get("expansionLoc", loc).get("file")


def children(node: Node, kind: str) -> list[Node]:
    return [c for c in node.get("inner", []) if c.get("kind") == kind]


def walk(node: Node) -> Iterator[Node]:
    yield node
    for child in node.get("inner", []):
        yield from walk(child)


def spelling(node: Node) -> str:
    # An unnamed type is printed with its path, which would vary by machine.
    return re.sub(r"\((unnamed|anonymous)[^()]* at [^()]*\)", "(unnamed)", node["type"]["qualType"])


def tag_decls(node: Node) -> Iterator[Node]:
    for child in node.get("inner", []):
        if child.get("kind") in ("RecordDecl", "EnumDecl"):
            yield child
            yield from tag_decls(child)


def fields(record: Node, by_name: dict[str, Node]) -> Iterator[Node]:
    last: Node = {}
    for child in record.get("inner", []):
        if child.get("kind") == "RecordDecl":
            last = child
        elif child.get("kind") == "FieldDecl":
            if child.get("name"):
                yield child
            elif not child.get("isBitfield"):
                # In Microsoft's C, a record with a name can be an anonymous member too.
                name = child["type"].get("desugaredQualType", child["type"]["qualType"]).split()[-1]
                yield from fields(by_name.get(name, last), by_name)


def function_type(typedef: Node) -> Node:
    """The function type node behind a typedef, skipping sugar."""
    node = typedef
    while node.get("kind") not in ("FunctionProtoType", "FunctionNoProtoType"):
        # The last type within an attribute's is the one that it stands for.
        node = [child for child in node["inner"] if child.get("kind", "").endswith("Type")][-1]
    return node


def bit_offsets(dump: str) -> dict[int, dict[str, int]]:
    """Map probe number -> {member: bit offset} from -fdump-record-layouts."""
    found: dict[int, dict[str, int]] = {}
    for block in dump.split("*** Dumping AST Record Layout"):
        probe = re.search(r"^ *0 \| struct oracle_w(\d+)$", block, re.M)
        if not probe:
            continue
        members, visible = found.setdefault(int(probe[1]), {}), 2
        for byte, bit, indent, text in re.findall(r"^ *(\d+)(?::(\d+)-\d+|:-)? \| ( {4,})(.*)$", block, re.M):
            depth = len(indent) // 2
            if depth > visible:
                continue
            anonymous = re.search(r"\(anonymous [^()]*\) *$", text)
            visible = depth + 1 if anonymous else depth
            if bit and not text.endswith(" "):
                members[text.split()[-1]] = int(byte) * 8 + int(bit)
    return found


def main(argv: list[str]) -> None:
    also = []
    while argv[:1] == ["--also"] and len(argv) > 1:
        also.append(os.path.join(os.path.realpath(argv[1]), ""))
        argv = argv[2:]
    if not argv or argv[0] in ("-h", "--help"):
        sys.exit(__doc__)
    header, flags = os.path.realpath(argv[0]), argv[1:]
    dump_ast = ["-fno-builtin", "-Xclang", "-ast-dump=json"]
    unit = load_ast(clang(header, flags, dump_ast))
    known: dict[str | None, bool] = {None: False}

    def own(node: Node) -> bool:
        name = file_of(node)
        if name not in known:
            path = os.path.realpath(name)
            known[name] = path == header or path.startswith(tuple(also))
        return known[name] and not node.get("isImplicit")

    typedef_of: dict[str, str] = {}
    for node in children(unit, "TypedefDecl"):
        for inner in node.get("inner", []):
            if "ownedTagDecl" in inner:
                typedef_of.setdefault(inner["ownedTagDecl"]["id"], node["name"])

    # A second pass asks clang for types and numbers through probe declarations.
    probes: list[str] = []
    pending: list[tuple[Node, str]] = []

    def ask(target: Node, key: str, expression: str) -> None:
        probes.append(f"typedef char oracle_n{len(pending)}[1 + {expression}];")
        pending.append((target, key))

    functions: dict[str, Node] = {}
    overloaded: set[str] = set()
    for node in filter(own, children(unit, "FunctionDecl")):
        name = key = node["name"]
        is_overload = bool(children(node, "OverloadableAttr"))
        if is_overload:
            key = f"{name}: {spelling(node)}"
            overloaded.add(name)
        if key not in functions:
            functions[key] = {
                "name": name,
                "params": [{"name": p.get("name"), "type": spelling(p)} for p in children(node, "ParmVarDecl")],
                "variadic": bool(node.get("variadic")),
                "prototyped": True,
                "static": node.get("storageClass") == "static",
                "inline": bool(node.get("inline")),
            }
        if node.get("mangledName", name) != name:
            # LLVM marks a symbol that takes no prefix.
            functions[key]["symbol"] = node["mangledName"].lstrip("\x01")
    for name in functions.keys() - overloaded:
        if functions[name]["name"] == name:
            # Only what is itself unavailable may name a function that is.
            probes.append(f"#undef {name}\ntypedef __typeof__({name}) oracle_f_{name} __attribute__((unavailable));")

    definitions = [node for node in tag_decls(unit) if node.get("completeDefinition")]
    by_name = {node.get("name") or typedef_of.get(node["id"], ""): node for node in definitions}
    records, enums, bitfields = [], [], []
    for node in filter(own, tag_decls(unit)):
        tag, alias = node.get("name") or None, typedef_of.get(node["id"])
        if node["kind"] == "EnumDecl":
            names = [c["name"] for c in children(node, "EnumConstantDecl")]
            if names:
                enums.append({"name": tag, "typedef": alias, "enumerators": names})
            continue
        if not node.get("completeDefinition"):
            continue
        record: Node = {
            "name": tag,
            "typedef": alias,
            "kind": node["tagUsed"],
            "size": None,
            "align": None,
            "fields": [],
        }
        records.append(record)
        c_type = f"{node['tagUsed']} {tag}" if tag else alias
        if c_type:
            probes.append(f"#undef {tag or alias}\nstruct oracle_w{len(records)} {{ {c_type} w; }};")
            probes.append(f"typedef char oracle_use{len(records)}[sizeof(struct oracle_w{len(records)})];")
            ask(record, "size", f"sizeof({c_type})")
            ask(record, "align", f"_Alignof({c_type})")
        for member in fields(node, by_name):
            field = {"name": member["name"], "type": spelling(member)}
            record["fields"].append(field)
            if member.get("isBitfield"):
                field["bit_width"] = int(next(n["value"] for n in walk(member) if "value" in n))
                if c_type:
                    bitfields.append((len(records), field))
            elif c_type:
                probes.append(f"#ifdef {field['name']}\n#undef {field['name']}\n#endif")
                ask(field, "offset", f"__builtin_offsetof({c_type}, {field['name']})")

    source = "\n".join(probes) + "\n"
    answers = clang(header, flags, [*dump_ast, "-Xclang", "-ast-dump-filter=oracle_"], source)
    for node in map(json.loads, re.findall(r"^\{$.*?^\}", answers, re.M | re.S)):
        name = node["name"]
        if name.startswith("oracle_f_"):
            function, signature = functions[name[len("oracle_f_") :]], function_type(node)
            function["return_type"] = spelling(signature["inner"][0])
            function["prototyped"] = signature["kind"] == "FunctionProtoType"
            function["variadic"] = bool(signature.get("variadic"))
            convention = "regparm" if signature.get("regParm") else signature["cc"]
            if convention.startswith("aapcs"):
                convention = f'pcs("{convention}")'
            function["convention"] = None if convention == "cdecl" else convention
        elif re.fullmatch(r"oracle_n\d+", name):
            target, key = pending[int(name[len("oracle_n") :])]
            target[key] = node["inner"][0]["size"] - 1
    if bitfields:
        offsets = bit_offsets(clang(header, flags, ["-Xclang", "-fdump-record-layouts"], source))
        for number, field in bitfields:
            field["bit_offset"] = offsets[number][field["name"]]

    json.dump({"functions": list(functions.values()), "records": records, "enums": enums}, sys.stdout, indent=1)
    print()


if __name__ == "__main__":
    main(sys.argv[1:])
