//! Source text, and places in it.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use crate::codes;
use crate::{Diagnostic, Slashed};

/// A range of bytes in a [`Source`]'s text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Span {
    /// The first byte.
    pub start: u32,
    /// The byte after the last.
    pub end: u32,
}

impl Span {
    /// The bytes from `start` up to `end`.
    #[inline]
    pub fn new(start: usize, end: usize) -> Self {
        let narrow = |offset| u32::try_from(offset).unwrap_or(u32::MAX);
        Span { start: narrow(start), end: narrow(end) }
    }

    /// The smallest span that covers both.
    #[inline]
    pub fn to(self, other: Span) -> Span {
        Span { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    /// The span as an index into the text.
    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A place in a source as an editor shows it. Every number starts at 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Position {
    /// The line.
    pub line: usize,
    /// The column, counted in characters.
    pub column: usize,
    /// The column, counted in UTF-8 bytes.
    pub byte_column: usize,
}

/// A file's path and text. Clones share the text.
///
/// The text has no byte-order mark and its lines end in LF, so no parser, hash or output depends
/// on how the file was saved.
#[derive(Clone)]
pub struct Source(Arc<Shared>);

struct Shared {
    path: PathBuf,
    text: Arc<String>,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    /// A source that diagnostics will call `path`.
    pub fn new(path: impl Into<PathBuf>, text: impl Into<String>) -> Self {
        let mut text = text.into();
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        if memchr::memchr(b'\r', text.as_bytes()).is_some() {
            text = text.replace("\r\n", "\n").replace('\r', "\n");
        }
        Source(Arc::new(Shared { path: path.into(), text: Arc::new(text), line_starts: OnceLock::new() }))
    }

    /// Decodes UTF-8, or points at the first byte that is not.
    pub fn from_bytes(path: impl Into<PathBuf>, bytes: Vec<u8>) -> Result<Self, Diagnostic> {
        match String::from_utf8(bytes) {
            Ok(text) => Ok(Source::new(path, text)),
            Err(error) => {
                let (bytes, bad) = (error.as_bytes(), error.utf8_error().valid_up_to());
                let shown = Source::new(path, String::from_utf8_lossy(&bytes[..=bad]));
                let end = shown.text().len();
                Err(Diagnostic::error(codes::NOT_UTF8, format!("byte 0x{:02X} is not UTF-8", bytes[bad]))
                    .at(shown.at(Span::new(end - 1, end)))
                    .help("save the file as UTF-8"))
            }
        }
    }

    /// The path, as it was given to the loader.
    #[inline]
    pub fn path(&self) -> &Path {
        &self.0.path
    }

    /// The same text, which diagnostics call `PATH@revision`.
    pub fn at_revision(&self, revision: &str) -> Source {
        let path = format!("{}@{revision}", self.path().slashed()).into();
        Source(Arc::new(Shared { path, text: self.0.text.clone(), line_starts: OnceLock::new() }))
    }

    /// The whole text.
    #[inline]
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// The text of a span, widened to whole characters and cut at the end of the file.
    pub fn slice(&self, span: Span) -> &str {
        &self.text()[self.clamp(span)]
    }

    /// A span together with this source.
    pub fn at(&self, span: Span) -> Location {
        Location { source: self.clone(), span }
    }

    /// The line that holds a byte, starting at 1.
    pub fn line(&self, offset: u32) -> usize {
        self.line_starts().partition_point(|&start| start <= offset as usize)
    }

    /// The line and column of a byte.
    pub fn position(&self, offset: u32) -> Position {
        let line = self.line(offset);
        let before = &self.text()[self.line_starts()[line - 1]..self.text().floor_char_boundary(offset as usize)];
        Position { line, column: before.chars().count() + 1, byte_column: before.len() + 1 }
    }

    /// The span of a line without its newline. Past the last line it is empty, at the end of the file.
    pub fn line_span(&self, line: usize) -> Span {
        let (starts, length) = (self.line_starts(), self.text().len());
        let index = line.saturating_sub(1);
        let start = starts.get(index).copied().unwrap_or(length);
        Span::new(start, starts.get(index + 1).map_or(length, |next| next - 1))
    }

    pub(crate) fn clamp(&self, span: Span) -> Range<usize> {
        let start = self.text().floor_char_boundary(span.start as usize);
        start..self.text().ceil_char_boundary(span.end as usize).max(start)
    }

    fn line_starts(&self) -> &[usize] {
        self.0.line_starts.get_or_init(|| {
            let newlines = memchr::memchr_iter(b'\n', self.text().as_bytes());
            std::iter::once(0).chain(newlines.map(|newline| newline + 1)).collect()
        })
    }
}

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || (self.path() == other.path() && self.text() == other.text())
    }
}

impl Eq for Source {}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Source({:?})", self.path())
    }
}

/// A span in a particular source. It displays as `path:line:column`, and serialises as `{file, line, column}`.
#[derive(Clone, PartialEq, Eq)]
pub struct Location {
    /// The file.
    pub source: Source,
    /// The place in it.
    pub span: Span,
}

impl Location {
    /// Where the span starts.
    pub fn start(&self) -> Position {
        self.source.position(self.span.start)
    }

    /// The line on which the span starts.
    pub fn line(&self) -> usize {
        self.source.line(self.span.start)
    }

    /// The text of the span.
    pub fn text(&self) -> &str {
        self.source.slice(self.span)
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Position { line, column, .. } = self.start();
        write!(f, "{}:{line}:{column}", self.source.path().slashed())
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Location {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeStruct;

        let Position { line, column, .. } = self.start();
        let mut place = serializer.serialize_struct("Location", 3)?;
        place.serialize_field("file", &self.source.path().to_string_lossy())?;
        place.serialize_field("line", &line)?;
        place.serialize_field("column", &column)?;
        place.end()
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
