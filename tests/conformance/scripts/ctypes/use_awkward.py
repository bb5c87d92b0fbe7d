"""Call tests/cases/ctypes/awkward.c through its generated module. mypy checks this file against the module, too."""

import ctypes
import enum
import gc
import pydoc
import sys
import weakref
from collections.abc import Callable
from typing import TYPE_CHECKING

import awkward_h as h

lib = h.load("./libawkward.so")


def raises(kind: type[Exception], call: Callable[[], object]) -> bool:
    try:
        call()
    except kind:
        return True
    return False


def is_refused(call: Callable[[], object]) -> bool:
    return raises(ctypes.ArgumentError, call)


def strings_go_back_to_c() -> None:
    name, label = lib.name_new(), lib.label_new()
    assert (name.value, label, lib.live_strings()) == (b"a", b"b", 2)
    lib.name_free(name)
    lib.label_free(label)
    stored = ctypes.c_char_p()
    lib.labels_new(stored)
    assert is_refused(lambda: lib.any_free(stored.value))  # type: ignore[arg-type]
    assert is_refused(lambda: lib.any_free(bytearray(1)))
    assert lib.live_strings() == 1
    lib.any_free(stored)
    assert lib.live_strings() == 0


def no_name_is_needed_to_get_a_pointer_back() -> None:
    lib.label_delete(lib.label_new())
    lib.label_delete(h.pointer_of(lib.label_new()))
    assert lib.live_strings() == 0
    first = lib.turn()
    assert lib.is_turn(first) and not lib.is_turn(bytes(first))
    assert ctypes.string_at(h.pointer_of(lib.head_of_text().data)) == b"helloWORLD"
    assert raises(TypeError, lambda: h.pointer_of(b"mine"))


def text_that_c_no_longer_has_goes_as_a_copy() -> None:
    overwritten, unmapped, inner = lib.turn(), lib.mapped(), lib.rest_of(b"ab" * len(sys.argv))
    lib.turn()
    lib.unmap()
    assert (lib.measure(overwritten), lib.measure(unmapped), lib.measure(inner)) == (len(overwritten), 4, 1)
    unended = lib.chunk(ctypes.c_size_t())
    assert is_refused(lambda: lib.measure(unended)) and lib.measure(bytes(unended)) == 2


def buffers_are_shared_and_bytes_never_change() -> None:
    for given in (b"\7", bytearray([7]), memoryview(bytearray([7])), memoryview(b"\1\7")[1:]):
        assert lib.first_of(given) == 7
    assert lib.measure(memoryview(bytearray(b"abcd"))[:2]) == lib.measure(bytearray(b"ab")) == 2
    out = bytearray(4)
    lib.fill_text(out)
    lib.fill_octets(memoryview(out)[1:])
    lib.fill_any(memoryview(out)[2:])
    assert out == b"\7\7\7\0"
    out.clear()
    assert is_refused(lambda: lib.fill_text(b"a"))  # type: ignore[arg-type]
    assert is_refused(lambda: lib.fill_octets(b"a"))  # type: ignore[arg-type]
    assert is_refused(lambda: lib.fill_any(b"a"))  # type: ignore[arg-type]
    assert is_refused(lambda: lib.fill_any(memoryview(b"a")))
    assert lib.is_abc(b"abc", 3) and is_refused(lambda: lib.is_abc("abc", 3))  # type: ignore[arg-type]
    stream, copied = h.stream(), bytearray(1)
    stream.in_, stream.out = b"\7", copied
    lib.copy_one(stream)
    assert copied[0] == 7 and raises(TypeError, lambda: h.stream(out=b"a"))


def short_arrays_are_refused() -> None:
    four = (ctypes.c_int * 4)(1, 2, 3, 4)
    assert lib.last_of_four(four) == lib.last_of_four(ctypes.cast(four, ctypes.POINTER(ctypes.c_int))) == 4
    assert is_refused(lambda: lib.last_of_four((ctypes.c_int * 3)()))
    assert is_refused(lambda: lib.last_of_four(ctypes.byref(ctypes.c_int())))
    assert is_refused(lambda: lib.fill_digest(bytearray(15)))
    lib.fill_digest(bytearray(16))
    assert lib.last_of_name(b"short") == 0


def variadic_arguments_arrive_whole() -> None:
    assert lib.option(b"l", 5 << 32 | 7) == 5 << 32 | 7 and lib.option(b"l", -1) == lib.option(b"i", -1) == -1
    assert lib.option(b"d", 2.5) == lib.option(b"d", ctypes.c_float(2.5)) == 2
    assert lib.option(b"s", b"abc") == lib.option(b"s", bytearray(b"abc")) == 3
    assert raises(OverflowError, lambda: lib.option(b"l", 1 << 64))
    assert raises(TypeError, lambda: lib.option(b"s", "abc"))  # type: ignore[arg-type]


def an_exception_in_a_callback_comes_out_of_the_call() -> None:
    def fail_on_one(turn: int) -> int:
        return {0: 12345}[turn]

    results = (ctypes.c_long * 2)(-1, -1)
    assert raises(KeyError, lambda: lib.store_results(fail_on_one, results)) and results[:] == [12345, 0]
    assert raises(TypeError, lambda: lib.store_results(lambda turn: None, results))  # type: ignore
    assert raises(KeyError, lambda: lib.made_value(lambda: fail_on_one(1))) and lib.twice(1) == 2
    shown, result = list[object](), ctypes.c_long(-1)
    sys.excepthook = lambda kind, error, traceback: shown.append(kind)
    lib.on_own_thread(fail_on_one, result)
    sys.excepthook = sys.__excepthook__
    assert (shown, result.value) == ([KeyError], 0)


def macros_give_other_names() -> None:
    assert lib.job_open(h.job_t(7)) == lib.job_start(h.job_v2(7)) == 7 and lib.job_limit.value == 3
    assert not hasattr(lib, "job_nothing")


def text_has_its_length() -> None:
    length = ctypes.c_size_t()
    assert lib.chunk(ctypes.byref(length)) == lib.chunk(length) == lib.chunk(ctypes.pointer(length)) == b"ab\0cd"
    assert lib.chunk(None) == b"ab"
    assert lib.head_of_text().data == b"hello"
    assert h.host_key(b"base64", 0).key == b"base64" and h.slice(b"hello", 0).data == b""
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
no_name_is_needed_to_get_a_pointer_back()
text_that_c_no_longer_has_goes_as_a_copy()
buffers_are_shared_and_bytes_never_change()
short_arrays_are_refused()
variadic_arguments_arrive_whole()
an_exception_in_a_callback_comes_out_of_the_call()
macros_give_other_names()
text_has_its_length()
callbacks_return_pointers()
a_plain_function_lives_until_it_is_forgotten()
arrays_need_no_length()
over_aligned_records_are_whole()
enums_take_any_integer()
records_show_themselves()
what_libffi_gets_wrong_is_left_out()
