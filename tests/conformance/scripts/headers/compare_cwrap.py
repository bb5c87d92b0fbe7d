"""Compare `lockstep cwrap` with PyTorch's script, on given files and on seeded declarations that repeat overloads.

usage: compare_cwrap.py LOCKSTEP common_with_cwrap.py [FILE]...
"""

import copy
import itertools
import json
import random
import re
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import yaml

lockstep, script = sys.argv[1], runpy.run_path(sys.argv[2])
SIGNATURES = {"THTensor*": "Tensor", "THBoolTensor*": "Tensor", "real": "long"}


def by_script(text: str, allow_kwarg: bool, remove_self: bool, signatures: dict[str, str]) -> list[Any]:
    declarations = [yaml.safe_load(block) for block in re.findall(r"^\[\[ *\n(.*?)^\]\] *$", text, re.M | re.S)]
    for declaration in declarations:
        declaration.setdefault("arguments", [])
        for option in declaration.get("options", [declaration]):
            option.setdefault("schema_order_arguments", copy.deepcopy(option["arguments"]))
        script["set_declaration_defaults"](declaration)
        options = declaration["options"]
        declaration["options"] = script["filter_unique_options"](options, allow_kwarg, signatures, remove_self)
        script["sort_by_number_of_args"](declaration)
    return declarations


def compare(path: Path) -> str:
    for allow_kwarg, remove_self, signatures in itertools.product([True, False], [True, False], [SIGNATURES, {}]):
        flags = ["--allow-kwarg"] * allow_kwarg + ["--remove-self"] * remove_self
        flags += [f"--signature={kind}={signature}" for kind, signature in signatures.items()]
        ours = json.loads(subprocess.check_output([lockstep, "cwrap", str(path), *flags]))
        for mine, theirs in zip(ours, by_script(path.read_text(), allow_kwarg, remove_self, signatures), strict=True):
            assert mine == theirs, f"{path} {flags}\n{mine}\n{theirs}"
    return f"{path.name}: {len(ours)} declarations and {sum(len(each['options']) for each in ours)} options agree"


def generated(seed: random.Random, number: int) -> str:
    def argument() -> Any:
        text = f"{seed.choice([*SIGNATURES, 'long', 'CONSTANT'])} {seed.choice(['self', 'other', 'dim'])}"
        return seed.choice([text, text, {"arg": text, "default": seed.choice([-1, 0.5, "1e-5", True, None])}])

    def option() -> dict[str, Any]:
        return {"arguments": [argument() for _ in range(seed.randrange(4))], **seed.choice([{}, {"cname": "own"}])}

    extras: list[dict[str, Any]] = [
        {},
        {"overload_name": "out"},
        {"schema_string": f"aten::op{number}.out(Tensor self) -> Tensor"},
        {"return": "argument 0", "backends": ["CPU"]},
    ]
    overloads = {"options": [option() for _ in range(seed.randint(1, 8))]} if seed.random() < 0.8 else option()
    return f"[[\n{yaml.safe_dump({'name': f'op{number}', **seed.choice(extras), **overloads})}]]\n"


with tempfile.TemporaryDirectory() as folder:
    seed, made = random.Random(0), Path(folder, "generated.cwrap")
    made.write_text("".join(generated(seed, number) for number in range(300)))
    print("; ".join(compare(Path(path)) for path in [str(made), *sys.argv[3:]]))
