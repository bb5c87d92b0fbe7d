"""Write seeded random functions that take and return records by value, and a call of each from Rust.

usage: random_calls.py SEED COUNT

`calls.c` defines what `calls.h` declares, and prints each value that arrives wrong. `calls.json` has a Rust statement
for each function, by its name. C fills and checks the records, so a statement does not depend on how they are declared.
"""

import json
import random
import sys
from dataclasses import dataclass
from pathlib import Path

from integers import INTEGERS

REALS = ["float", "double"]
FORMS = ["integer", "real", "bits", "gap", "pointer", "record", "anonymous"]
# Most of what differs between targets concerns small records that are all of floats, or nearly.
MIXES = [[3, 3, 0, 0, 1, 1, 0], [0, 6, 0, 0, 0, 1, 1], [2, 1, 6, 1, 0, 1, 1], [1, 5, 1, 1, 0, 1, 0]]
SUPPORT = """#include "calls.h"
int printf(const char *, ...);
int fflush(void *);
static int faults;
static const char *current;
static void expect(int holds, const char *what) {
    if (!holds) { faults++; printf("%s: %s\\n", current, what); fflush(0); }
}
void begin(const char *name) { current = name; }
void finish(int is_right) { expect(is_right, "the result"); }
void run(void);
int main(void) { run(); return faults > 0; }
"""
# The path of each number in a record, and its value in C.
Leaves = list[tuple[str, str]]


@dataclass
class Record:
    name: str
    spelling: str
    leaves: Leaves


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.records: list[Record] = []
        self.members = 0
        self.mix = MIXES[0]
        self.real = REALS[0]
        self.header = ["void begin(const char *name);", "void finish(int is_right);"]
        self.source = [SUPPORT]

    def chance(self, odds: float) -> bool:
        return self.random.random() < odds

    def attributes(self, odds: float) -> str:
        packed = " __attribute__((packed))" if self.chance(odds) else ""
        return packed + (f" __attribute__((aligned({1 << self.random.randrange(6)})))" if self.chance(odds / 2) else "")

    def number(self, kind: str, bits: int = 0) -> float:
        if kind in REALS:
            return self.random.randrange(1, 4000) / 4
        bits = bits or INTEGERS[kind]
        return self.random.randrange(1 << bits) - (not kind.startswith(("unsigned", "_Bool")) and 1 << (bits - 1))

    def member(self, depth: int) -> tuple[str, Leaves]:
        self.members += 1
        name, kind = f"m{self.members}", self.random.choice(list(INTEGERS))
        form = self.random.choices(FORMS, self.mix)[0]
        small = [record for record in self.records[-30:] if len(record.leaves) <= 3]
        if form == "bits":
            bits = self.random.randint(1, INTEGERS[kind])
            return f"{kind} {name} : {bits};", [(name, literal(self.number(kind, bits)))]
        if form == "gap":
            return f"{kind} : {self.random.choice([0, self.random.randint(1, INTEGERS[kind])])};", []
        if form == "anonymous" and depth < 2:
            keyword = self.random.choice(["struct", "union"])
            body, leaves = self.body(keyword, depth + 1)
            return f"{keyword} {body};", leaves
        if form == "pointer":
            return f"void *{name};", [(name, f"(void *){self.random.randrange(1, 1 << 31)}")]
        length = self.random.randint(0 if self.chance(0.1) else 1, 3) if self.chance(0.2) else None
        places = [name] if length is None else [f"{name}[{index}]" for index in range(length)]
        if form == "record" and small:
            inner = self.random.choice(small)
            kind = inner.spelling
            leaves = [(f"{place}.{path}", value) for place in places for path, value in inner.leaves]
        else:
            kind = kind if form == "integer" else self.real
            self.real = self.random.choice(REALS) if self.chance(0.2) else self.real
            leaves = [(place, literal(self.number(kind))) for place in places]
        return f"{kind} {name}{'' if length is None else f'[{length}]'}{self.attributes(0.04)};", leaves

    def body(self, keyword: str, depth: int) -> tuple[str, Leaves]:
        members = [self.member(depth) for _ in range(self.random.choice([1, 1, 2, 2, 3, 4, 5]))]
        each = [leaves for _, leaves in members]
        leaves = max(each, key=len) if keyword == "union" else [leaf for leaves in each for leaf in leaves]
        return "{ " + " ".join(text for text, _ in members) + " }", leaves

    def add_record(self) -> Record:
        self.mix, self.real = self.random.choice(MIXES), self.random.choice(REALS)
        name, keyword = f"r{len(self.records)}", "union" if self.chance(0.12) else "struct"
        body, leaves = self.body(keyword, 0)
        record = Record(name, f"{keyword} {name}", leaves)
        definition = f"{record.spelling} {body}{self.attributes(0.2)};"
        if self.chance(0.1):
            definition = f"#pragma pack(push, {1 << self.random.randrange(3)})\n{definition}\n#pragma pack(pop)"
        self.header.append(definition)
        self.define(f"void fill_{name}({record.spelling} *r)", "".join(f"r->{it} = {value}; " for it, value in leaves))
        holds = "".join(f"r->{it} == {value} && " for it, value in leaves)
        self.define(f"int holds_{name}({record.spelling} *r)", f"return {holds}1;")
        self.records.append(record)
        return record

    def define(self, prototype: str, body: str) -> None:
        self.header.append(f"{prototype};")
        self.source.append(f"{prototype} {{ {body} }}")

    def add_function(self, name: str) -> str:
        """Gives its call in Rust. Each has one kind of record, so one that is left out costs no other its test."""
        record, count = self.add_record(), self.random.choice([1, 2, 3, 5, 8, 12, 18])
        share_of_reals = self.random.random()
        parameters, checks, arguments = [], [], []
        surely = self.random.randrange(count)
        for index in range(count):
            if index == surely or self.chance(0.25):
                kind, holds, argument = record.spelling, f"holds_{record.name}(&p{index})", "record()"
            else:
                kind = self.random.choice(REALS if self.chance(share_of_reals) else list(INTEGERS))
                value = self.number(kind)
                holds, argument = f"p{index} == {literal(value)}", rust_literal(kind, value)
            parameters.append(f"{kind} p{index}")
            checks.append(f'expect({holds}, "parameter {index}"); ')
            arguments.append(argument)
        call = f"{name}({', '.join(arguments)})"
        if self.chance(0.7):
            kind, result = record.spelling, f"{record.spelling} r; fill_{record.name}(&r); return r;"
            is_right = f"holds_{record.name}(&mut {call})"
        else:
            kind = self.random.choice([*REALS, *INTEGERS])
            value = self.number(kind)
            result, is_right = f"return {literal(value)};", f"is({call}, {rust_literal(kind, value)})"
        self.define(f"{kind} {name}({', '.join(parameters)})", "".join(checks) + result)
        make = f"let record = || {{ let mut it = core::mem::zeroed(); fill_{record.name}(&mut it); it }};"
        return f'{{ {make} begin(c"{name}".as_ptr()); finish({is_right}); }}'


def literal(value: float) -> str:
    return str(value) if isinstance(value, float) else f"(long long){value % (1 << 64)}ULL"


def rust_literal(kind: str, value: float) -> str:
    if kind == "_Bool":
        return "true" if value else "false"
    return str(value)


def main(seed: int, count: int) -> None:
    generator = Generator(seed)
    calls = {f"call{number}": generator.add_function(f"call{number}") for number in range(count)}
    Path("calls.h").write_text("\n".join(generator.header) + "\n")
    Path("calls.c").write_text("\n".join(generator.source) + "\n")
    Path("calls.json").write_text(json.dumps(calls))


main(int(sys.argv[1]), int(sys.argv[2]))
