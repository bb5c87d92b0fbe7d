//! Declared names, made usable in a language.

use std::collections::HashSet;

use lockstep_core::language::{cpp, rust};

use super::language::Language;

/// What generated Python names inside a class body.
const PYTHON_IN_CLASSES: &str = "bool float int self staticmethod typing typing_extensions";

/// Where a name is declared.
#[derive(Clone, Copy)]
pub(super) enum Level {
    Module,
    Param,
    Enum,
}

/// The words that a language, or the code that we generate in it, keeps from the user at one level.
pub(super) struct Reserved {
    language: Language,
    ours: HashSet<&'static str>,
}

impl Reserved {
    pub(super) fn new(language: Language, level: Level) -> Self {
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
        Reserved { language, ours: here.iter().flat_map(|words| words.split_whitespace()).collect() }
    }

    /// Distinct identifiers for `names`, none of them `is_taken`. A name that is usable is kept, and any other
    /// gets `_` appended until it is.
    pub(super) fn escape(&self, names: &[&str], is_taken: impl Fn(&str) -> bool) -> Vec<String> {
        let is_languages =
            self.language.choose::<fn(&str) -> bool>(cpp::is_reserved, lockstep_python::is_keyword, rust::is_reserved);
        let is_usable =
            |name: &str| !is_languages(name) && !self.ours.contains(name) && !is_taken(name) && !is_private(name);
        let mut used = HashSet::with_capacity(names.len());
        let are_kept: Vec<bool> = names.iter().map(|&name| is_usable(name) && used.insert(name.to_owned())).collect();
        let identifier = |(&name, is_kept): (&&str, bool)| {
            if is_kept {
                let is_raw = self.language == Language::Rust && rust::is_raw_keyword(name);
                return if is_raw { format!("r#{name}") } else { name.to_owned() };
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
