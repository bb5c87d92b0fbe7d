//! YAML that is safe to load and that PyYAML reads back.

mod limits;
mod locate;
mod quote;

use serde::de::DeserializeOwned;

pub use locate::{Step, check_at, locate};
pub use quote::{flow_scalar, quote, scalar};

use self::limits::Keys;
use crate::{Diagnostic, Source, Span, codes};

/// Deserialises a whole file.
///
/// A duplicate key, nesting past 128 levels, and aliases that expand past the limit are errors.
/// An unknown key or value gets a suggestion.
pub fn load<T: DeserializeOwned>(source: &Source) -> Result<T, Diagnostic> {
    load_within(source, Span::new(0, source.text().len()), Keys::Distinct)
}

/// Like [`load`], for a document that is embedded in a larger file and written for PyYAML, so that a key may repeat.
pub fn load_part<T: DeserializeOwned>(source: &Source, part: Span) -> Result<T, Diagnostic> {
    load_within(source, part, Keys::MayRepeat)
}

/// Refuses text with so many values that loading it would take too much memory. Every load does this for its own part.
///
/// A caller that keeps the values of many parts calls it for the whole file.
pub fn check_size(source: &Source, part: Span) -> Result<(), Diagnostic> {
    let Some(offset) = limits::past_last_value(source.slice(part)) else { return Ok(()) };
    let start = part.start as usize + offset;
    let message = format!("the YAML has more than the limit of {} lines, keys and list items", limits::MAX_VALUES);
    Err(Diagnostic::error(codes::YAML, message).at(source.at(Span::new(start, start + 1))))
}

fn load_within<T: DeserializeOwned>(source: &Source, part: Span, keys: Keys) -> Result<T, Diagnostic> {
    let text = source.slice(part);
    check_size(source, part)?;
    if let Some(offset) = limits::runaway_bracket(text) {
        let start = part.start as usize + offset;
        let location = source.at(Span::new(start, start + 1));
        return Err(Diagnostic::error(codes::YAML, "brackets are nested too deeply").at(location));
    }
    limits::check(text, keys).and_then(|()| serde_yaml::from_str(text)).map_err(|error| explain(source, part, &error))
}

fn explain(source: &Source, part: Span, error: &serde_yaml::Error) -> Diagnostic {
    let full = error.to_string();
    let mut message = full.clone();
    // The library's own positions are relative to `part`, and the excerpt shows the place anyway.
    while let Some(start) = message.find(" at line ") {
        let end = message[start..].find(',').map_or(message.len(), |comma| start + comma);
        message.replace_range(start..end, "");
    }
    let span = word_at(source, part, error);
    if message == "repetition limit exceeded" {
        message = "aliases repeat the document more than the limit of 100 times".to_owned();
    } else if source.text()[span.start as usize..].starts_with('\t') {
        message = "YAML is indented with spaces, and this is a tab".to_owned();
    }
    let diagnostic = Diagnostic::error(codes::YAML, message).at(source.at(span));
    // serde words these as: unknown field `x`, expected one of `a`, `b`
    let Some((_, names)) = full.split_once("unknown field ").or_else(|| full.split_once("unknown variant ")) else {
        return diagnostic;
    };
    let mut quoted = names.split('`').skip(1).step_by(2);
    let name = quoted.next().unwrap_or_default();
    diagnostic.suggest(name, quoted)
}

/// The key or value at which `error` was raised.
fn word_at(source: &Source, part: Span, error: &serde_yaml::Error) -> Span {
    let offset = error.location().map_or(0, |location| location.index());
    let start = source.text().floor_char_boundary(part.start as usize + offset);
    let rest = &source.text()[start..];
    let length = rest.find(|c: char| c.is_whitespace() || ":,]}".contains(c)).unwrap_or(rest.len());
    Span::new(start, start + length)
}
