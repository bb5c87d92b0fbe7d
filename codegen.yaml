jobs:
  # Schema
  graph-lock:
    check-schema:
      input: schemas/schema/graph.py
  graph-thrift:
    schema:
      input: schemas/schema/graph.py
      target: thrift
      namespace: [cpp=runtime.graph, py=runtime.graph]
      output: schemas/schema/graph.thrift
  graph-rust:
    schema:
      input: schemas/schema/graph.py
      target: rust
      output: schemas/schema/graph.rs
  graph-json-schema:
    schema:
      input: schemas/schema/graph.py
      target: json-schema
      output: schemas/schema/graph.schema.json
  # Params
  operators-lock:
    check-params:
      inputs: [schemas/params/operators.py]
  operators-python:
    params:
      inputs: [schemas/params/operators.py]
      target: python-structs
      output: schemas/params/operator_params.py
