jobs:
  # Models
  orders-lock:
    check-schema:
      input: schemas/models/orders.py
  orders-typescript:
    schema:
      input: schemas/models/orders.py
      target: typescript
      output: schemas/models/orders.ts
  # A Rust type and its Python twin
  jobs-lock:
    check-schema:
      input: schemas/rust/jobs.rs
      lock: schemas/rust/jobs.yaml
      against: [schemas/rust/jobs.py]
      compatibility: full
  # A versioned schema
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
  # Stubs
  stage-methods:
    registry:
      inputs: [schemas/stubs/runtime]
      owners: [Stage]
      decorator: stage
      fill: schemas/stubs/runtime/stage.pyi.in
      output: schemas/stubs/typed/runtime/stage.pyi
  runtime-stubs:
    stubs:
      inputs: [schemas/stubs/runtime]
      exclude: [stage.py]
      output: schemas/stubs/typed
  # Headers
  runtime-lock:
    check-header:
      input: schemas/headers/runtime.h
  runtime-rust:
    header:
      input: schemas/headers/runtime.h
      target: rust
      output: schemas/headers/runtime.rs
  operator-overloads:
    cwrap:
      input: schemas/headers/operators.cwrap
      output: schemas/headers/operators.json
