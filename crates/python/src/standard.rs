//! What is known of Python's standard library without reading it.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

const BUILTIN_VALUES: &str = "Ellipsis False None NotImplemented True BaseException EnvironmentError IOError \
    __build_class__ __debug__ __import__ abs aiter all anext any ascii bin breakpoint bytearray bytes callable chr \
    classmethod compile complex copyright credits delattr dict dir divmod enumerate eval exec exit filter float format \
    frozenset getattr globals hasattr hash help hex id input int isinstance issubclass iter len license list locals \
    map max memoryview min next object oct open ord pow print property quit range repr reversed round set setattr \
    slice sorted staticmethod str sum super tuple type vars zip";

/// Each entry is a class's bases, then the classes that have them. A bare name is in `builtins`.
const HIERARCHY: &[(&str, &str)] = &[
    ("int", "bool"),
    ("BaseException", "BaseExceptionGroup Exception GeneratorExit KeyboardInterrupt SystemExit"),
    ("BaseExceptionGroup Exception", "ExceptionGroup"),
    (
        "Exception",
        "ArithmeticError AssertionError AttributeError BufferError EOFError ImportError LookupError MemoryError \
         NameError OSError ReferenceError RuntimeError StopAsyncIteration StopIteration SyntaxError SystemError \
         TypeError ValueError Warning",
    ),
    ("ArithmeticError", "FloatingPointError OverflowError ZeroDivisionError"),
    ("ImportError", "ModuleNotFoundError"),
    ("LookupError", "IndexError KeyError"),
    ("NameError", "UnboundLocalError"),
    (
        "OSError",
        "BlockingIOError ChildProcessError ConnectionError FileExistsError FileNotFoundError InterruptedError \
         IsADirectoryError NotADirectoryError PermissionError ProcessLookupError TimeoutError",
    ),
    ("ConnectionError", "BrokenPipeError ConnectionAbortedError ConnectionRefusedError ConnectionResetError"),
    ("RuntimeError", "NotImplementedError PythonFinalizationError RecursionError"),
    ("SyntaxError", "IndentationError"),
    ("IndentationError", "TabError"),
    ("ValueError", "UnicodeError"),
    ("UnicodeError", "UnicodeDecodeError UnicodeEncodeError UnicodeTranslateError"),
    (
        "Warning",
        "BytesWarning DeprecationWarning EncodingWarning FutureWarning ImportWarning PendingDeprecationWarning \
         ResourceWarning RuntimeWarning SyntaxWarning UnicodeWarning UserWarning",
    ),
    ("type", "abc.ABCMeta enum.EnumType"),
    ("dict", "collections.Counter collections.OrderedDict collections.defaultdict"),
    ("enum.Enum", "enum.Flag enum.ReprEnum"),
    ("int enum.ReprEnum", "enum.IntEnum"),
    ("str enum.ReprEnum", "enum.StrEnum"),
    ("int enum.ReprEnum enum.Flag", "enum.IntFlag"),
    ("typing.Generic", "typing.Protocol"),
];

/// Modules whose classes derive from nothing but the standard library's.
const SELF_CONTAINED: &[&str] =
    &["abc", "builtins", "collections", "contextlib", "enum", "io", "typing", "typing_extensions"];

/// Whether `name` is in Python 3.14's `builtins`.
pub fn is_builtin(name: &str) -> bool {
    static NAMES: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
        let classes = HIERARCHY.iter().flat_map(|(_, classes)| classes.split(' ')).filter(|name| !name.contains('.'));
        BUILTIN_VALUES.split(' ').chain(classes).collect()
    });
    NAMES.contains(name)
}

/// The bases of the class `dotted`, as far as the table goes.
pub(crate) fn bases(dotted: &str) -> impl Iterator<Item = String> + use<> {
    static BASES: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
        HIERARCHY.iter().flat_map(|&(bases, classes)| classes.split(' ').map(move |class| (class, bases))).collect()
    });
    let bases = BASES.get(dotted.strip_prefix("builtins.").unwrap_or(dotted)).copied().unwrap_or_default();
    bases.split_whitespace().map(|base| if base.contains('.') { base.to_owned() } else { format!("builtins.{base}") })
}

/// Whether `dotted` is in one of a few standard modules whose classes are common as bases.
pub(crate) fn is_self_contained(dotted: &str) -> bool {
    dotted.split_once('.').is_some_and(|(module, _)| SELF_CONTAINED.contains(&module))
}

/// Whether the class `dotted` adds no ordinary attribute to its subclasses.
pub(crate) fn is_marker(dotted: &str) -> bool {
    matches!(dotted, "abc.ABC" | "typing.Generic" | "typing.Protocol")
}

/// The name under which `dotted` appears in a method resolution order.
pub(crate) fn canonical(dotted: String) -> String {
    match dotted.as_str() {
        "builtins.IOError" | "builtins.EnvironmentError" => "builtins.OSError".to_owned(),
        "enum.EnumMeta" => "enum.EnumType".to_owned(),
        "typing_extensions.Generic" => "typing.Generic".to_owned(),
        "typing_extensions.Protocol" => "typing.Protocol".to_owned(),
        _ => dotted,
    }
}

/// Whether `object` has the method `name`.
pub(crate) fn is_object_attribute(name: &str) -> bool {
    const METHODS: &str = "delattr dir eq format ge getattribute getstate gt hash init init_subclass le lt ne new \
        reduce reduce_ex repr setattr sizeof str subclasshook";
    let core = name.strip_prefix("__").and_then(|rest| rest.strip_suffix("__"));
    core.is_some_and(|core| METHODS.split(' ').any(|method| method == core))
}
