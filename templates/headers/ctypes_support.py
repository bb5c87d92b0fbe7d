import builtins as _builtins
import ctypes
import ctypes.util
import enum as _py_enum
import os as _py_os
import platform as _py_platform
import sys as _py_sys
import sysconfig as _py_sysconfig
import threading as _py_threading
import typing as _typing

# The header may declare a name such as `len` or `list`, so builtins are reached through their module.

if _typing.TYPE_CHECKING:
    import _ctypes as _py_ctypes

    _py_T = _typing.TypeVar("_py_T", bound=_py_ctypes._CData)
    _py_Read = _typing.TypeVar("_py_Read")
    _py_Written = _typing.TypeVar("_py_Written")
    _py_Int = _typing.Union[int, ctypes._SimpleCData[int]]
    _py_Float = _typing.Union[float, ctypes._SimpleCData[float]]
    _py_Storable = _typing.Union[ctypes._Pointer[_py_T], ctypes.Array[_py_T], None]
    _py_Ref = _typing.Union[_py_Storable[_py_T], _py_T, _py_ctypes._CArgObject]  # pyright: ignore
    _py_Buffer = _typing.Union[_builtins.bytearray, _builtins.memoryview]
    _py_Chars = _typing.Union[_py_Ref[ctypes.c_char], _py_Buffer, ctypes.c_char_p, "_py_Text"]
    _py_AnyPointer = _typing.Union[_py_ctypes._PointerLike, _py_ctypes._CArgObject]  # pyright: ignore
    _py_Address = _typing.Union[int, _py_Buffer, _py_AnyPointer, ctypes.Array[_typing.Any], "_py_Text", None]
    _py_Variadic = _typing.Union[
        _py_Address, float, _builtins.bytes, ctypes._SimpleCData[_typing.Any], ctypes.Structure, ctypes.Union
    ]

    class _py_Field(_typing.Generic[_py_Read, _py_Written]):
        """A member that takes more kinds of value than it gives."""

        def __get__(self, record: _builtins.object, owner: _builtins.object = None) -> _py_Read:
            raise _builtins.NotImplementedError

        def __set__(self, record: _builtins.object, value: _py_Written) -> None: ...


def _py_require(name: _builtins.str, system: _builtins.str, machines: _builtins.str, pointer: int) -> None:
    # On Windows, `machine()` is the processor's even when Python is emulated.
    machine = _py_sysconfig.get_platform() if _py_os.name == "nt" else _py_platform.machine().lower()
    is_same = _py_sys.platform.startswith(_builtins.tuple(system.split())) and ctypes.sizeof(ctypes.c_void_p) == pointer
    if not (is_same and _builtins.any(known in machine for known in machines.split())):
        here = f"{8 * ctypes.sizeof(ctypes.c_void_p)}-bit {_py_sys.platform} on {machine}"
        raise _builtins.ImportError(f"{__name__} was generated for {name}, not {here}: see `--platform`")


def _py_show(kind: _typing.Any, address: int) -> _builtins.str:
    """Follows no pointer, since one in a union or in a freed record leads anywhere."""
    if _builtins.issubclass(kind, (ctypes._Pointer, ctypes.c_char_p, ctypes.c_void_p)) or "_argtypes_" in kind.__dict__:
        return _builtins.hex(ctypes.c_size_t.from_address(address).value)
    if _builtins.hasattr(kind, "_length_") and kind._type_ is not ctypes.c_char:
        count, step = kind._length_, ctypes.sizeof(kind._type_)
        items = [_py_show(kind._type_, address + step * index) for index in _builtins.range(_builtins.min(count, 8))]
        return "[" + ", ".join(items + ["..."] * (count > 8)) + "]"
    value = kind.from_address(address)
    return _builtins.repr(value if _builtins.hasattr(kind, "_fields_") else value.value)


def _py_show_record(record: _typing.Any, /) -> _builtins.str:
    def show(name: _builtins.str, kind: _typing.Any) -> _builtins.str:
        if kind is None:
            return _builtins.repr(_builtins.getattr(record, name))
        return _py_show(kind, ctypes.addressof(record) + _builtins.getattr(record.__class__, name).offset)

    members = ", ".join(f"{name}={show(name, kind)}" for name, kind in record._py_members.items())
    return f"{record.__class__.__name__}({members})"


class _py_Structure(ctypes.Structure):
    _py_members: _typing.ClassVar[_typing.Any] = {}
    __repr__: _typing.ClassVar[_typing.Any] = _py_show_record
    if _typing.TYPE_CHECKING:
        # Checkers would let a record have any attribute.
        __getattr__: None  # type: ignore
        __setattr__: None  # type: ignore


class _py_Union(ctypes.Union):
    _py_members: _typing.ClassVar[_typing.Any] = {}
    __repr__: _typing.ClassVar[_typing.Any] = _py_show_record
    if _typing.TYPE_CHECKING:
        __getattr__: None  # type: ignore
        __setattr__: None  # type: ignore


class _complex_float(_py_Structure):
    re: float
    im: float


class _complex_double(_py_Structure):
    re: float
    im: float


def _py_define(
    record: _typing.Any, size: int, alignment: int, fields: _typing.List[_typing.Any], pack: int = 0
) -> None:
    """Names in parentheses are not C's. The members of an anonymous or unaligned one become the record's own."""
    if pack:
        record._layout_, record._pack_ = "ms", pack
    record._anonymous_ = [name for name, _ in fields if name.startswith(("(anonymous", "(unaligned"))]
    record._fields_, record._py_members = fields, {}
    for name, kind in fields:
        if name in record._anonymous_:
            record._py_members.update(kind._py_members)
        elif not name.startswith("("):
            record._py_members[name] = kind
    if (ctypes.sizeof(record), ctypes.alignment(record)) != (size, alignment):
        raise _builtins.ImportError(f"{record.__name__} is not laid out here as on the platform it was generated for")


def _unaligned(name: _builtins.str, member: _typing.Any) -> _typing.Any:
    """A member that C places without regard to its alignment."""
    wrapper = _builtins.type("Unaligned", (_py_Structure,), {})
    _py_define(wrapper, ctypes.sizeof(member), 1, [(name, member)], pack=1)
    return wrapper


def _py_aligned(kind: _typing.Any, alignment: int) -> _typing.Any:
    """A new record at an address that is more aligned than ctypes would make it."""
    room = ctypes.create_string_buffer(ctypes.sizeof(kind) + alignment)
    return kind.from_buffer(room, -ctypes.addressof(room) % alignment)


class _Bits:
    """A bit-field. ctypes has its own, but does not always place them as C does."""

    def __init__(self, offset: int, width: int, signed: _builtins.bool) -> None:
        self.start, self.size = offset // 8, (offset % 8 + width + 7) // 8
        self.shift = offset % 8 if _py_sys.byteorder == "little" else -(offset + width) % 8
        self.mask, self.sign = (1 << width) - 1, (1 << width - 1) * signed

    def _storage(self, record: _typing.Any) -> _typing.Tuple[_typing.Any, int]:
        storage = (ctypes.c_ubyte * self.size).from_buffer(record, self.start)
        return storage, int.from_bytes(storage, _py_sys.byteorder)

    def __get__(self, record: _typing.Any, owner: _typing.Any = None) -> _typing.Any:
        if record is None:
            return self
        return (self._storage(record)[1] >> self.shift & self.mask ^ self.sign) - self.sign

    def __set__(self, record: _typing.Any, value: int) -> None:
        storage, old = self._storage(record)
        new = old & ~(self.mask << self.shift) | (value & self.mask) << self.shift
        storage[:] = new.to_bytes(self.size, _py_sys.byteorder)


def _py_bits(record: _typing.Any, name: _builtins.str, offset: int, width: int, signed: _builtins.bool) -> None:
    _builtins.setattr(record, name, _Bits(offset, width, signed))
    record._py_members[name] = None


class _py_Member:
    """Takes the place of a member, to convert what is read from it or written to it."""

    def __init__(
        self, record: _typing.Any, name: _builtins.str, read: _typing.Any = None, write: _typing.Any = None
    ) -> None:
        self.field, self.read, self.write = record.__dict__[name], read, write
        _builtins.setattr(record, name, self)

    def __get__(self, record: _typing.Any, owner: _typing.Any = None) -> _typing.Any:
        if record is None:
            return self.field
        return self.read(record, self.field) if self.read else self.field.__get__(record)

    def __set__(self, record: _typing.Any, value: _typing.Any) -> None:
        self.field.__set__(record, self.write(value) if self.write else value)


class _py_Enum(_py_enum.IntEnum):
    """C lets an enum hold any integer, so one that has no name becomes a member too."""

    @_builtins.classmethod
    def _missing_(cls, value: _typing.Any) -> _typing.Any:
        if not _builtins.isinstance(value, int):
            return None
        unnamed = int.__new__(cls, value)
        unnamed._name_, unnamed._value_ = _builtins.str(value), value
        return unnamed

    def __str__(self) -> _builtins.str:
        return int.__repr__(self)

    def __format__(self, specification: _builtins.str) -> _builtins.str:
        return int.__format__(int(self), specification)


def _py_enum_member(record: _typing.Any, name: _builtins.str, members: _typing.Any) -> None:
    _py_Member(record, name, read=lambda record, field: members(field.__get__(record)))
    record._py_members[name] = None


def _py_result(kind: _typing.Any, convert: _typing.Any) -> _typing.Any:
    """A result of the type `kind`, which the caller gets through `convert`."""
    return _builtins.type(kind.__name__, (kind,), {"_check_retval_": convert})


def _py_enum_result(kind: _typing.Any, members: _typing.Any) -> _typing.Any:
    return _py_result(kind, lambda result: members(result.value))


class _py_Text(_builtins.bytes):
    """A copy of a string that knows where C has it."""

    address = 0
    is_counted = False
    # The arguments of the call that returned it, since it may point into one. A member or a callback's text has none.
    sources: _typing.Any = None

    def __reduce__(self) -> _typing.Any:
        """An address means nothing in another process."""
        return _builtins.bytes, (_builtins.bytes(self),)


def _py_located(address: _typing.Optional[int], length: int = -1) -> _typing.Any:
    """A negative length means that the text ends at a NUL."""
    if address is None:
        return None
    text = _py_Text(ctypes.string_at(address, _builtins.max(length, -1)))
    text.address, text.is_counted = address, length >= 0
    return text


_py_LocatedResult = _py_result(ctypes.c_void_p, lambda result: _py_located(result.value))


def _py_holds(address: int, expected: _builtins.bytes) -> _builtins.bool:
    """Whether those bytes are at an address that may have been unmapped."""
    size = _builtins.len(expected)
    try:
        # On Windows, ctypes raises an error for a bad address. Elsewhere, writing it to a pipe does.
        if size and _py_os.name != "nt":
            ends = _py_os.pipe()
            with _builtins.open(ends[0], "rb", 0) as reader, _builtins.open(ends[1], "wb", 0) as writer:
                for offset in [*_builtins.range(0, size, 4096), size - 1]:
                    reader.read(writer.write(ctypes.c_char.from_address(address + offset)))
        return ctypes.string_at(address, size) == expected
    except _builtins.OSError:
        return False


class _py_Pointer:
    """A parameter that points to `void` or to bytes of any kind.

    C reads a `text` up to its NUL. `frees` is for a function that may free it, and `only_frees` for one that will.
    """

    def __init__(
        self,
        plain: _typing.Any,
        const: _builtins.bool = False,
        text: _builtins.bool = False,
        frees: _builtins.bool = False,
        only_frees: _builtins.bool = False,
    ) -> None:
        self.plain, self.const, self.text, self.frees, self.only_frees = plain, const, text, frees, only_frees

    def from_param(self, value: _typing.Any) -> _typing.Any:
        if _builtins.isinstance(value, _py_Text) and self.takes_back(value):
            return ctypes.c_void_p(value.address)
        if not _builtins.isinstance(value, (_builtins.bytes, _builtins.bytearray, _builtins.memoryview)):
            return self.plain.from_param(_py_not_str(value))
        if self.only_frees:
            raise _builtins.TypeError("C cannot free Python's memory: pass the pointer that it came from")
        is_view = _builtins.isinstance(value, _builtins.memoryview)
        if self.const and (_builtins.isinstance(value, _builtins.bytes) or (is_view and self.text)):
            return _builtins.bytes(value) if is_view else value
        return _py_shared(value, ctypes.c_char, self.const)

    def takes_back(self, text: _py_Text) -> _builtins.bool:
        """Whether C gets its own pointer. A result that C has since freed or overwritten goes as a copy."""
        if self.frees or text.sources is None:
            return self.frees
        if _py_holds(text.address, text + b"\0"):
            return True
        is_there = text.is_counted and _py_holds(text.address, text)
        if is_there and self.text:
            raise _builtins.TypeError("C's own text has no NUL after it: pass bytes(text), or pointer_of(text)")
        return is_there


def _py_not_str(value: _typing.Any) -> _typing.Any:
    if _builtins.isinstance(value, _builtins.str):
        raise _builtins.TypeError("C takes no str, which ctypes would pass as wide characters: encode it")
    return value


def _py_shared(buffer: _typing.Any, element: _typing.Any, const: _builtins.bool) -> _typing.Any:
    """An array over a buffer's own memory, or over a copy if C only reads and the buffer cannot be shared."""
    view = _builtins.memoryview(buffer)
    if view.readonly and not const:
        raise _builtins.TypeError("C may write here, so this cannot be read-only: pass a bytearray")
    is_copied = const and (view.readonly or not view.c_contiguous)
    return (element * 0).from_buffer(_builtins.bytearray(view) if is_copied else buffer)


class _py_Array:
    """A parameter that is declared as an array of `size` bytes. A pointer does not show its length, and passes."""

    def __init__(self, pointer: _typing.Any, size: int, padded: _builtins.bool = False) -> None:
        self.pointer, self.size, self.padded = pointer, size, padded

    def from_param(self, value: _typing.Any) -> _typing.Any:
        if self.padded and value.__class__ is _builtins.bytes:
            value = value.ljust(self.size, b"\0")
        given, size = self.pointer.from_param(value), self.size_of(_builtins.getattr(value, "_obj", value))
        if size is not None and size < self.size:
            raise _builtins.ValueError(f"C declares an array of {self.size} bytes, and this has {size}")
        return given

    def size_of(self, value: _typing.Any) -> _typing.Optional[int]:
        if _builtins.isinstance(value, (_py_Text, ctypes._Pointer, ctypes.c_char_p)):
            return None
        if _builtins.isinstance(value, (_builtins.bytes, _builtins.bytearray, _builtins.memoryview)):
            return _builtins.memoryview(value).nbytes
        # An object that does not own its memory may be the first of many, and an empty array is one of any length.
        is_whole = _builtins.isinstance(value, ctypes.Array) or _builtins.getattr(value, "_b_needsfree_", False)
        return (ctypes.sizeof(value) or None) if is_whole else None


def _py_variadic(value: _typing.Any) -> _typing.Any:
    """An argument that has no declared type, which ctypes would cut to an `int` or refuse."""
    if _builtins.isinstance(value, int):
        # Each takes a whole register or slot, from which C reads as much as it wants.
        bits = 8 * ctypes.sizeof(ctypes.c_void_p)
        if not -(1 << bits - 1) <= value < 1 << bits:
            raise _builtins.OverflowError(f"{value} has more than {bits} bits: give it a ctypes type")
        return ctypes.c_ssize_t(value)
    if _builtins.isinstance(value, (float, ctypes.c_float)):
        return ctypes.c_double(value if _builtins.isinstance(value, float) else value.value)
    if _builtins.isinstance(value, (_py_Text, _builtins.bytearray, _builtins.memoryview)):
        return _py_Pointer(ctypes.c_void_p, const=True).from_param(value)
    return _py_not_str(value)


class _py_Calls(_py_threading.local):
    """For each call into C that is running on a thread, the exceptions that callbacks have raised in it."""

    def __init__(self) -> None:
        self.raised: _typing.List[_typing.List[_builtins.BaseException]] = []


_py_calls = _py_Calls()
_py_Foreign: _typing.Any = ctypes.CFUNCTYPE(None).__base__


def _py_call(function: _typing.Any, *arguments: _typing.Any) -> _typing.Any:
    declared = _builtins.len(function.argtypes)
    if _builtins.len(arguments) > declared:
        arguments = (*arguments[:declared], *_builtins.map(_py_variadic, arguments[declared:]))
    _py_calls.raised.append([])
    try:
        result = _py_Foreign.__call__(function, *arguments)
    finally:
        raised = _py_calls.raised.pop()
    if raised:
        raise raised.pop()
    if _builtins.isinstance(result, _py_Text):
        result.sources = arguments
    return result


def _py_defer(error: _builtins.BaseException) -> None:
    """Keeps a callback's first exception for the call that is running. A thread of C's own has no such call."""
    if not _py_calls.raised:
        _py_sys.excepthook(error.__class__, error, error.__traceback__)
    elif not _py_calls.raised[-1]:
        _py_calls.raised[-1].append(error)


def _py_function_type(plain: _typing.Any, **more: _typing.Any) -> _typing.Any:
    body = {name: _builtins.getattr(plain, name) for name in ("_restype_", "_flags_")}
    return _builtins.type(plain.__name__, (plain,), {**body, "__call__": _py_call, **more})


def _py_counted_result(position: int) -> _typing.Any:
    """Reads a result by the length that the function has stored through one of its arguments."""

    def read(address: _typing.Any, function: _typing.Any, arguments: _typing.Any) -> _typing.Any:
        stored = ctypes.cast(function.argtypes[position].from_param(arguments[position]), function.argtypes[position])
        return _py_located(address, stored[0] if stored else -1)

    return read


def _py_text_member(
    record: _typing.Any, name: _builtins.str, length: _builtins.str = "", zero_ends_at_nul: _builtins.bool = False
) -> None:
    def read(record: _typing.Any, field: _typing.Any) -> _typing.Any:
        count = _builtins.getattr(record, length) if length else -1
        return _py_located(ctypes.c_void_p.from_buffer(record, field.offset).value, count or -zero_ends_at_nul)

    _py_Member(record, name, read=read)


def _py_buffer_member(record: _typing.Any, name: _builtins.str, const: _builtins.bool = False) -> None:
    def write(value: _typing.Any) -> _typing.Any:
        is_buffer = _builtins.isinstance(value, (_builtins.bytes, _builtins.bytearray, _builtins.memoryview))
        return _py_shared(value, record._py_members[name]._type_, const) if is_buffer else value

    _py_Member(record, name, write=write)


def _py_unsized(element: _typing.Any) -> _typing.Any:
    """An array whose length C does not give. Its `len` is 0, and any index or closed slice can be used."""

    def items(array: _typing.Any) -> _typing.Any:
        return ctypes.cast(ctypes.addressof(array), ctypes.POINTER(element))

    body = {
        "__getitem__": lambda array, index: items(array)[index],
        "__setitem__": lambda array, index, value: items(array).__setitem__(index, value),
        "__iter__": lambda array: _builtins.iter(()),
    }
    unsized: _typing.Any = _builtins.type(f"{element.__name__}_Array", (element * 0,), body)
    if element is ctypes.c_char:
        unsized.value = _builtins.property(lambda array: ctypes.string_at(array))
    return unsized


def _py_flexible_member(record: _typing.Any, name: _builtins.str) -> None:
    unsized = _py_unsized(record._py_members[name]._type_)
    _py_Member(record, name, read=lambda record, field: unsized.from_buffer(record, field.offset))


_py_callback_types: _typing.Dict[_typing.Any, _typing.Any] = {}


def _py_callback(result: _typing.Any, *parameters: _typing.Any, counted: _typing.Any = None) -> _typing.Any:
    """The type of a callback. `counted` maps the position of a text to those of the numbers that give its length."""
    key = (result, parameters, _builtins.repr(counted))
    if key in _py_callback_types:
        return _py_callback_types[key]
    plain = ctypes.CFUNCTYPE(result, *parameters)

    def new(kind: _typing.Any, *source: _typing.Any) -> _typing.Any:
        if source and _builtins.callable(source[0]):
            return ctypes.cast(_py_entry_point(source[0], result, parameters, counted or {}), kind)
        return plain.__new__(kind, *source)

    return _py_callback_types.setdefault(key, _py_function_type(plain, _argtypes_=parameters, __new__=new))


def _py_entry_point(
    function: _typing.Any, result: _typing.Any, parameters: _typing.Any, counted: _typing.Any
) -> _typing.Any:
    """ctypes alone would cut text at its first NUL, refuse to return a pointer, and return garbage on an exception."""
    pointers = (ctypes._Pointer, ctypes.c_char_p, ctypes.c_void_p, _py_Foreign)
    returns_pointer = result is not None and _builtins.issubclass(result, pointers)
    texts = [at for at, kind in _builtins.enumerate(parameters) if kind is ctypes.c_char_p]
    kept: _typing.Dict[_typing.Any, _typing.Any] = {}

    def address_of(value: _typing.Any) -> _typing.Any:
        if _builtins.isinstance(value, _builtins.bytes) and result is not ctypes.c_char_p:
            value = kept.setdefault(value, ctypes.create_string_buffer(value))
        elif _builtins.isinstance(value, (_builtins.bytearray, _builtins.memoryview)):
            value = _py_shared(value, ctypes.c_char, result is ctypes.c_char_p)
        address = ctypes.cast(_py_not_str(value), ctypes.c_void_p).value
        if not _builtins.isinstance(value, int):
            kept[address] = value
        return address

    def call(*given: _typing.Any) -> _typing.Any:
        try:
            arguments = [*given]
            for at in texts:
                numbers = [given[number] for number in counted.get(at, ())] or [-1]
                arguments[at] = _py_located(given[at], numbers[0] * (numbers[1] if numbers[1:] else 1))
            value = function(*arguments)
            return address_of(value) if returns_pointer else result and result(value).value
        except _builtins.BaseException as error:
            _py_defer(error)
            return None if returns_pointer else result and result().value

    raw = [ctypes.c_void_p if at in texts else kind for at, kind in _builtins.enumerate(parameters)]
    return ctypes.CFUNCTYPE(ctypes.c_void_p if returns_pointer else result, *raw)(call)


# The C entry points of the plain functions that C has been given, by function and then by type.
_py_entry_points: _typing.Dict[_typing.Any, _typing.Any] = {}


def _py_key(function: _typing.Any) -> _typing.Any:
    """Each look-up of a method makes a new object, and a callable need not be hashable."""
    owner = _builtins.getattr(function, "__self__", None)
    if owner is None:
        return _builtins.id(function)
    return _builtins.id(owner), _builtins.getattr(function, "__func__", function.__name__)


class _py_Function:
    """A function pointer that may also be given as `None`, as a plain function, or as one of a library."""

    def __init__(self, kind: _typing.Any) -> None:
        self.kind = kind

    def from_param(self, value: _typing.Any) -> _typing.Any:
        if _builtins.isinstance(value, self.kind):
            return value
        if value is None or _builtins.hasattr(value.__class__, "_flags_"):
            return ctypes.cast(value or 0, self.kind)
        if not _builtins.callable(value):
            return self.kind.from_param(value)
        _, by_type = _py_entry_points.setdefault(_py_key(value), (value, {}))
        return by_type.get(self.kind) or by_type.setdefault(self.kind, self.kind(value))


def _py_callback_member(record: _typing.Any, name: _builtins.str) -> None:
    _py_Member(record, name, write=_py_Function(record._py_members[name]).from_param)


def _py_open(library: _typing.Any) -> ctypes.CDLL:
    if _builtins.isinstance(library, ctypes.CDLL):
        return library
    name = None if library is None else _py_os.fspath(library)
    try:
        return ctypes.CDLL(name, use_errno=True)
    except _builtins.OSError:
        is_bare = _builtins.isinstance(library, _builtins.str) and not _py_os.path.dirname(library)
        found = ctypes.util.find_library(_builtins.str(library)) if is_bare else None
        if found is None:
            raise
        return ctypes.CDLL(found, use_errno=True)


_py_define(_complex_float, 8, 4, [("re", ctypes.c_float), ("im", ctypes.c_float)])
_py_define(_complex_double, 16, ctypes.alignment(ctypes.c_double), [("re", ctypes.c_double), ("im", ctypes.c_double)])
