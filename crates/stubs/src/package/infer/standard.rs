//! What the standard library's commonest calls return.

use super::Type;

/// A result, and the callables that always give it.
#[rustfmt::skip]
const RESULTS: &[(&str, &[&str])] = &[
    ("bool", &[
        "bool", "all", "any", "callable", "hasattr", "isinstance", "issubclass", "os.path.exists", "os.path.isdir",
        "os.path.isfile",
    ]),
    ("bool", &[
        "sys.platform.startswith", "os.access", "os.isatty", "os.path.isabs", "os.path.islink", "math.isinf",
        "math.isnan",
    ]),
    ("bytes", &[
        "bytes", "os.read", "os.urandom", "struct.pack", "base64.b64decode", "base64.b64encode",
        "base64.urlsafe_b64encode",
    ]),
    ("bytes", &["binascii.hexlify", "binascii.unhexlify", "zlib.compress", "zlib.decompress", "pickle.dumps"]),
    ("bytearray", &["bytearray"]),
    ("complex", &["complex"]),
    ("float", &[
        "float", "time.monotonic", "time.perf_counter", "time.time", "math.exp", "math.log", "math.sqrt",
        "random.random",
    ]),
    ("int", &[
        "int", "hash", "id", "len", "ord", "os.getpid", "os.write", "os.path.getsize", "struct.calcsize",
        "int.from_bytes", "zlib.crc32",
    ]),
    ("object", &["object"]),
    ("range", &["range"]),
    ("str", &[
        "str", "ascii", "bin", "chr", "format", "hex", "oct", "repr", "json.dumps", "os.getcwd", "platform.system",
        "textwrap.dedent",
    ]),
    ("datetime.datetime", &["datetime.datetime", "datetime.datetime.now"]),
    ("datetime.timedelta", &["datetime.timedelta"]),
    ("datetime.date", &["datetime.date"]),
    ("decimal.Decimal", &["decimal.Decimal"]),
    ("io.BytesIO", &["io.BytesIO"]),
    ("io.StringIO", &["io.StringIO"]),
    ("logging.Logger", &["logging.getLogger"]),
    ("pathlib.Path", &["pathlib.Path"]),
    ("struct.Struct", &["struct.Struct"]),
    ("asyncio.Event", &["asyncio.Event"]),
    ("asyncio.Lock", &["asyncio.Lock"]),
    ("threading.Condition", &["threading.Condition"]),
    ("threading.Event", &["threading.Event"]),
    ("threading.Lock", &["threading.Lock"]),
    ("threading.RLock", &["threading.RLock"]),
    ("threading.local", &["threading.local"]),
];

/// A result, and the methods of `str` that give it.
#[rustfmt::skip]
const STRING_METHODS: &[(&str, &[&str])] = &[
    ("str", &[
        "capitalize", "casefold", "center", "expandtabs", "format", "join", "ljust", "lower", "lstrip", "removeprefix",
        "removesuffix",
    ]),
    ("str", &["replace", "rjust", "rstrip", "strip", "swapcase", "title", "translate", "upper", "zfill"]),
    ("bool", &[
        "endswith", "isalnum", "isalpha", "isdigit", "isidentifier", "islower", "isspace", "isupper", "startswith",
    ]),
    ("int", &["count", "find", "index", "rfind", "rindex"]),
    ("bytes", &["encode"]),
];

fn look_up(table: &'static [(&str, &[&str])], name: &str) -> Type {
    let row = table.iter().find(|(_, names)| names.contains(&name));
    row.map_or(Type::Unknown, |(result, _)| Type::plain(result))
}

/// `first` gives the type of the first argument.
pub(super) fn call(function: &str, first: impl FnOnce() -> Type) -> Type {
    match function.strip_prefix("builtins.").unwrap_or(function) {
        "list" | "sorted" => Type::Standard("list", vec![element(first())]),
        "set" => Type::Standard("set", vec![element(first())]),
        "frozenset" => Type::Standard("frozenset", vec![element(first())]),
        "tuple" => Type::Standard("tuple", vec![element(first()), Type::Ellipsis]),
        "collections.deque" => Type::Standard("collections.deque", vec![element(first())]),
        "dict" | "dict.fromkeys" => Type::Standard("dict", vec![Type::Unknown; 2]),
        "collections.OrderedDict" => Type::Standard("collections.OrderedDict", vec![Type::Unknown; 2]),
        "collections.defaultdict" => Type::Standard("collections.defaultdict", vec![Type::Unknown; 2]),
        "collections.Counter" => Type::Standard("collections.Counter", vec![Type::Unknown]),
        "iter" | "enumerate" | "filter" | "map" | "reversed" | "zip" | "itertools.chain" => iterator(),
        "re.compile" => Type::Standard("re.Pattern", vec![text(first())]),
        "re.escape" | "os.path.abspath" | "os.path.basename" | "os.path.dirname" | "os.path.join" => text(first()),
        other => look_up(RESULTS, other),
    }
}

pub(super) fn method(receiver: &Type, name: &str) -> Type {
    match (receiver.scalar(), name) {
        ("str", "split" | "rsplit" | "splitlines") => Type::Standard("list", vec![Type::plain("str")]),
        ("str", _) => look_up(STRING_METHODS, name),
        ("bytes", "decode" | "hex") => Type::plain("str"),
        ("bytes", "join") => Type::plain("bytes"),
        _ => Type::Unknown,
    }
}

fn iterator() -> Type {
    Type::Standard("collections.abc.Iterator", vec![Type::Unknown])
}

/// A class of the standard library that is known to exist and to take no type arguments.
pub(super) fn class(name: &str) -> Option<Type> {
    let known = RESULTS.iter().map(|(class, _)| *class).chain(["socket.socket", "threading.Thread", "uuid.UUID"]);
    known.into_iter().find(|class| *class == name).map(Type::plain)
}

fn text(ty: Type) -> Type {
    if matches!(ty.scalar(), "str" | "bytes") { ty } else { Type::Unknown }
}

/// What iterating gives.
pub(super) fn element(iterable: Type) -> Type {
    match iterable {
        Type::Standard("str", _) => Type::plain("str"),
        Type::Standard("range" | "bytes", _) => Type::plain("int"),
        Type::Standard("tuple", items) => Type::union(items.into_iter().filter(|item| *item != Type::Ellipsis)),
        Type::Standard("list" | "set" | "frozenset" | "dict", arguments) => Type::union(arguments.into_iter().take(1)),
        _ => Type::Unknown,
    }
}

/// Whether classes of the standard library declare a result for this method, which an override has to suit.
pub(super) fn has_varied_result(name: &str) -> bool {
    #[rustfmt::skip]
    const METHODS: &[&str] = &[
        "__getitem__", "__iter__", "__reversed__", "copy", "decode", "encode", "fromkeys", "get", "items", "keys",
        "pop", "popitem", "read", "readinto", "readline", "readlines", "seek", "setdefault", "truncate", "update",
        "values", "write",
    ];
    METHODS.contains(&name)
}

/// Whether a class of the standard library that is often derived from has this method.
pub(super) fn is_common_method(name: &str) -> bool {
    #[rustfmt::skip]
    const METHODS: &[&str] = &[
        "add", "append", "close", "count", "default", "discard", "emit", "extend", "flush", "format", "handle", "index",
        "insert", "join", "remove", "run", "start", "tell", "writelines",
    ];
    has_varied_result(name) || (name.starts_with("__") && name != "__init__") || METHODS.contains(&name)
}

/// What Python passes to a special method. The receiver is at position 0.
pub(super) fn special_parameter(method: &str, position: usize) -> Option<Type> {
    let optional = |ty| Type::union([ty, Type::None]);
    Some(match (method, position) {
        ("__eq__" | "__ne__", 1) => Type::plain("object"),
        ("__getattr__" | "__getattribute__" | "__setattr__" | "__delattr__" | "__format__", 1) => Type::plain("str"),
        ("__set_name__", 2) => Type::plain("str"),
        ("__exit__" | "__aexit__", 1) => optional(Type::Standard("type", vec![Type::plain("BaseException")])),
        ("__exit__" | "__aexit__", 2) => optional(Type::plain("BaseException")),
        ("__exit__" | "__aexit__", 3) => optional(Type::plain("types.TracebackType")),
        _ => return None,
    })
}

/// What a special method gives at least, where its body may show more.
pub(super) fn least_result(method: &str) -> Type {
    matches!(method, "__iter__" | "__reversed__").then(iterator).into()
}

/// What the data model requires of a special method.
pub(super) fn special_result(method: &str) -> Option<Type> {
    Some(match method {
        "__init__" | "__init_subclass__" | "__post_init__" | "__del__" | "__set_name__" => Type::None,
        "__setattr__" | "__delattr__" | "__setitem__" | "__delitem__" | "__set__" | "__delete__" => Type::None,
        "__str__" | "__repr__" | "__format__" => Type::plain("str"),
        "__len__" | "__hash__" | "__int__" | "__index__" | "__length_hint__" | "__sizeof__" => Type::plain("int"),
        "__bool__" | "__contains__" => Type::plain("bool"),
        "__bytes__" => Type::plain("bytes"),
        "__float__" => Type::plain("float"),
        "__complex__" => Type::plain("complex"),
        _ => return None,
    })
}
