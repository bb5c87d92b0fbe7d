"""Call tests/cases/ctypes/awkward.c through its generated module. mypy checks this file against the module, too."""

import contextlib
import ctypes
import enum
import gc
import pydoc
import weakref
from typing import TYPE_CHECKING

import awkward_h as h

lib = h.load("./libawkward.so")


def strings_go_back_to_c() -> None:
    name, label = lib.name_new(), lib.label_new()
    assert (name.value, label, lib.live_strings()) == (b"a", b"b", 2)
    lib.name_free(name)
    lib.label_free(label)
    stored = ctypes.c_char_p()
    lib.labels_new(stored)
    with contextlib.suppress(ctypes.ArgumentError):
        lib.any_free(stored.value)
    assert lib.live_strings() == 1
    lib.any_free(stored)
    assert lib.live_strings() == 0


def text_has_its_length() -> None:
    length = ctypes.c_size_t()
    assert lib.chunk(ctypes.byref(length)) == lib.chunk(length) == lib.chunk(ctypes.pointer(length)) == b"ab\0cd"
    assert lib.chunk(None) == b"ab"
    assert lib.head_of_text().data == b"hello"
    assert h.entry(b"big.iso", 1 << 30).name == b"big.iso"
    seen: list[bytes | None] = []

    def sink(data: bytes | None, length: int) -> None:
        seen.append(data)

    lib.feed(sink)
    lib.feed(h.data_fn(sink))
    handlers = h.handlers()
    handlers.on_data = sink
    lib.feed_handlers(handlers)
    lib.report(sink)
    assert seen == [b"ab\0cd", b"hello", None] * 3 + [b"big.iso"]


def callbacks_return_pointers() -> None:
    assert lib.made_value(lambda: ctypes.pointer(h.node(7))) == 7
    assert lib.made_value(h.make_fn(lambda: None)) == -1
    assert h.make_fn(lambda: ctypes.pointer(h.node(8)))().contents.v == 8


def a_plain_function_lives_until_it_is_forgotten() -> None:
    def add_one(value: int) -> int:
        return value + 1

    watched = weakref.ref(add_one)
    lib.remember(add_one)
    del add_one
    gc.collect()
    assert lib.call_remembered(1) == 2
    lib.remember(lib.twice)
    assert lib.call_remembered(4) == 8
    h.forget(watched() or print)
    gc.collect()
    assert watched() is None
    lib.remember(ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_int)(0))


def arrays_need_no_length() -> None:
    assert lib.lib_version.value == b"1.2"
    assert lib.primes[2] == 5 and lib.primes[:2] == [2, 3]
    packet = lib.packet_new().contents
    packet.items[0] += 2
    assert packet.items[: packet.count] == [9, 8]


def over_aligned_records_are_whole() -> None:
    ring = lib.ring_new().contents
    assert (ring.head, ring.tail, ctypes.sizeof(ring)) == (1, 2, 128)
    made = [h.ring(3, tail=4) for _ in range(20)]
    assert all(ctypes.addressof(ring) % 64 == 0 and (ring.head, ring.tail) == (3, 4) for ring in made)


def enums_take_any_integer() -> None:
    assert isinstance(h.RED, enum.IntEnum) and lib.next_color(h.RED) is h.GREEN
    assert lib.next_color(100) == 105 and f"{h.GREEN} {h.GREEN:#x}" == "5 0x5" and h.name == 6
    assert h.pixel(color=5).color is h.GREEN
    assert (h.color * 2)(h.GREEN)[0] == h.color(5).value


def records_show_themselves() -> None:
    assert repr(h.box(2, 3)) == "box(width=2, height=3)"
    assert repr(h.cell(number=1)) == "cell(text=0x1, number=1)"
    shown = "pixel(color=<color_enum.RED: 0>, node=0x0, id=0, weight=0.0, bytes=[0, 0, 0, 0, 0, 0, 0, 0, ...], alpha=0)"
    assert repr(h.pixel()) == shown, h.pixel()
    assert "The area of a box." in pydoc.render_doc(lib.area)
    assert h.box.__doc__ == 'A "box", with a \\ in its comment.'


def what_libffi_gets_wrong_is_left_out() -> None:
    assert not hasattr(lib, "many")
    assert lib.fewer(1, 0.5, h.ia(6, 7.0)) == 7.5


if TYPE_CHECKING:
    # With `--strict`, each comment that silences nothing is an error.
    lib.aera(1)  # type: ignore[attr-defined]
    lib.area(1.5)  # type: ignore[arg-type]
    print(h.box().widht)  # type: ignore[attr-defined]
    h.box().widht = 1  # type: ignore[attr-defined]
    h.box().width = "1"  # type: ignore[assignment]
    lib.feed(lambda: None)  # type: ignore[arg-type, misc]

strings_go_back_to_c()
text_has_its_length()
callbacks_return_pointers()
a_plain_function_lives_until_it_is_forgotten()
arrays_need_no_length()
over_aligned_records_are_whole()
enums_take_any_integer()
records_show_themselves()
what_libffi_gets_wrong_is_left_out()
