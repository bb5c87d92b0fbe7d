jobs:
  orders:
    check-schema:
      input: orders.py
  ops:
    check-params:
      inputs: [ops.py]
  api:
    check-header:
      input: api.h
      platform: [x86_64-unknown-linux-gnu, x86_64-pc-windows-msvc]
  report:
    inspect:
      input: ops.py
      output: ops.json
