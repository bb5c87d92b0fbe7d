format: 1
jobs:
  model:
    check-schema: {input: model.py}
  ops:
    check-params: {inputs: [ops.py]}
