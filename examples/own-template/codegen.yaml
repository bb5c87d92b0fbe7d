jobs:
  reference:
    schema:
      input: ../own-xtask/checkpoint.py
      template: reference.md.jinja
      output: generated/reference.md
