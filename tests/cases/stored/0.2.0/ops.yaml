# What stored params mean. `lockstep check-params --update` writes it, with its checksum.
# checksum<<387084344681bc37f67c05473bb2e921e45d776ab115c9c6cea8f5457a695eba>>
format: 1
params:
- name: Pump
  version: 0
  tag: 2266649034
  size: 8
  fields:
  - {name: mode, type: enum, offset: 0, enum: Pump.Mode}
  - {name: rpm, type: int32, offset: 4}
enums:
  Pump.Mode:
    SLOW: 0
    FAST: 1
