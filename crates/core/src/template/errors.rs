//! The function `fail`, and minijinja's errors as diagnostics.

use std::error::Error as StdError;
use std::{fmt, iter};

use minijinja::value::Kwargs;
use minijinja::{Error, ErrorKind, Value};

use super::MAX_STEPS;
use super::files::Files;
use crate::{Diagnostic, Location, Source, Span, codes};

/// Templates that include each other without end would list the same lines many times.
const MAX_INCLUDERS_SHOWN: usize = 3;

/// A call of `fail`.
#[derive(Debug)]
struct Failure {
    message: String,
    help: Option<String>,
    place: Option<Place>,
}

#[derive(Debug)]
struct Place {
    file: String,
    line: usize,
    column: usize,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl StdError for Failure {}

/// `fail(message, at=none, help=none)`, where `at` is a place or a part of the model that has one.
pub(super) fn fail(message: String, at: Option<Value>, keywords: Kwargs) -> Result<Value, Error> {
    let (at, help) = (at.or(keywords.get("at")?), keywords.get("help")?);
    keywords.assert_all_used()?;
    let place = at.and_then(|at| Place::of(&at.get_attr("place").ok()?).or_else(|| Place::of(&at)));
    Err(Error::from(ErrorKind::InvalidOperation).with_source(Failure { message, help, place }))
}

impl Place {
    fn of(place: &Value) -> Option<Place> {
        let number = |key| place.get_attr(key).ok()?.as_usize();
        let file = place.get_attr("file").ok()?.as_str()?.to_owned();
        Some(Place { file, line: number("line")?, column: number("column").unwrap_or(1) })
    }

    /// The word that starts here.
    fn in_source(&self, source: &Source) -> Location {
        let line = source.line_span(self.line);
        let text = source.slice(line);
        let start = text.char_indices().nth(self.column.saturating_sub(1)).map_or(0, |(offset, _)| offset);
        let rest = text[start..].char_indices().skip(1).find(|&(_, c)| !c.is_alphanumeric() && c != '_');
        let end = rest.map_or(text.len(), |(length, _)| start + length);
        source.at(Span::new(line.start as usize + start, line.start as usize + end))
    }
}

/// Points at the cause of `error`, and at the lines that led to its file.
pub(super) fn explain(error: &Error, files: &Files) -> Diagnostic {
    let causes = || iter::successors(Some(error as &(dyn StdError + 'static)), |&error| error.source());
    let nested: Vec<&Error> = causes().filter_map(|cause| cause.downcast_ref()).collect();
    let mut diagnostic = if let Some(failure) = causes().find_map(|cause| cause.downcast_ref::<Failure>()) {
        failure.diagnostic(files)
    } else if let Some(unreadable) = causes().find_map(|cause| cause.downcast_ref::<Diagnostic>()) {
        unreadable.clone()
    } else {
        Diagnostic::error(codes::TEMPLATE, message(nested.last().unwrap_or(&error)))
    };
    let mut label = if diagnostic.code() == codes::TEMPLATE_FAILED { "refused here" } else { "reached from here" };
    let mut locations: Vec<_> = nested.iter().rev().filter_map(|error| locate(error, files)).collect();
    locations.dedup();
    for location in locations.into_iter().take(1 + MAX_INCLUDERS_SHOWN) {
        diagnostic = match diagnostic.location() {
            None => diagnostic.at(location),
            Some(_) => diagnostic.also(location, label),
        };
        label = "reached from here";
    }
    diagnostic
}

impl Failure {
    fn diagnostic(&self, files: &Files) -> Diagnostic {
        let mut diagnostic = Diagnostic::error(codes::TEMPLATE_FAILED, &self.message);
        if let Some(place @ Place { file, line, column }) = &self.place {
            diagnostic = match files.read(file) {
                Ok(Some(source)) => diagnostic.at(place.in_source(&source)),
                _ => diagnostic.note(format!("it is about {file}:{line}:{column}")),
            };
        }
        self.help.iter().fold(diagnostic, Diagnostic::help)
    }
}

pub(super) fn message(error: &Error) -> String {
    match (error.kind(), error.detail()) {
        (ErrorKind::OutOfFuel, _) => format!("the template ran past the limit of {MAX_STEPS} steps"),
        (kind, Some(detail)) => format!("{kind}: {detail}"),
        (kind, None) => kind.to_string(),
    }
}

fn locate(error: &Error, files: &Files) -> Option<Location> {
    let source = files.read(error.name()?).ok()??;
    let span = match error.range() {
        Some(range) => Span::new(files.offset_in(&source, range.start), files.offset_in(&source, range.end)),
        None => source.line_span(error.line().unwrap_or(1)),
    };
    Some(source.at(span))
}
