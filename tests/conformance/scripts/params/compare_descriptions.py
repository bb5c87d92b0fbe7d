"""Compares the `lockstep` and the `gen_op_defs.py` that are named as arguments on seeded descriptions."""

import random
import subprocess
import sys
from pathlib import Path

FILES, PARAMS = 20, 30
DEFAULTS = {
    "bool": ["'true'", "'false'", "0", "1"],
    "int32": ["-3", "'-2147483648'", "(1 << 31) - 1", "'0x10'", "'%d' % -7"],
    "uint32": ["0", "'16'", "'1u << 4'", "2 ** 32 - 1", "'{}u'.format(3)"],
    "uint64": ["7", "2 ** 64 - 1", "str(2 ** 64 - 1) + 'ull'", "f'{1 << 40}ull'"],
    "float32": ["1", "0.1", "1e-5", "-1e16", "'.5f'", "'1.f / 3'", "'FLT_MAX'"],
    "float64": ["-0.0", "1 / 3", "1e300", "'1e-4f'", "2 ** 53", "'M_PI'"],
    "dtype": ["'DTypeEnum::Byte'", "'DTypeEnum::QuantizedS8'"],
}
generator = random.Random(2)
pick = generator.choice


def named(name: str) -> str:
    return pick([repr(name), f"Doc({name!r}, 'a 100% \"doc\" */ é')"])


def call(param: str, number: int, enums: list[tuple[str, str, int]]) -> str:
    field = pick(["", f", name_field='chosen_{number}'"])
    match generator.randrange(4):
        case 0:
            size = generator.randint(1, 4)
            enums.append((param, f"Mode{number}", size))
            members = ", ".join(named(f"M{index}") for index in range(size))
            default = pick(["", f", default={generator.randrange(-size, size)}"])
            return f".add_enum({named(f'Mode{number}')}, {members}{default}{field})"
        case 1 if enums:
            owner, name, size = pick(enums)
            default = pick(["", f", default={generator.randrange(size)}"])
            return f".add_enum_alias('As{number}', {owner!r}, {name!r}{default}{field})"
        case other:
            kind = pick(list(DEFAULTS))
            names = [named(f"v{number}{letter}") for letter in "ab"[: pick([0, 1, 2])]]
            pairs = "".join(f", {name}, {pick(DEFAULTS[kind])}" for name in names)
            return f".add_{'const' if other == 2 else 'fields'}({kind!r}{pairs})"


def description() -> str:
    enums: list[tuple[str, str, int]] = []
    lines = []
    for number in range(PARAMS):
        version, is_legacy = generator.randrange(3), generator.random() < 0.3
        name = f"Op{number}V{version}" if is_legacy else f"Op{number}"
        calls = "".join(call(name, n, enums) for n in range(generator.randrange(6)))
        lines.append(f"pdef('Op{number}', {version=}, {is_legacy=}){calls}\n")
    return "".join(lines)


def output(program: list[str], target: str) -> str:
    subprocess.run([*program, "-t", target, "defs.py", "out"], check=True)
    return Path("out").read_text().replace("gen_op_defs.py", "lockstep", 1)


for _ in range(FILES):
    Path("defs.py").write_text(description(), encoding="utf-8")
    for target in ["c++", "py"]:
        theirs = output([sys.executable, sys.argv[2]], target).splitlines()
        Path("out").unlink()
        ours = output([sys.argv[1], "params"], target).splitlines()
        for our_line, their_line in zip(ours, theirs, strict=True):
            assert our_line == their_line, (our_line, their_line)

print(f"both targets equal the script's on {FILES * PARAMS} generated params")
