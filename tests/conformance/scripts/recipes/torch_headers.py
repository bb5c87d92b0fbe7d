"""torch_headers.py ROOT OUT: writes the two C++ headers that ROOT's own schema_check.py makes, into the folder OUT."""

import importlib
import sys
import types
from pathlib import Path

root, out = map(Path, sys.argv[1:])
# Their `__init__.py` would load the compiled library, which is for another platform.
for name in ["torch", "torch._export"]:
    package = sys.modules[name] = types.ModuleType(name)
    package.__path__ = [str(root.joinpath(*name.split(".")))]
commit = importlib.import_module("torch._export.serde.schema_check").update_schema()
for path, text in [
    (commit.cpp_header_path, commit.cpp_header),
    (commit.enum_converter_header_path, commit.enum_converter_header),
]:
    (out / path).parent.mkdir(parents=True, exist_ok=True)
    (out / path).write_text(text, encoding="utf-8")
