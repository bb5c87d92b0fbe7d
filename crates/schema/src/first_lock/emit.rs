//! The text of a lock, laid out as PyYAML's `dump` does, so that both tools can keep one file.

use std::fmt::Write;
use std::sync::LazyLock;

use lockstep_core::yaml;
use regex_lite::Regex;

use lockstep_model::Value;

use super::{Entry, FirstLock, TREESPEC_KEY, VERSION_KEY};

/// A line is folded at the first lone space past this column.
const WIDTH: usize = 80;
/// YAML limits the length of a key that is not marked with `?`.
const LONGEST_PLAIN_KEY: usize = 127;

impl FirstLock {
    pub(crate) fn body(&self) -> String {
        let mut out = String::new();
        for (name, locked) in &self.types {
            key(&mut out, 0, name);
            _ = writeln!(out, "\n  kind: {}", locked.kind);
            for (name, fact) in &locked.facts {
                property(&mut out, 2, name, fact);
            }
            out += "  fields:";
            out += if locked.fields.is_empty() { " {}\n" } else { "\n" };
            for (name, entry) in &locked.fields {
                key(&mut out, 4, name);
                match entry {
                    Entry::Member(value) => _ = writeln!(out, " {}", member_value(value)),
                    Entry::Field { ty, default, facts } => {
                        out.push('\n');
                        property(&mut out, 6, "type", ty);
                        if let Some(default) = default {
                            property(&mut out, 6, "default", default);
                        }
                        for (name, fact) in facts {
                            property(&mut out, 6, name, fact);
                        }
                    }
                }
            }
        }
        if let Some(version) = self.version {
            _ = writeln!(out, "{VERSION_KEY}:\n- {}\n- {}", version.major, version.minor);
        }
        if let Some(version) = self.treespec_version {
            _ = writeln!(out, "{TREESPEC_KEY}: {version}");
        }
        out
    }
}

fn key(out: &mut String, indent: usize, name: &str) {
    _ = if name.chars().count() > LONGEST_PLAIN_KEY {
        write!(out, "{0:indent$}? {1}\n{0:indent$}:", "", scalar(name))
    } else {
        write!(out, "{:indent$}{}:", "", scalar(name))
    };
}

fn property(out: &mut String, indent: usize, name: &str, value: &str) {
    let mut line_start = out.len();
    _ = write!(out, "{:indent$}{name}: ", "");
    let text = scalar(value);
    let (bytes, quote) = (text.as_bytes(), usize::from(text.starts_with('\'')));
    for (index, c) in text.char_indices() {
        let is_inner_lone_space =
            || index > quote && index + quote + 1 < bytes.len() && bytes[index - 1] != b' ' && bytes[index + 1] != b' ';
        if c == ' ' && out.len() - line_start > WIDTH && bytes[0] != b'"' && is_inner_lone_space() {
            out.push('\n');
            line_start = out.len();
            out.push_str(&" ".repeat(indent + 2));
        } else {
            out.push(c);
        }
    }
    out.push('\n');
}

/// A member's type is not declared, so it must read the same in YAML 1.1 and 1.2.
fn member_value(value: &Value) -> String {
    match value {
        Value::Str(text) => yaml::scalar(text).into_owned(),
        Value::Bool(value) => value.to_string(),
        Value::Float(_) if !value.to_string().contains('.') => value.to_string().replacen('e', ".0e", 1),
        _ => value.to_string(),
    }
}

fn scalar(text: &str) -> String {
    if !text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return escaped(text);
    }
    if is_plain(text) { text.to_owned() } else { yaml::quote(text) }
}

fn escaped(text: &str) -> String {
    let mut out = String::from('"');
    for c in text.chars() {
        _ = match (c, u32::from(c)) {
            ('"' | '\\', _) => write!(out, "\\{c}"),
            ('\n', _) => write!(out, "\\n"),
            ('\t', _) => write!(out, "\\t"),
            (' '..='~', _) => write!(out, "{c}"),
            (_, code @ ..=0xFF) => write!(out, "\\x{code:02X}"),
            (_, code @ ..=0xFFFF) => write!(out, "\\u{code:04X}"),
            (_, code) => write!(out, "\\U{code:08X}"),
        };
    }
    out + "\""
}

/// Whether printable ASCII can go without quotes in YAML 1.1 and still be a string.
fn is_plain(text: &str) -> bool {
    const OTHER_TYPES: [&str; 25] = [
        "yes", "Yes", "YES", "no", "No", "NO", "true", "True", "TRUE", "false", "False", "FALSE", "on", "On", "ON",
        "off", "Off", "OFF", "null", "Null", "NULL", "~", "<<", "=", "",
    ];
    let starts_with_indicator = text.starts_with(|c| "#,[]{}&*!|>'\"%@` ".contains(c))
        || ["- ", "? ", "---", "..."].iter().any(|start| text.starts_with(start))
        || matches!(text, "-" | "?");
    let holds_indicator = text.contains(": ") || text.contains(" #") || text.ends_with([':', ' ']);
    !(starts_with_indicator || holds_indicator || OTHER_TYPES.contains(&text) || is_number_or_date(text))
}

fn is_number_or_date(text: &str) -> bool {
    static FORMS: LazyLock<Regex> = LazyLock::new(|| {
        let forms = [
            r"[-+]?(0b[01_]+|0x[[:xdigit:]_]+|0[0-7_]*|[1-9][\d_]*(:[0-5]?\d)*)",
            r"([-+]?\d[\d_]*\.[\d_]*|\.\d[\d_]*)([eE][-+]\d+)?",
            r"[-+]?\d[\d_]*(:[0-5]?\d)+\.[\d_]*",
            r"[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)",
            r"\d{4}-\d\d-\d\d",
            r"\d{4}-\d\d?-\d\d?([Tt]| +)\d\d?:\d\d:\d\d(\.\d*)?( *(Z|[-+]\d\d?(:\d\d)?))?",
        ];
        Regex::new(&format!("^({})$", forms.join("|"))).expect("the pattern is valid")
    });
    text.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)) && FORMS.is_match(text)
}
