"""Parse every stub below a folder as CPython does, and print how many there are."""

import ast
import sys
from pathlib import Path

stubs = sorted(Path(sys.argv[1]).rglob("*.pyi"))
assert stubs, "there are no stubs"
for stub in stubs:
    ast.parse(stub.read_bytes(), stub)
print(len(stubs))
