//! How each language spells names, types, literals and documentation. Each has one file, which implements [`Output`].

mod cpp;
mod python;
mod rust;

use std::collections::HashSet;

use lockstep_core::language::{Language, Renaming, breaks_comment};

pub(super) use self::cpp::Cpp;
pub(super) use self::python::Python;
pub(super) use self::rust::Rust;
use crate::{Type, Value};

/// Where a name is declared.
#[derive(Clone, Copy)]
pub(super) enum Level {
    Module,
    Param,
    Enum,
}

/// A language that params are generated in.
pub(super) trait Output {
    const LANGUAGE: Language;
    /// Whether a member of a class hides a top-level type of the same name inside that class.
    const MEMBERS_HIDE_TYPES: bool = false;
    const MEMBER_MAY_BE_NAMED_AS_CLASS: bool = true;

    /// The names that the templates use at `level`.
    fn own_names(level: Level) -> Vec<&'static str>;

    /// The type of a field, or the number that an enum is stored as.
    fn scalar_type(ty: Type) -> &'static str;

    fn boolean(flag: bool) -> String {
        flag.to_string()
    }

    fn integer(_: Type, number: i128) -> String {
        number.to_string()
    }

    fn finite(ty: Type, number: f64) -> String;

    fn infinity(ty: Type) -> String;

    fn nan(ty: Type) -> String;

    fn member(enumeration: &str, member: &str) -> String;

    /// A value of a bit enum that is no single member.
    fn combination(enumeration: &str, mask: i128) -> String {
        format!("{enumeration}({mask})")
    }

    /// The lines of code that carry `lines` as documentation, without indentation.
    fn doc_lines(lines: &[String]) -> Vec<String>;
}

/// A literal of a type other than an enum.
pub(super) fn literal<L: Output>(ty: Type, value: Value) -> String {
    match value {
        Value::Bool(flag) => L::boolean(flag),
        Value::Integer(number) => L::integer(ty, number),
        Value::Float(number) if number.is_nan() => L::nan(ty),
        Value::Float(f64::INFINITY) => L::infinity(ty),
        Value::Float(f64::NEG_INFINITY) => format!("-{}", L::infinity(ty)),
        Value::Float(number) => L::finite(ty, number),
    }
}

/// The names that a language, or the code that we generate in it, keeps from the user at one level.
pub(super) struct Reserved {
    language: Language,
    ours: HashSet<&'static str>,
}

impl Reserved {
    pub(super) fn new<L: Output>(level: Level) -> Self {
        let ours = L::own_names(level).into_iter().collect();
        Reserved { language: L::LANGUAGE, ours }
    }

    /// Distinct identifiers for `names`, none of which `is_taken`.
    pub(super) fn escape(&self, names: &[&str], is_taken: impl Fn(&str) -> bool) -> Vec<String> {
        let is_taken = |name: &str| self.ours.contains(name) || is_taken(name);
        self.language.identifiers(names.iter().copied(), Renaming::Underscored, is_taken)
    }
}

/// The lines of a doc without their common indentation, and without characters that a compiler would refuse.
pub(super) fn clean_lines(text: &str) -> Vec<String> {
    let text = text.replace('\t', "    ").replace(|c| c != '\n' && breaks_comment(c), " ");
    let indentation = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let later = text.lines().skip(1).filter(|line| !line.trim().is_empty());
    let margin = later.map(indentation).min().unwrap_or(0);
    let dedented = text.lines().enumerate().map(|(number, line)| match number {
        0 => line.trim(),
        _ => line.get(margin..).unwrap_or_default().trim_end(),
    });
    let mut lines: Vec<String> = dedented.skip_while(|line| line.is_empty()).map(str::to_owned).collect();
    while lines.pop_if(|line| line.is_empty()).is_some() {}
    lines
}
