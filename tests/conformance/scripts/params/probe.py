"""Prints the bytes of each sample or, given a file of `SAMPLE HEX` lines, what reading each gives."""

import importlib
import json
import sys
from pathlib import Path

params = importlib.import_module("params")
listed = json.loads(Path("samples.json").read_text())
samples = [params.PARAMS[tag](*values) for tag, values in listed]


def answer(position: str, data: str) -> str:
    try:
        value = params.deserialize_any(bytes.fromhex(data))
    except ValueError:
        return "refused"
    return "same" if value == samples[int(position)] else "differs"


if len(sys.argv) == 1:
    for sample in samples:
        print(sample.serialize().hex())
else:
    for line in Path(sys.argv[1]).read_text().splitlines():
        print(answer(*line.split()))
