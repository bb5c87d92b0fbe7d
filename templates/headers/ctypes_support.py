import builtins as _builtins
import ctypes
import ctypes.util
import enum as _py_enum
import os as _py_os
import platform as _py_platform
import sys as _py_sys
import sysconfig as _py_sysconfig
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
    _py_Chars = _typing.Union[_py_Ref[ctypes.c_char], _builtins.bytes, ctypes.c_char_p]
    _py_AnyPointer = _typing.Union[_py_ctypes._PointerLike, _py_ctypes._CArgObject]  # pyright: ignore
    _py_Address = _typing.Union[int, _builtins.bytes, _py_AnyPointer, ctypes.Array[_typing.Any], None]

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
    """A copy of a string that knows where C has it, for the function that frees it."""

    address: _typing.Optional[int] = None

    def __reduce__(self) -> _typing.Any:
        """An address means nothing in another process."""
        return _builtins.bytes, (_builtins.bytes(self),)


def _py_text(address: _typing.Optional[int], length: int = -1) -> _typing.Optional[_builtins.bytes]:
    """A negative length means that the text ends at a NUL."""
    return None if address is None else ctypes.string_at(address, _builtins.max(length, -1))


def _py_located(result: _typing.Any, length: int = -1) -> _typing.Any:
    address = ctypes.cast(result, ctypes.c_void_p).value
    if address is None:
        return None
    text = _py_Text(_py_text(address, length) or b"")
    text.address = address
    return text


_py_LocatedResult = _py_result(ctypes.c_char_p, _py_located)


class _py_Freed:
    """The parameter of a function that frees it, which must get C's string and not a copy."""

    def __init__(self, pointer: _typing.Any, strict: _builtins.bool = False) -> None:
        self.pointer, self.strict = pointer, strict

    def from_param(self, value: _typing.Any) -> _typing.Any:
        if _builtins.isinstance(value, _py_Text):
            return ctypes.c_void_p(value.address)
        if self.strict and _builtins.isinstance(value, (_builtins.bytes, _builtins.str)):
            raise _builtins.TypeError("C cannot free Python's copy of a string: pass the pointer that it came from")
        return self.pointer.from_param(value)


def _py_counted_result(position: int) -> _typing.Any:
    """Reads a result by the length that the function has stored through one of its arguments."""

    def read(address: _typing.Any, function: _typing.Any, arguments: _typing.Any) -> _typing.Any:
        stored = ctypes.cast(function.argtypes[position].from_param(arguments[position]), function.argtypes[position])
        return _py_located(address, stored[0] if stored else -1)

    return read


def _py_counted_member(record: _typing.Any, name: _builtins.str, length: _builtins.str) -> None:
    def read(record: _typing.Any, field: _typing.Any) -> _typing.Any:
        return _py_text(ctypes.c_void_p.from_buffer(record, field.offset).value, _builtins.getattr(record, length))

    _py_Member(record, name, read=read)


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


def _py_callback(plain: _typing.Any, counted: _typing.Any, returns_pointer: _builtins.bool) -> _typing.Any:
    """The type of a callback that ctypes alone cannot serve.

    `counted` maps the position of each text to those of the numbers whose product is its length.
    """
    parameters = [ctypes.c_void_p if at in counted else kind for at, kind in _builtins.enumerate(plain._argtypes_)]
    raw = ctypes.CFUNCTYPE(ctypes.c_void_p if returns_pointer else plain._restype_, *parameters)

    def adapt(function: _typing.Any) -> _typing.Any:
        returned = {}

        def call(*given: _typing.Any) -> _typing.Any:
            arguments = [*given]
            for at, (length, *count) in counted.items():
                arguments[at] = _py_text(given[at], given[length] * (given[count[0]] if count else 1))
            result = function(*arguments)
            if not returns_pointer or result is None or _builtins.isinstance(result, int):
                return result
            address = ctypes.cast(result, ctypes.c_void_p).value
            returned[address] = result
            return address

        return raw(call)

    def new(kind: _typing.Any, *source: _typing.Any) -> _typing.Any:
        if source and _builtins.callable(source[0]):
            return ctypes.cast(adapt(source[0]), kind)
        return plain.__new__(kind, *source)

    body = {name: plain.__dict__[name] for name in ("_argtypes_", "_restype_", "_flags_")}
    return _builtins.type(plain.__name__, (plain,), {**body, "__new__": new})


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


class _Either:
    """A pointer parameter that also takes one kind of Python value, which ctypes passes as an address."""

    def __init__(self, pointer: _typing.Any, example: _typing.Any) -> None:
        self.pointer, self.kind = pointer, example.__class__

    def from_param(self, value: _typing.Any) -> _typing.Any:
        return value if _builtins.isinstance(value, self.kind) else self.pointer.from_param(value)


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
