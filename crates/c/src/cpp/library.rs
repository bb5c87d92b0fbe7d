//! What a C++ compiler brings: its macros and types, and stand-ins for its library, which is not read.

use std::fmt::Write;

use crate::Standard;
use crate::platform::Target;

/// The headers of C that C++ has as `<cNAME>`.
#[rustfmt::skip]
const OF_C: &[&str] = &[
    "assert", "ctype", "errno", "fenv", "float", "inttypes", "iso646", "limits", "locale", "math", "setjmp", "signal",
    "stdalign", "stdarg", "stdbool", "stddef", "stdint", "stdio", "stdlib", "string", "time", "uchar", "wchar",
    "wctype",
];

#[rustfmt::skip]
const OF_CPP: &[&str] = &[
    "algorithm", "any", "array", "atomic", "barrier", "bit", "bitset", "ccomplex", "charconv", "chrono", "codecvt",
    "compare", "complex", "concepts", "condition_variable", "coroutine", "ctgmath", "cxxabi.h", "deque", "exception",
    "execution", "expected", "filesystem", "flat_map", "flat_set", "format", "forward_list", "fstream", "functional",
    "future", "generator", "initializer_list", "iomanip", "ios", "iosfwd", "iostream", "istream", "iterator", "latch",
    "limits", "list", "locale", "map", "mdspan", "memory", "memory_resource", "mutex", "new", "numbers", "numeric",
    "optional", "ostream", "print", "queue", "random", "ranges", "ratio", "regex", "scoped_allocator", "semaphore",
    "set", "shared_mutex", "source_location", "span", "spanstream", "sstream", "stack", "stacktrace", "stdexcept",
    "stdfloat", "stop_token", "streambuf", "string", "string_view", "strstream", "syncstream", "system_error",
    "thread", "tuple", "type_traits", "typeindex", "typeinfo", "unordered_map", "unordered_set", "utility", "valarray",
    "variant", "vector", "version",
];

/// The macros by which headers test for a feature, with the edition that brought it.
#[rustfmt::skip]
const FEATURES: &[(u32, &str)] = &[
    (199711, "__cpp_exceptions=199711L __cpp_rtti=199711L"),
    (201103, "__cpp_alias_templates=200704L __cpp_attributes=200809L __cpp_constexpr=200704L __cpp_decltype=200707L \
        __cpp_initializer_lists=200806L __cpp_lambdas=200907L __cpp_nsdmi=200809L __cpp_raw_strings=200710L \
        __cpp_rvalue_references=200610L __cpp_static_assert=200410L __cpp_unicode_characters=200704L \
        __cpp_unicode_literals=200710L __cpp_user_defined_literals=200809L __cpp_variadic_templates=200704L"),
    (201402, "__cpp_binary_literals=201304L __cpp_constexpr=201304L __cpp_digit_separators=201309L \
        __cpp_variable_templates=201304L"),
    (201703, "__cpp_constexpr=201603L __cpp_if_constexpr=201606L __cpp_inline_variables=201606L \
        __cpp_noexcept_function_type=201510L __cpp_static_assert=201411L"),
    (202002, "__cpp_char8_t=201811L __cpp_concepts=201907L __cpp_constexpr=201907L __cpp_constinit=201907L"),
];

const ALWAYS: &str = "__has_cpp_attribute(x)=__has_c_attribute(x) __null=((void*)0) _WCHAR_T \
    and=&& and_eq=&= bitand=& bitor=| compl=~ not=! not_eq=!= or=|| or_eq=|= xor=^ xor_eq=^=";
const GNU: &str = "__GNUG__=__GNUC__ __GNUC_GNU_INLINE__ __GXX_RTTI __GXX_WEAK__ __EXCEPTIONS __DEPRECATED";

/// The text of a header of the C++ library, and whether that leaves out what it declares.
pub(crate) fn stand_in(name: &str) -> Option<(String, bool)> {
    match name.strip_prefix('c').filter(|stem| OF_C.contains(stem)) {
        Some(stem) => Some((format!("#include <{stem}.h>\n"), false)),
        None => OF_CPP.contains(&name).then(|| ("#include <stddef.h>\n#include <stdint.h>\n".to_owned(), true)),
    }
}

/// What follows the predefined macros of C.
pub(crate) fn predefined(standard: Standard, target: &Target) -> String {
    let version = standard.version.unwrap_or_default();
    let mut text = format!("#undef __STDC_VERSION__\n#undef __GNUC_STDC_INLINE__\n#define __cplusplus {version}L\n");
    let mut lists = vec![ALWAYS, target.cpp_macros];
    lists.extend(FEATURES.iter().filter(|(since, _)| *since <= version).map(|(_, list)| list));
    if !target.is_msvc() {
        lists.extend([GNU, if version >= 201103 { "__GXX_EXPERIMENTAL_CXX0X__" } else { "" }]);
    }
    for definition in lists.into_iter().flat_map(str::split_ascii_whitespace) {
        let (name, value) = definition.split_once('=').unwrap_or((definition, "1"));
        _ = writeln!(text, "#define {name} {value}");
    }
    // They are keywords in C++, with the layouts of these.
    text.push_str("typedef __WCHAR_TYPE__ wchar_t;\n");
    if version >= 201103 {
        text.push_str("typedef __CHAR16_TYPE__ char16_t;\ntypedef __CHAR32_TYPE__ char32_t;\n");
    }
    if version >= 202002 {
        text.push_str("typedef unsigned char char8_t;\n");
    }
    text
}
