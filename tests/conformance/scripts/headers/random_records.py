"""Write `records.h` with seeded random records, and `records.c` with functions that fill and check them.

usage: random_records.py SEED COUNT

`values.json` lists the members that the functions look at, and their values.
"""

import json
import random
import sys
from pathlib import Path

from integers import INTEGERS

INTEGER_BITS = INTEGERS | {"over_aligned": 32}
OTHERS = ["char", "void *", "long double", "widest", "enum small", "enum wide", "_Complex float", "under_aligned"]
PRELUDE = """
enum __attribute__((packed)) small { SMALL = 200 };
enum wide { WIDE = 1LL << 40 };
typedef int over_aligned __attribute__((aligned(8)));
typedef long under_aligned __attribute__((aligned(2)));
/* clang 14 aligns `__int128` on IBM Z by 16, where the ABI, GCC and later clangs have 8. */
#if defined __SIZEOF_INT128__ && !defined __s390x__
typedef __int128 widest;
#else
typedef long long widest;
#endif
"""
Values = dict[str, float]


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.earlier: list[str] = []
        self.members = 0

    def chance(self, odds: float) -> bool:
        return self.random.random() < odds

    def attributes(self, odds: float) -> str:
        packed = " __attribute__((packed))" if self.chance(odds) else ""
        return packed + (f" __attribute__((aligned({1 << self.random.randrange(6)})))" if self.chance(odds) else "")

    def integer(self, kind: str, bits: int) -> int:
        is_signed = not kind.startswith(("unsigned", "_Bool"))
        return self.random.randrange(1 << bits) - (is_signed << (bits - 1))

    def member(self, depth: int, values: Values) -> str:
        self.members += 1
        name, kind = f"m{self.members}", self.random.choice(list(INTEGER_BITS))
        form = self.random.choices(["integer", "real", "bits", "gap", "other", "record", "anonymous"], self.weights)[0]
        if form == "bits":
            bits = self.random.randint(1, INTEGER_BITS[kind])
            values[name] = self.integer(kind, bits)
            return f"{kind} {name} : {bits}{self.attributes(0.05)};"
        if form == "gap":
            return f"{kind} : {self.random.choice([0, self.random.randint(1, INTEGER_BITS[kind])])};"
        if form == "anonymous" and depth < 2:
            return f"{self.random.choice(['struct', 'union'])} {self.body(depth + 1, {})}{self.attributes(0.1)};"
        if form == "real":
            kind, values[name] = self.random.choice(["float", "double"]), self.random.randrange(1, 1000) / 4
        elif form == "integer":
            values[name] = self.integer(kind, INTEGER_BITS[kind])
        else:
            kind = self.random.choice(self.earlier[-20:] if form == "record" and self.earlier else OTHERS)
            name += f"[{self.random.randrange(3)}]" if self.chance(0.3) else ""
        return f"{kind} {name}{self.attributes(0.05)};"

    def body(self, depth: int, values: Values) -> str:
        return "{ " + " ".join(self.member(depth, values) for _ in range(self.random.randint(1, 5))) + " }"

    def record(self, number: int) -> tuple[str, str, Values]:
        """Its type, its definition, and values for some of its members."""
        # Half are plain, since those are the ones that travel in registers.
        self.weights = [4, 4, 0, 0, 1, 0.5, 0] if self.chance(0.5) else [3, 1, 5, 1, 2, 0.7, 1]
        keyword = "union" if self.chance(0.15) else "struct"
        values: Values = {}
        definition = f"{keyword} r{number} {self.body(0, values)}{self.attributes(0.15)};"
        if self.chance(0.15):
            definition = f"#pragma pack(push, {1 << self.random.randrange(5)})\n{definition}\n#pragma pack(pop)"
        self.earlier.append(f"{keyword} r{number}")
        return self.earlier[-1], definition, dict(list(values.items())[: 1 if keyword == "union" else None])


def literal(value: float) -> str:
    return str(value) if isinstance(value, float) else f"(long long){value % (1 << 64)}ULL"


def main(seed: int, count: int) -> None:
    generator, header, source, all_values = Generator(seed), [PRELUDE], ['#include "records.h"'], []
    for number in range(count):
        kind, definition, values = generator.record(number)
        fill = "".join(f"r->{name} = {literal(value)}; " for name, value in values.items())
        holds = "".join(f"r->{name} == {literal(value)} && " for name, value in values.items())
        functions = {
            f"void fill{number}({kind} *r)": fill,
            f"int check{number}({kind} *r)": f"return {holds}1;",
            f"{kind} echo{number}(int a, {kind} r, double b, long c)": (
                f"if (a != 1 || b != 2 || c != 3 || !check{number}(&r)) __builtin_abort(); return r;"
            ),
        }
        header += [definition, *(f"{prototype};" for prototype in functions)]
        source += [f"{prototype} {{ {body} }}" for prototype, body in functions.items()]
        all_values.append(values)
    Path("records.h").write_text("\n".join(header) + "\n")
    Path("records.c").write_text("\n".join(source) + "\n")
    Path("values.json").write_text(json.dumps(all_values))


main(int(sys.argv[1]), int(sys.argv[2]))
