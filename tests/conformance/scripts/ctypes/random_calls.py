"""Pass seeded random structs by value, to C and to callbacks, and check that each value arrives.

usage: random_calls.py write|check SEED COUNT

`write` makes `calls.h` and `calls.c`. `check` needs them built as `calls_h.py` and `libcalls.so`.
"""

import importlib
import random
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

SCALARS = ["signed char", "short", "int", "long", "float", "float", "double", "double", "long double"]


@dataclass
class Value:
    """A number, or a struct or array of values."""

    kind: str
    number: int = 0
    parts: tuple["Value", ...] = ()
    is_array: bool = False

    def declared(self, name: str) -> str:
        return self.parts[0].declared(f"{name}[{len(self.parts)}]") if self.is_array else f"{self.kind} {name}"

    def in_c(self) -> str:
        return "{" + ", ".join(part.in_c() for part in self.parts) + "}" if self.parts else str(self.number)

    def in_python(self) -> Any:
        return tuple(part.in_python() for part in self.parts) if self.parts else self.number

    def numbers(self, path: str) -> list[tuple[str, int]]:
        """Each number, with the expression that reads it in C and in Python."""
        paths = (f"{path}[{at}]" if self.is_array else f"{path}.m{at}" for at in range(len(self.parts)))
        found = [number for part, inner in zip(self.parts, paths, strict=True) for number in part.numbers(inner)]
        return found or [(path, self.number)]

    def is_in(self, seen: Any) -> bool:
        return all(eval(path, {"seen": seen}) == number for path, number in self.numbers("seen"))


class Generator:
    def __init__(self, seed: int, count: int) -> None:
        self.random = random.Random(seed)
        self.structs: list[str] = []
        self.calls = [(self.value(), [self.value() for _ in range(self.random.randint(1, 12))]) for _ in range(count)]

    def value(self, depth: int = 0) -> Value:
        if self.random.random() > 0.45 - 0.2 * depth:
            return Value(self.random.choice(SCALARS), self.random.randint(1, 120))
        parts = tuple(self.member(depth + 1) for _ in range(self.random.randint(1, 3)))
        name, members = f"s{len(self.structs)}", "".join(f"{it.declared(f'm{at}')}; " for at, it in enumerate(parts))
        self.structs.append(f"typedef struct {{ {members}}} {name};")
        return Value(name, parts=parts)

    def member(self, depth: int) -> Value:
        value = self.value(depth)
        while self.random.random() < 0.2:
            value = Value("", parts=(value,) * self.random.randint(1, 3), is_array=True)
        return value


def write(generator: Generator) -> None:
    header, source = [*generator.structs, "extern int wrong;"], ['#include "calls.h"', "int wrong;"]
    for index, (result, arguments) in enumerate(generator.calls):
        parameters = ", ".join(it.declared(f"a{at}") for at, it in enumerate(arguments))
        numbers = (number for at, it in enumerate(arguments) for number in it.numbers(f"a{at}"))
        tests = " || ".join(f"{path} != {number}" for path, number in numbers)
        given = ", ".join(f"({it.kind}){it.in_c()}" for it in arguments)
        function, caller = f"{result.kind} f{index}({parameters})", f"void g{index}(void (*back)({parameters}))"
        header += [f"{function};", f"{caller};"]
        source.append(f"{function} {{ wrong = {tests}; return ({result.kind}){result.in_c()}; }}")
        source.append(f"{caller} {{ back({given}); }}")
    Path("calls.h").write_text("\n".join(header) + "\n")
    Path("calls.c").write_text("\n".join(source) + "\n")


def check(generator: Generator) -> None:
    sys.path.insert(0, ".")
    module = importlib.import_module("calls_h")
    library, calls, callbacks = module.load("./libcalls.so"), 0, 0
    seen: list[bool] = []
    for index, (result, arguments) in enumerate(generator.calls):
        if hasattr(library, f"f{index}"):
            given = [getattr(module, it.kind)(*it.in_python()) if it.parts else it.number for it in arguments]
            assert result.is_in(getattr(library, f"f{index}")(*given)), f"f{index} gave a wrong result"
            assert not library.wrong.value, f"f{index} got a wrong argument"
            calls += 1
        caller = getattr(library, f"g{index}")
        # A callback whose signature is left out is a plain address.
        if hasattr(caller.argtypes[0], "kind"):
            caller(lambda *got, wanted=arguments: seen.append(all(map(Value.is_in, wanted, got))))
            assert seen.pop(), f"the callback of g{index} got a wrong argument"
            callbacks += 1
    assert 2 * min(calls, callbacks) > len(generator.calls), "most functions are left out"
    print(f"of {len(generator.calls)} signatures, {calls} calls and {callbacks} callbacks are bound, and right")


if __name__ == "__main__":
    {"write": write, "check": check}[sys.argv[1]](Generator(int(sys.argv[2]), int(sys.argv[3])))
