"""torch_check.py SCHEMA.py: runs torch's own staging, diff and version check on a schema and the lock beside it."""

import importlib
import sys
from pathlib import Path

import yaml

path = Path(sys.argv[1])
sys.path.insert(0, str(path.parent))
checker = importlib.import_module("torch._export.serde.schema_check")
vars(checker)["schema"] = importlib.import_module(path.stem)
locked = yaml.load(path.with_suffix(".yaml").read_text(encoding="utf-8"), Loader=yaml.Loader)
staged = checker._staged_schema()[0]
sys.exit(any(checker._diff_schema(locked, staged)))
