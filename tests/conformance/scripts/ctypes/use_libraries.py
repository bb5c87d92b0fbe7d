"""Parse XML with expat and query SQLite through generated modules, with plain functions and no cast."""

import ctypes

import expat_h
import sqlite_h


def parse() -> None:
    expat = expat_h.load("expat")
    parser, events = expat.XML_ParserCreate(None), list[bytes]()

    def start(context: int | None, name: bytes, attributes: "ctypes._Pointer[ctypes.c_char_p]") -> None:
        events.extend([name, attributes[0], attributes[1]])

    expat.XML_SetElementHandler(parser, start, lambda context, name: events.append(b"/" + name))
    expat.XML_SetCharacterDataHandler(parser, lambda context, text, length: events.append(text))
    document = b'<a key="value">text</a><b/>'
    assert expat.XML_Parse(parser, document, len(document), 1) is expat_h.XML_STATUS_ERROR
    assert expat.XML_GetErrorCode(parser).name == "XML_ERROR_JUNK_AFTER_DOC_ELEMENT"
    assert events == [b"a", b"key", b"value", b"text", b"/a"], events
    expat.XML_ParserFree(parser)


def query() -> None:
    sqlite = sqlite_h.load("sqlite3")
    database, statement = ctypes.POINTER(sqlite_h.sqlite3)(), ctypes.POINTER(sqlite_h.sqlite3_stmt)()
    assert sqlite.sqlite3_open(b":memory:", ctypes.byref(database)) == sqlite_h.SQLITE_OK
    assert sqlite.sqlite3_prepare_v2(database, b"select upper(?), 42", -1, ctypes.byref(statement), None) == 0
    assert sqlite.sqlite3_bind_text(statement, 1, b"abc", -1, sqlite_h.SQLITE_TRANSIENT) == sqlite_h.SQLITE_OK
    assert sqlite.sqlite3_step(statement) == sqlite_h.SQLITE_ROW
    assert ctypes.string_at(sqlite.sqlite3_column_text(statement, 0)) == b"ABC"
    assert sqlite.sqlite3_column_int(statement, 1) == 42
    assert sqlite.sqlite3_finalize(statement) == sqlite_h.SQLITE_OK
    rows = list[bytes]()

    def on_row(context: object, count: int, values: "ctypes._Pointer[ctypes.c_char_p]", names: object) -> int:
        rows.append(values[0])
        return 0

    assert sqlite.sqlite3_exec(database, b"select 6 * 7", on_row, None, None) == sqlite_h.SQLITE_OK
    assert rows == [b"42"] and sqlite.sqlite3_close(database) == sqlite_h.SQLITE_OK


parse()
query()
