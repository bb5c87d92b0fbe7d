//! How each language spells types, literals and documentation.

use lockstep_core::language::{breaks_comment, cpp, rust};

use crate::dtypes::DTYPE_ENUM;
use crate::{Type, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Language {
    Cpp,
    Python,
    Rust,
    /// Python's names, with documentation as C++ string literals.
    Pybind11,
}

impl Language {
    /// The spelling of a type other than a declared enum.
    pub(super) fn scalar_type(self, ty: Type) -> &'static str {
        let [cpp, python, rust] = match ty {
            Type::Bool => ["bool", "bool", "bool"],
            Type::Int32 => ["std::int32_t", "int", "i32"],
            Type::Uint32 | Type::Enum | Type::Bits => ["std::uint32_t", "int", "u32"],
            Type::Uint64 => ["std::uint64_t", "int", "u64"],
            Type::Float32 => ["float", "float", "f32"],
            Type::Float64 => ["double", "float", "f64"],
            Type::Dtype => [DTYPE_ENUM; 3],
        };
        self.choose(cpp, python, rust)
    }

    pub(super) fn choose<T>(self, cpp: T, python: T, rust: T) -> T {
        match self {
            Language::Cpp => cpp,
            Language::Python | Language::Pybind11 => python,
            Language::Rust => rust,
        }
    }

    /// A literal of a type other than an enum.
    pub(super) fn literal(self, ty: Type, value: Value) -> String {
        let name = self.scalar_type(ty);
        match (self, ty, value) {
            (Language::Cpp | Language::Rust, _, Value::Bool(flag)) => flag.to_string(),
            (_, _, Value::Bool(flag)) => if flag { "True" } else { "False" }.into(),
            (Language::Cpp, Type::Uint64, Value::Integer(number)) => format!("{number}ull"),
            (_, _, Value::Integer(number)) => number.to_string(),
            (_, _, Value::Float(number)) if number.is_nan() => {
                let cpp = format!("std::numeric_limits<{name}>::quiet_NaN()");
                self.choose(cpp, "float(\"nan\")".into(), format!("{name}::NAN"))
            }
            (_, _, Value::Float(number)) if number.is_infinite() => {
                let sign = if number < 0.0 { "-" } else { "" };
                let cpp = format!("{sign}std::numeric_limits<{name}>::infinity()");
                self.choose(cpp, format!("{sign}float(\"inf\")"), format!("{sign}{name}::INFINITY"))
            }
            (Language::Cpp, Type::Float32, Value::Float(number)) => format!("{:?}f", number as f32),
            (Language::Rust, Type::Float32, Value::Float(number)) => format!("{:?}", number as f32),
            (_, _, Value::Float(number)) => format!("{number:?}"),
        }
    }

    /// The lines that carry `text` as documentation, without indentation.
    pub(super) fn doc(self, text: &str) -> Vec<String> {
        let lines = clean_lines(text);
        if lines.is_empty() {
            return lines;
        }
        match self {
            Language::Cpp => cpp::doc_comment(&lines),
            Language::Rust => rust_comment(&lines),
            Language::Python => python_docstring(&lines),
            Language::Pybind11 => vec![cpp::string_literal(&lines.join("\n"))],
        }
    }
}

/// The lines of a doc without their common indentation, and without characters that a compiler would refuse.
fn clean_lines(text: &str) -> Vec<String> {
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

/// Docs are not Markdown, so whatever rustdoc could take for a list or a test is fenced as plain text.
fn rust_comment(lines: &[String]) -> Vec<String> {
    match lines {
        [line] if !line.contains("[^") && !line.contains("]:") => rust::doc_comment(lines),
        _ => rust::plain_doc_comment(lines),
    }
}

fn python_docstring(lines: &[String]) -> Vec<String> {
    let mut text = lines.join("\n").replace('\\', "\\\\");
    if text.contains("\"\"\"") || text.ends_with('"') {
        text = text.replace('"', "\\\"");
    }
    let last_break = if lines.len() > 1 { "\n" } else { "" };
    format!("\"\"\"{text}{last_break}\"\"\"").lines().map(str::to_owned).collect()
}
