//! Declared names, made usable in a language.

use std::collections::HashSet;
use std::sync::LazyLock;

use super::language::Language;

const CPP_KEYWORDS: &str = "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t \
    char16_t char32_t class compl concept const consteval constexpr constinit const_cast continue co_await co_return \
    co_yield decltype default delete do double dynamic_cast else enum explicit export extern false float for friend \
    goto if inline int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected \
    public register reinterpret_cast requires return short signed sizeof static static_assert static_cast struct \
    switch template this thread_local throw true try typedef typeid typename typeof union unsigned using virtual void \
    volatile wchar_t while xor xor_eq";

/// The object-like macros that the generated header sees on Linux, and those of `<cmath>`, `<climits>` and `<cfloat>`.
const CPP_MACROS: &str = include_str!("cpp_macros.txt");

const PYTHON_KEYWORDS: &str = "False None True and as assert async await break class continue def del elif else \
    except finally for from global if import in is lambda nonlocal not or pass raise return try while with yield";

/// What generated Python names inside a class body.
const PYTHON_IN_CLASSES: &str = "bool float int self staticmethod typing typing_extensions";

const RUST_KEYWORDS: &str = "abstract as async await become box break const continue do dyn else enum extern false \
    final fn for gen if impl in let loop macro match mod move mut override priv pub ref return static struct trait \
    true try type typeof unsafe unsized use virtual where while yield";

/// The Rust keywords that have no raw form.
const RUST_PATH_KEYWORDS: &str = "Self crate self super";

pub(super) fn is_cpp_keyword(name: &str) -> bool {
    static KEYWORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| CPP_KEYWORDS.split(' ').collect());
    KEYWORDS.contains(name)
}

/// Where a name is declared.
#[derive(Clone, Copy)]
pub(super) enum Level {
    Module,
    Param,
    Enum,
}

/// The words that a language, or the code that we generate in it, keeps from the user at one level.
pub(super) struct Reserved {
    words: HashSet<&'static str>,
    /// Keywords that can be written `r#name`.
    raw: HashSet<&'static str>,
}

impl Reserved {
    pub(super) fn new(language: Language, level: Level) -> Self {
        let everywhere = match language {
            Language::Cpp => [CPP_KEYWORDS, CPP_MACROS],
            Language::Python | Language::Pybind11 => [PYTHON_KEYWORDS, ""],
            Language::Rust => [RUST_PATH_KEYWORDS, ""],
        };
        let here: &[&str] = match (language, level) {
            (Language::Cpp, Level::Module) => &[
                "AnyParam ByteView DTypeEnum NAME TAG a bytes deserialize deserialize_any detail from_string serialize \
                 std to_string visit_any",
            ],
            (Language::Cpp, Level::Param) => &["ByteView DTypeEnum NAME TAG deserialize detail serialize std"],
            (Language::Cpp, Level::Enum) => &[],
            (Language::Rust, Level::Module) => &[
                "AnyParam DTypeEnum DecodeError Default Err None Ok Option Result Some String Vec bool deserialize_any \
                 f32 f64 generated i32 rustfmt std str u32 u64 u8 usize wire",
            ],
            (Language::Rust, Level::Param) => &["NAME TAG default deserialize serialize"],
            (Language::Rust, Level::Enum) => &["EMPTY contains from_name from_value name value"],
            (_, Level::Module) => &[
                PYTHON_IN_CLASSES,
                "DTypeEnum OverflowError PARAMS Param ValueError bytearray bytes classmethod dataclasses deserialize_any \
                 dict enum from_string getattr isinstance issubclass memoryview object property setattr str struct \
                 to_string tuple type zip _declared_members _stored_value _stored_values _tag_of",
            ],
            (_, Level::Param) => &[PYTHON_IN_CLASSES, "DTypeEnum NAME TAG deserialize serialize"],
            (_, Level::Enum) => &[
                PYTHON_IN_CLASSES,
                "as_integer_ratio bit_count bit_length conjugate denominator from_bytes imag is_integer mro name \
                 numerator property real to_bytes value",
            ],
        };
        let words = everywhere.iter().chain(here).flat_map(|words| words.split_whitespace()).collect();
        let raw = if language == Language::Rust { RUST_KEYWORDS.split(' ').collect() } else { HashSet::new() };
        Reserved { words, raw }
    }

    /// Distinct identifiers for `names`, none of them `is_taken`. A name that is usable is kept, and any other
    /// gets `_` appended until it is.
    pub(super) fn escape(&self, names: &[&str], is_taken: impl Fn(&str) -> bool) -> Vec<String> {
        let is_usable = |name: &str| !self.words.contains(name) && !is_taken(name) && !is_private(name);
        let mut used = HashSet::with_capacity(names.len());
        let are_kept: Vec<bool> = names.iter().map(|&name| is_usable(name) && used.insert(name.to_owned())).collect();
        let identifier = |(&name, is_kept): (&&str, bool)| {
            if is_kept {
                return if self.raw.contains(name) { format!("r#{name}") } else { name.to_owned() };
            }
            let mut escaped = if name.starts_with('_') { format!("x{name}") } else { format!("{name}_") };
            while !is_usable(&escaped) || !used.insert(escaped.clone()) {
                escaped.push('_');
            }
            escaped
        };
        names.iter().zip(are_kept).map(identifier).collect()
    }
}

/// C++ reserves `_Upper` and `__name`, Python mangles `__name`, its enums refuse `_name_`, and `_` is no name in Rust.
fn is_private(name: &str) -> bool {
    name.strip_prefix('_')
        .is_some_and(|rest| name.ends_with('_') || rest.starts_with(|c: char| c == '_' || c.is_uppercase()))
}
