jobs:
  structs:
    params:
      inputs: [pool.py]
      target: cpp-structs
      output: pool.h
  stubs:
    stubs:
      inputs: [plugins]
      output: stubs
