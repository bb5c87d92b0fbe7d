"""Call zlib and SQLite through generated ctypes modules."""

import ctypes
from typing import Any

import sqlite_h
import zlib_h


def round_trip() -> None:
    zlib, text = zlib_h.load("libz.so.1"), b"to and fro, " * 100
    packed, unpacked = (zlib_h.Bytef * 2000)(), (zlib_h.Bytef * 2000)()
    packed_length, length = zlib_h.uLongf(2000), zlib_h.uLongf(2000)
    assert zlib.compress(packed, ctypes.byref(packed_length), text, len(text)) == zlib_h.Z_OK
    assert packed_length.value < 100
    assert zlib.uncompress(unpacked, ctypes.byref(length), packed, packed_length) == zlib_h.Z_OK
    assert bytes(unpacked[: length.value]) == text
    assert zlib.zlibVersion() == zlib_h.ZLIB_VERSION


def query() -> None:
    sqlite, database = sqlite_h.load("libsqlite3.so.0"), ctypes.POINTER(sqlite_h.sqlite3)()
    rows = []

    def on_row(context: object, count: int, values: Any, names: object) -> int:
        rows.append(values[0])
        return 0

    assert sqlite.sqlite3_open(b":memory:", ctypes.byref(database)) == sqlite_h.SQLITE_OK
    sql = b"select 6 * 7 union all select 'two'"
    assert sqlite.sqlite3_exec(database, sql, sqlite_h.sqlite3_callback(on_row), None, None) == sqlite_h.SQLITE_OK
    assert sqlite.sqlite3_exec(database, sql, None, None, None) == sqlite_h.SQLITE_OK
    assert sqlite.sqlite3_close(database) == sqlite_h.SQLITE_OK
    assert rows == [b"42", b"two"]


round_trip()
query()
