"""Has the `lockstep` that is named as the argument evaluate seeded expressions, and compares with CPython."""

import json
import random
import subprocess
import sys
from pathlib import Path

COUNT = 6000
INTEGERS = "0 1 -1 7 -42 255 1234567 -987654321 18446744073709551616".split()
FLOATS = "0.0 -0.0 0.5 -2.5 1e-7 123456.789 1e16 99.995 1e999 0.0001".split()
VALUES = [*INTEGERS, *FLOATS, "True", "''", "'é'", "'text'"]
generator = random.Random(4)
pick = generator.choice


def maybe(*options: str) -> str:
    return pick(options) if generator.random() < 0.4 else ""


def expression() -> str:
    size = maybe("1", "5", "12", "13")
    precision = maybe(".0", ".1", ".3", ".17")
    value = pick(VALUES)
    match generator.randrange(4):
        case 0:
            kind = pick("sdxXobeEfFgG%  ").strip()
            flags = maybe(*"<>^=", "*^", "0=", "é<") + maybe(*"+- ")
            flags += (maybe("#") if kind in [*"dxXob"] else "") + maybe("0")
            spec = flags + size + maybe(*",_") + precision + kind
            return f"'{{:{spec}}}'.format({value})"
        case 1:
            kind = pick("srdixXoeEfgG")
            flags = maybe(*"-+ 0") + maybe(*"-+ 0") + (maybe("#") * (kind in "xXo"))
            return f"'%{flags}{size}{precision}{kind}' % {value}"
        case 2:
            operator = pick("+ - * // % & | ^ < == >=".split())
            shift = f"{pick(['<<', '>>', '**'])} {pick('0135')}"
            return f"(({pick(INTEGERS)}) {shift}) {operator} {pick(INTEGERS)}"
        case _:
            bounds = (maybe("0", "2", "-1", "-3", "9", "-9") for _ in range(3))
            return f"list(range(6))[{':'.join(bounds)}]"


valid, invalid = [], []
for text in (expression() for _ in range(COUNT)):
    try:
        valid.append((text, repr(eval(text))))
    except (ArithmeticError, TypeError, ValueError):
        invalid.append(text)


def evaluate(texts: list[str]) -> subprocess.CompletedProcess[str]:
    lines = [f"p.add_fields('bool', Doc('f{n}', repr({text})), 0)" for n, text in enumerate(texts)]
    Path("cases.py").write_text("\n".join(["p = pdef('P')", *lines]), encoding="utf-8")
    command = [sys.argv[1], "params", "cases.py", "-t", "json", "--format", "github"]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)


result = evaluate([text for text, _ in valid])
assert result.returncode == 0, result.stdout + result.stderr
fields = json.loads(result.stdout)["params"][0]["fields"]
for (text, expected), field in zip(valid, fields, strict=True):
    assert field["doc"] == expected, (text, expected, field["doc"])

# One run reports at most 100 errors.
for start in range(0, len(invalid), 50):
    batch = invalid[start : start + 50]
    result = evaluate(batch)
    for line, text in enumerate(batch, start=2):
        assert f"line={line}," in result.stdout + result.stderr, text

print(f"{len(valid)} values equal CPython's, and {len(invalid)} errors are errors")
