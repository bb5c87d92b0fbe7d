"""Reads and writes the bytes that clang gives a record on a big-endian target."""

import importlib
from pathlib import Path
from unittest import mock

# The module refuses any processor but its own, and takes the byte order from Python.
mock.patch("platform.machine", return_value="s390x").start()
mock.patch("sys.byteorder", "big").start()
packet = importlib.import_module("bindings").packet
sample = Path("sample.bin").read_bytes()
fields = {"version": 5, "delta": -700, "urgent": 1, "sequence": 0x123456789AB, "last": -2}

read, written = packet.from_buffer_copy(sample), packet()
for name, value in fields.items():
    assert getattr(read, name) == value, name
    setattr(written, name, value)
assert bytes(written) == sample
