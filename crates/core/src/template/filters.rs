//! Filters for writing code: case, identifiers, string literals, comments and wrapping.

use std::fmt::Write;

use heck::{ToKebabCase, ToLowerCamelCase, ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};
use minijinja::{Environment, Error, ErrorKind, Value};
use textwrap::{WordSeparator, WordSplitter, WrapAlgorithm};

use crate::language::{self, Language, Renaming, breaks_comment, cpp, python, rust};

const DEFAULT_WIDTH: usize = 80;
const LANGUAGES: [(&str, Language); 7] = [
    ("c++", Language::Cpp),
    ("cpp", Language::Cpp),
    ("py", Language::Python),
    ("python", Language::Python),
    ("rust", Language::Rust),
    ("thrift", Language::Thrift),
    ("typescript", Language::TypeScript),
];

pub(super) fn add_to(environment: &mut Environment<'_>) {
    environment.add_filter("snake_case", |text: &str| text.to_snake_case());
    environment.add_filter("upper_snake_case", |text: &str| text.to_shouty_snake_case());
    environment.add_filter("kebab_case", |text: &str| text.to_kebab_case());
    environment.add_filter("camel_case", |text: &str| text.to_lower_camel_case());
    environment.add_filter("pascal_case", |text: &str| text.to_upper_camel_case());
    environment.add_filter("identifier", identifier);
    environment.add_filter("identifiers", identifiers);
    environment.add_filter("string_literal", string_literal);
    environment.add_filter("comment", comment);
    environment.add_filter("doc_comment", doc_comment);
    environment.add_filter("wrap", wrap);
}

fn language_named(name: &str) -> Result<Language, Error> {
    LANGUAGES.iter().find(|(known, _)| *known == name).map(|&(_, language)| language).ok_or_else(|| {
        let known = LANGUAGES.map(|(name, _)| name).join("`, `");
        Error::new(ErrorKind::InvalidOperation, format!("the language `{name}` is not one of `{known}`"))
    })
}

fn identifier(name: String, language: &str) -> Result<String, Error> {
    Ok(identifiers(vec![name], language)?.concat())
}

/// Names of one scope, which stay distinct.
fn identifiers(names: Vec<String>, language: &str) -> Result<Vec<String>, Error> {
    let language = language_named(language)?;
    let spelled = names.iter().map(|name| with_legal_characters(name, language));
    Ok(language.identifiers(spelled, Renaming::Numbered, |_| false))
}

fn with_legal_characters(name: &str, language: Language) -> String {
    let is_legal = |c: char| unicode_ident::is_xid_continue(c) && (c.is_ascii() || language != Language::Thrift);
    let name = name.replace(|c| !is_legal(c), "_");
    if name.starts_with(|c| c == '_' || unicode_ident::is_xid_start(c)) { name } else { format!("_{name}") }
}

fn string_literal(text: &str, language: &str) -> Result<String, Error> {
    Ok(match language_named(language)? {
        Language::Cpp => cpp::string_literal(text),
        Language::Rust => format!("{text:?}"),
        Language::Python | Language::TypeScript => quoted(text, breaks_comment),
        // Thrift has no escape for a character by its number.
        Language::Thrift => quoted(text, |_| false),
    })
}

fn quoted(text: &str, needs_number: fn(char) -> bool) -> String {
    let mut literal = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' | '\n' | '\r' | '\t' => literal.extend(character.escape_default()),
            _ if needs_number(character) => _ = write!(literal, "\\u{:04x}", u32::from(character)),
            _ => literal.push(character),
        }
    }
    literal + "\""
}

/// A model's `doc` may be none. An `Option` would also take an undefined name for that.
fn text_of(value: &Value) -> Result<&str, Error> {
    let not_text = || Error::new(ErrorKind::InvalidOperation, format!("expected a string, found {}", value.kind()));
    if value.is_none() { Ok("") } else { value.as_str().ok_or_else(not_text) }
}

fn comment(text: &Value, language: &str) -> Result<String, Error> {
    let language = language_named(language)?;
    let marker = if language == Language::Python { "#" } else { "//" };
    let commented = |line: &String| {
        let guard = if language == Language::Cpp { cpp::splice_guard(line) } else { "" };
        if line.is_empty() { marker.to_owned() } else { format!("{marker} {line}{guard}") }
    };
    Ok(comment_lines(text_of(text)?).iter().map(commented).collect::<Vec<_>>().join("\n"))
}

fn doc_comment(text: &Value, language: &str) -> Result<String, Error> {
    let write = match language_named(language)? {
        Language::Cpp => cpp::doc_comment,
        Language::Python => python::docstring,
        Language::Rust => rust::doc_comment,
        Language::Thrift | Language::TypeScript => language::block_doc_comment,
    };
    let lines = comment_lines(text_of(text)?);
    Ok(if lines.is_empty() { String::new() } else { write(&lines).join("\n") })
}

/// Lines without the indentation that a string over several lines has from its source, or blank lines at either end.
fn comment_lines(text: &str) -> Vec<String> {
    let text = text.replace('\t', "    ").replace(|c| c != '\n' && breaks_comment(c), " ");
    let (first, rest) = text.split_once('\n').unwrap_or((&text, ""));
    let text = [first.trim_start(), "\n", &textwrap::dedent(rest)].concat();
    text.trim_matches('\n').trim_end().lines().map(|line| line.trim_end().to_owned()).collect()
}

/// Breaks at spaces only, so that a name or an address stays whole.
fn wrap(text: &Value, width: Option<usize>) -> Result<String, Error> {
    let options = textwrap::Options::new(width.unwrap_or(DEFAULT_WIDTH))
        .break_words(false)
        .word_separator(WordSeparator::AsciiSpace)
        .word_splitter(WordSplitter::NoHyphenation)
        .wrap_algorithm(WrapAlgorithm::FirstFit);
    Ok(textwrap::fill(text_of(text)?, options))
}
