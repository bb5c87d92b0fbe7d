# Lockstep's jobs. `lockstep check` runs the guards, and `lockstep codegen` runs the generators too.
# A job is one command, with its flags as keys: see `lockstep COMMAND --help`. Paths are relative to this file.
# The jobs in comments are examples.
format: 1
jobs:
  # schema-lock:
  #   check-schema:
  #     input: schema.py
  # schema-types:
  #   schema:
  #     input: schema.py
  #     target: rust  # or cpp, thrift, json-schema
  #     output: generated/schema.rs

  # params-lock:
  #   check-params:
  #     inputs: [params.py]
  # params-structs:
  #   params:
  #     inputs: [params.py]
  #     target: cpp-structs  # or python-structs, rust-structs, pybind11
  #     output: generated/params.h

  # package-stubs:
  #   stubs:
  #     inputs: [src/my_package]
  #     output: generated/stubs

  # bindings:
  #   header:
  #     input: include/api.h
  #     target: rust  # or ctypes, json
  #     output: generated/api.rs
