//! Thrift names.

/// Thrift's own words, and those that its compiler refuses because some language reserves them.
#[rustfmt::skip]
const RESERVED: &[&str] = &[
    "async", "binary", "bool", "byte", "const", "cpp_include", "cpp_type", "double", "enum", "exception", "extends",
    "false", "i16", "i32", "i64", "i8", "include", "list", "map", "namespace", "oneway", "optional", "required",
    "senum", "service", "set", "slist", "string", "struct", "throws", "true", "typedef", "union", "void", "xsd_all",
    "xsd_attrs", "xsd_nillable", "xsd_optional", "BEGIN", "END", "abstract", "alias", "args", "begin", "case", "catch",
    "clone", "declare", "default", "delete", "do", "dynamic", "elseif", "elsif", "end", "enddeclare", "endfor",
    "endforeach", "endif", "endswitch", "endwhile", "ensure", "exec", "float", "foreach", "function", "goto",
    "implements", "inline", "instanceof", "interface", "module", "native", "new", "next", "nil", "package", "print",
    "private", "protected", "public", "redo", "register", "rescue", "retry", "self", "sizeof", "static", "super",
    "switch", "synchronized", "then", "this", "throw", "transient", "undef", "unless", "unsigned", "until", "use",
    "var", "virtual", "volatile", "when", "xor",
];

/// Whether Thrift's compiler refuses `name`.
pub fn is_reserved(name: &str) -> bool {
    RESERVED.contains(&name)
}
