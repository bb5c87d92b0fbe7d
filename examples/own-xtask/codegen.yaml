jobs:
  lock:
    check-schema:
      input: checkpoint.py
  types:
    schema:
      input: checkpoint.py
      target: rust
      output: generated/checkpoint.rs
