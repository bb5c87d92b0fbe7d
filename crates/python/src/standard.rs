//! What is known of Python's standard library without reading it.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

#[rustfmt::skip]
const BUILTIN_VALUES: &[&str] = &[
    "Ellipsis", "False", "None", "NotImplemented", "True", "BaseException", "EnvironmentError", "IOError",
    "__build_class__", "__debug__", "__import__", "abs", "aiter", "all", "anext", "any", "ascii", "bin", "breakpoint",
    "bytearray", "bytes", "callable", "chr", "classmethod", "compile", "complex", "copyright", "credits", "delattr",
    "dict", "dir", "divmod", "enumerate", "eval", "exec", "exit", "filter", "float", "format", "frozenset", "getattr",
    "globals", "hasattr", "hash", "help", "hex", "id", "input", "int", "isinstance", "issubclass", "iter", "len",
    "license", "list", "locals", "map", "max", "memoryview", "min", "next", "object", "oct", "open", "ord", "pow",
    "print", "property", "quit", "range", "repr", "reversed", "round", "set", "setattr", "slice", "sorted",
    "staticmethod", "str", "sum", "super", "tuple", "type", "vars", "zip",
];

/// Each entry is a class's bases, then the classes that have them. A bare name is in `builtins`.
#[rustfmt::skip]
const HIERARCHY: &[(&[&str], &[&str])] = &[
    (&[], &["abc.ABC", "collections.deque", "enum.Enum", "typing.Generic"]),
    (&["int"], &["bool"]),
    (&["BaseException"], &["BaseExceptionGroup", "Exception", "GeneratorExit", "KeyboardInterrupt", "SystemExit"]),
    (&["BaseExceptionGroup", "Exception"], &["ExceptionGroup"]),
    (&["Exception"], &[
        "ArithmeticError", "AssertionError", "AttributeError", "BufferError", "EOFError", "ImportError", "LookupError",
        "MemoryError", "NameError", "OSError", "ReferenceError", "RuntimeError", "StopAsyncIteration", "StopIteration",
        "SyntaxError", "SystemError", "TypeError", "ValueError", "Warning",
    ]),
    (&["ArithmeticError"], &["FloatingPointError", "OverflowError", "ZeroDivisionError"]),
    (&["ImportError"], &["ModuleNotFoundError"]),
    (&["LookupError"], &["IndexError", "KeyError"]),
    (&["NameError"], &["UnboundLocalError"]),
    (&["OSError"], &[
        "BlockingIOError", "ChildProcessError", "ConnectionError", "FileExistsError", "FileNotFoundError",
        "InterruptedError", "IsADirectoryError", "NotADirectoryError", "PermissionError", "ProcessLookupError",
        "TimeoutError",
    ]),
    (&["ConnectionError"], &[
        "BrokenPipeError", "ConnectionAbortedError", "ConnectionRefusedError", "ConnectionResetError",
    ]),
    (&["RuntimeError"], &["NotImplementedError", "PythonFinalizationError", "RecursionError"]),
    (&["SyntaxError"], &["IndentationError"]),
    (&["IndentationError"], &["TabError"]),
    (&["ValueError"], &["UnicodeError"]),
    (&["UnicodeError"], &["UnicodeDecodeError", "UnicodeEncodeError", "UnicodeTranslateError"]),
    (&["Warning"], &[
        "BytesWarning", "DeprecationWarning", "EncodingWarning", "FutureWarning", "ImportWarning",
        "PendingDeprecationWarning", "ResourceWarning", "RuntimeWarning", "SyntaxWarning", "UnicodeWarning",
        "UserWarning",
    ]),
    (&["type"], &["abc.ABCMeta", "enum.EnumType"]),
    (&["dict"], &["collections.Counter", "collections.OrderedDict", "collections.defaultdict"]),
    (&["enum.Enum"], &["enum.Flag", "enum.ReprEnum"]),
    (&["int", "enum.ReprEnum"], &["enum.IntEnum"]),
    (&["str", "enum.ReprEnum"], &["enum.StrEnum"]),
    (&["int", "enum.ReprEnum", "enum.Flag"], &["enum.IntFlag"]),
    (&["typing.Generic"], &["typing.Protocol"]),
    (&["tuple"], &["typing.NamedTuple"]),
    (&["dict"], &["typing.TypedDict"]),
    (&["abc.ABC"], &["contextlib.AbstractAsyncContextManager", "contextlib.AbstractContextManager"]),
    (&["collections.abc.MutableMapping"], &["collections.ChainMap", "collections.UserDict"]),
    (&["collections.abc.MutableSequence"], &["collections.UserList"]),
    (&["collections.abc.Sequence"], &["collections.UserString"]),
];

/// The same for `collections.abc`. `typing` has an alias of each under the same name, but for `Buffer` and `Set`.
#[rustfmt::skip]
const ABSTRACT_HIERARCHY: &[(&[&str], &[&str])] = &[
    (&[], &["AsyncIterable", "Awaitable", "Buffer", "Callable", "Container", "Hashable", "Iterable", "Sized"]),
    (&["AsyncIterable"], &["AsyncIterator"]),
    (&["AsyncIterator"], &["AsyncGenerator"]),
    (&["Awaitable"], &["Coroutine"]),
    (&["Iterable"], &["Iterator", "Reversible"]),
    (&["Iterator"], &["Generator"]),
    (&["Sized", "Iterable", "Container"], &["Collection"]),
    (&["Collection"], &["Mapping", "Set"]),
    (&["Reversible", "Collection"], &["Sequence"]),
    (&["Mapping"], &["MutableMapping"]),
    (&["Sequence"], &["MutableSequence"]),
    (&["Set"], &["MutableSet"]),
    (&["Sized"], &["MappingView"]),
    (&["MappingView", "Set"], &["ItemsView", "KeysView"]),
    (&["MappingView", "Collection"], &["ValuesView"]),
];

/// The other aliases in `typing`, each with its class.
const ALIASES: &[(&str, &str)] = &[
    ("AbstractSet", "collections.abc.Set"),
    ("AsyncContextManager", "contextlib.AbstractAsyncContextManager"),
    ("ChainMap", "collections.ChainMap"),
    ("ContextManager", "contextlib.AbstractContextManager"),
    ("Counter", "collections.Counter"),
    ("DefaultDict", "collections.defaultdict"),
    ("Deque", "collections.deque"),
    ("Dict", "dict"),
    ("FrozenSet", "frozenset"),
    ("List", "list"),
    ("OrderedDict", "collections.OrderedDict"),
    ("Set", "set"),
    ("Tuple", "tuple"),
    ("Type", "type"),
];

/// What `import *` takes from the modules that declarations use most.
#[rustfmt::skip]
const STAR_NAMES: &[(&str, &[&str])] = &[
    ("dataclasses", &[
        "Field", "FrozenInstanceError", "InitVar", "KW_ONLY", "MISSING", "asdict", "astuple", "dataclass", "field",
        "fields", "is_dataclass", "make_dataclass", "replace",
    ]),
    ("datetime", &["MAXYEAR", "MINYEAR", "UTC", "date", "datetime", "time", "timedelta", "timezone", "tzinfo"]),
    ("enum", &[
        "CONFORM", "CONTINUOUS", "DynamicClassAttribute", "EJECT", "Enum", "EnumCheck", "EnumMeta", "EnumType", "Flag",
        "FlagBoundary", "IntEnum", "IntFlag", "KEEP", "NAMED_FLAGS", "ReprEnum", "STRICT", "StrEnum", "UNIQUE", "auto",
        "global_enum", "member", "nonmember", "property", "unique", "verify",
    ]),
    ("typing", &[
        "AbstractSet", "Annotated", "Any", "AnyStr", "AsyncContextManager", "AsyncGenerator", "AsyncIterable",
        "AsyncIterator", "Awaitable", "BinaryIO", "ByteString", "Callable", "ChainMap", "ClassVar", "Collection",
        "Concatenate", "Container", "ContextManager", "Coroutine", "Counter", "DefaultDict", "Deque", "Dict", "Final",
        "ForwardRef", "FrozenSet", "Generator", "Generic", "Hashable", "IO", "ItemsView", "Iterable", "Iterator",
        "KeysView", "List", "Literal", "LiteralString", "Mapping", "MappingView", "Match", "MutableMapping",
        "MutableSequence", "MutableSet", "NamedTuple", "Never", "NewType", "NoReturn", "NotRequired", "Optional",
        "OrderedDict", "ParamSpec", "ParamSpecArgs", "ParamSpecKwargs", "Pattern", "Protocol", "ReadOnly", "Required",
        "Reversible", "Self", "Sequence", "Set", "Sized", "SupportsAbs", "SupportsBytes", "SupportsComplex",
        "SupportsFloat", "SupportsIndex", "SupportsInt", "SupportsRound", "TYPE_CHECKING", "Text", "TextIO", "Tuple",
        "Type", "TypeAlias", "TypeAliasType", "TypeGuard", "TypeIs", "TypeVar", "TypeVarTuple", "TypedDict", "Union",
        "Unpack", "ValuesView", "assert_never", "assert_type", "cast", "dataclass_transform", "final", "get_args",
        "get_origin", "get_overloads", "get_type_hints", "is_typeddict", "no_type_check", "overload", "override",
        "reveal_type", "runtime_checkable",
    ]),
];

/// The names that `from module import *` binds, if they are known.
pub(crate) fn star_names(module: &str) -> Option<&'static FxHashSet<&'static str>> {
    static NAMES: LazyLock<FxHashMap<&str, FxHashSet<&str>>> =
        LazyLock::new(|| STAR_NAMES.iter().map(|(module, names)| (*module, names.iter().copied().collect())).collect());
    NAMES.get(module)
}

/// Whether `name` is in Python 3.14's `builtins`.
pub fn is_builtin(name: &str) -> bool {
    static NAMES: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
        let classes = HIERARCHY.iter().flat_map(|(_, classes)| *classes).filter(|name| !name.contains('.'));
        BUILTIN_VALUES.iter().chain(classes).copied().collect()
    });
    NAMES.contains(name)
}

/// The bases of the class `dotted`, if they are known. An alias in `typing` derives from its class and `Generic`.
pub(crate) fn bases(dotted: &str) -> Option<&'static [String]> {
    static BASES: LazyLock<FxHashMap<String, Vec<String>>> = LazyLock::new(|| {
        let full = |module, name: &str| if name.contains('.') { name.to_owned() } else { format!("{module}.{name}") };
        let alias = |name, class| (full("typing", name), vec![class, "typing.Generic".to_owned()]);
        let mut table = FxHashMap::default();
        for (module, hierarchy) in [("builtins", HIERARCHY), ("collections.abc", ABSTRACT_HIERARCHY)] {
            for &(bases, classes) in hierarchy {
                for &class in classes {
                    table.insert(full(module, class), bases.iter().map(|base| full(module, base)).collect());
                    if module != "builtins" {
                        table.extend([alias(class, full(module, class))]);
                    }
                }
            }
        }
        table.extend(ALIASES.iter().map(|&(name, class)| alias(name, full("builtins", class))));
        table
    });
    BASES.get(dotted).map(Vec::as_slice).or(dotted.starts_with("builtins.").then_some(&[]))
}

/// Whether `dotted` can be written as a base but is no class, as `typing.List` and `typing.NamedTuple` are not.
pub(crate) fn is_stand_in(dotted: &str) -> bool {
    dotted.starts_with("typing.") && !is_marker(dotted) && bases(dotted).is_some()
}

/// Whether the class `dotted` adds no ordinary attribute to its subclasses.
pub(crate) fn is_marker(dotted: &str) -> bool {
    matches!(dotted, "abc.ABC" | "typing.Generic" | "typing.Protocol")
}

/// The name under which `dotted` appears in a method resolution order.
pub(crate) fn canonical(dotted: String) -> String {
    match dotted.as_str() {
        "builtins.IOError" | "builtins.EnvironmentError" => "builtins.OSError".to_owned(),
        "typing_extensions.Buffer" => "collections.abc.Buffer".to_owned(),
        "enum.EnumMeta" => "enum.EnumType".to_owned(),
        other => {
            let in_typing = other.strip_prefix("typing_extensions.").map(|name| format!("typing.{name}"));
            in_typing.filter(|name| bases(name).is_some()).unwrap_or(dotted)
        }
    }
}

/// Whether `object` has the method `name`.
pub(crate) fn is_object_attribute(name: &str) -> bool {
    #[rustfmt::skip]
    const METHODS: &[&str] = &[
        "delattr", "dir", "eq", "format", "ge", "getattribute", "getstate", "gt", "hash", "init", "init_subclass", "le",
        "lt", "ne", "new", "reduce", "reduce_ex", "repr", "setattr", "sizeof", "str", "subclasshook",
    ];
    let core = name.strip_prefix("__").and_then(|rest| rest.strip_suffix("__"));
    core.is_some_and(|core| METHODS.contains(&core))
}
