"""validate.py SCHEMA LINES: prints each JSON line that the JSON Schema accepts, and `null` for the others."""

import json
import sys
from pathlib import Path

from jsonschema import Draft202012Validator

schema = json.loads(Path(sys.argv[1]).read_bytes())
Draft202012Validator.check_schema(schema)
validator = Draft202012Validator(schema)
for line in Path(sys.argv[2]).read_bytes().splitlines():
    document = json.loads(line)
    print(json.dumps(document if validator.is_valid(document) else None))
