"""Has the `lockstep` that is named as the argument evaluate seeded expressions, and compares with CPython."""

import json
import random
import re
import subprocess
import sys
import warnings
from collections import Counter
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


# Each letter in angle brackets stands for a number, a text, a sequence or anything.
FORMS = {
    "n": """(<n> + <n>); (<n> - <n>); (<n> * <n>); (<n> / <n>); (<n> // <n>); (<n> % <n>); (<n> & <n>); (<n> | <n>)
        (-<n>); (~<n>); (<n> ** 2); (<n> << 70); (<n> >> 2); len(<s>); int(<n>); int(<t>); float(<n>); float(<t>)
        (<a> == <a>); (<n> < <n> <= <n>); (<t> > <t>); (<a> in <s>); (<t> not in <t>); (not <a>); (<a> is None)
        <t>.startswith(<t>); <t>.endswith(<t>)""",
    "t": """(<t> + <t>); (<t> * 2); str(<a>); repr(<a>); hex(<n>); <t>.upper(); <t>.lower(); <t>.strip(); <t>[1:]
        <t>.replace(<t>, <t>); <t>.join(<s>); <t>.format(<a>, k=<a>); (<t> % <a>); (<t> % (<a>, <a>)); <t>[-1]
        '{0}{k!r:>9}'.format(<a>, k=<a>); ('%s|%5r' % (<a>, <a>)); ('%d' % <n>); f'{x}{x!r:^{2 + 3}}{x=}'""",
    "s": """[<a>, <a>]; (<a>,); [*<s>, <a>]; (<s> + <s>); (2 * <s>); <s>[::-1]; <s>[<n>:]; list(<s>); tuple(<t>)
        [(x, <a>) for x in <s> if x]; [y for x in <s> for y in <s>]; list(zip(<s>, <s>)); list(enumerate(<s>, <n>))
        <t>.split(); <t>.split(<t>); list(range(-2, <n> % 9, 2)); tuple(str(x) for x in <s>); list(dict(<s>))
        list({<a>: 1, <a>: 2}.items())""",
    "a": "<n>; <t>; <s>; <s>[<n>]; (<a> or <a>); (<a> and <a>); (<a> if <a> else <a>); {<t>: <a>}",
}
TEXTS = ["", "a", " b c ", "é'ß", "1", " -1_0 ", "1e3", "{}", "{0}{k}", "%s", "%d%%"]
LEAVES = {
    "n": [*INTEGERS, "2", "3", "0.5", "-2.5", "True"],
    "t": [repr(text) for text in TEXTS],
    "s": ["[]", "[1, 2, 3]", "('a', 'b')", "[(1, 'x'), (1.0, 'y')]", "'ab'"],
    "a": ["None", "x", "1", "''"],
}


def nested(kind: str, depth: int) -> str:
    if depth == 0 or generator.random() < 0.2:
        return pick(LEAVES[kind])
    form = pick(re.split(r"; |\n +", FORMS[kind]))
    return re.sub(r"<(\w)>", lambda hole: nested(hole[1], depth - 1), form)


def in_cpython(text: str) -> str | None:
    try:
        return repr(eval(text, {"x": "out"}))
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        return None


def in_lockstep(texts: list[str]) -> dict[str, tuple[str, str]]:
    """For each text, an error's code and an empty string, or an empty string and the value."""
    lines = ["p, x = pdef('P'), 'out'"]
    for number, text in enumerate(texts):
        lines.append(f"p.add_fields('bool', Doc('f{number}', repr({text})), 0)")
    Path("cases.py").write_text("\n".join(lines), encoding="utf-8")
    command = [sys.argv[1], "params", "cases.py", "-t", "json"]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    if result.returncode == 0:
        fields = json.loads(result.stdout)["params"][0]["fields"]
        return {t: ("", f["doc"]) for t, f in zip(texts, fields, strict=True)}
    errors = re.findall(r"error\[(eval-.*?)\].*\n *--> cases.py:(\d+)", result.stderr)
    assert errors, result.stderr
    refused = {texts[int(line) - 2]: (code, "") for code, line in errors}
    return refused | in_lockstep([text for text in texts if text not in refused])


warnings.simplefilter("ignore", SyntaxWarning)
plain = dict.fromkeys(expression() for _ in range(COUNT))
mixed = dict.fromkeys(nested(pick("ntsa"), 3) for _ in range(COUNT))
every = list(plain | mixed)
counts = Counter[str]()
differences = []
for start in range(0, len(every), 200):
    for text, (code, value) in in_lockstep(every[start : start + 200]).items():
        expected = in_cpython(text)
        if expected is not None and code == "eval-unsupported" and text not in plain:
            counts["unsupported"] += 1
        elif expected == (None if code else value):
            counts["errors" if code else "values"] += 1
        else:
            differences.append(f"{text} is {expected}, not {code or value}")

assert not differences, "\n".join(sorted(differences, key=len)[:25])
assert counts["unsupported"] < COUNT // 20, counts
print(
    f"{counts['values']} values equal CPython's, {counts['errors']} errors are errors,",
    f"and {counts['unsupported']} expressions are refused as unsupported",
)
