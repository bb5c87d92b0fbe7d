jobs:
  structs:
    params:
      inputs: [pool.py]
      target: rust-structs
      output: pool.rs
