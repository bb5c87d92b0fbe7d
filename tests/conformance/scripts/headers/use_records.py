"""Exchange the records of random_records.py with C through ctypes, and write a Rust program that does the same.

Prints how many were passed by value.
"""

import ctypes
import json
import re
from pathlib import Path

import records

Values = dict[str, float]
library = records.load("./librecords.so")
rust_bindings = Path("records.rs").read_text()
layouts = {record["name"]: record for record in json.loads(Path("records.json").read_text())["records"]}


def through_ctypes(number: int, values: Values) -> bool:
    kind, check = getattr(records, f"r{number}"), getattr(library, f"check{number}")
    if not hasattr(kind, "_fields_"):
        assert layouts[f"r{number}"]["align"] > 16, number
        return False
    ours, theirs = kind(), kind()
    getattr(library, f"fill{number}")(ctypes.byref(theirs))
    for name, value in values.items():
        assert getattr(theirs, name) == value, (number, name)
        setattr(ours, name, value)
    assert check(ctypes.byref(ours)), number
    echo = getattr(library, f"echo{number}", None)
    assert echo is None or check(ctypes.byref(echo(1, ours, 2, 3))), number
    return echo is not None


def through_rust(number: int, values: Values) -> str:
    lines = [
        f"let (mut ours, mut theirs) = (r{number}::default(), r{number}::default());",
        f"fill{number}(&mut theirs);",
    ]
    for field in (field for field in layouts[f"r{number}"]["fields"] if field["name"] in values):
        name, value = field["name"], values[field["name"]]
        literal = str(bool(value)).lower() if field["type"] == "_Bool" else str(value)
        if "bit_width" in field:
            lines += [f"assert_eq!(theirs.{name}(), {literal});", f"ours.set_{name}({literal});"]
        else:
            place = f"{name}.0" if re.search(rf"pub {name}: support::Unaligned", rust_bindings) else name
            lines += [f"assert_eq!({{ theirs.{place} }}, {literal});", f"ours.{place} = {literal};"]
    lines.append(f"assert_eq!(check{number}(&mut ours), 1);")
    if f"pub fn echo{number}(" in rust_bindings:
        lines += [f"assert_eq!(check{number}(&mut echo{number}(1, ours, 2.0, 3)), 1);", "passed += 1;"]
    return "unsafe {\n" + "\n".join(lines) + "\n}\n"


cases = list(enumerate(json.loads(Path("values.json").read_text())))
blocks = "".join(through_rust(*case) for case in cases)
program = f'mod records;\nuse records::*;\nfn main() {{\nlet mut passed = 0;\n{blocks}println!("{{passed}}");\n}}\n'
Path("use_records.rs").write_text(program)
print(sum(through_ctypes(*case) for case in cases))
