# What stored params mean. Written by `lockstep check-params --update`; do not edit.
format: 1
params:
- name: Pad
  version: 0
  tag: 157030590
  size: 8
  fields:
  - {name: mode, type: enum, offset: 0, enum: Pad.Mode}
  - {name: width, type: uint32, offset: 4}
enums:
  Pad.Mode:
    ZERO: 0
    EDGE: 1
