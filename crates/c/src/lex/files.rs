//! The files of a translation unit, laid end to end so that one number names a place.

use std::ops::Range;

use lockstep_core::{Diagnostic, Location, Source, Span};

use super::first_token;

/// A byte of one of the files.
pub type Pos = u32;
/// Files are numbered in the order in which they were first read.
pub type FileId = usize;

/// A file that was read.
#[derive(Clone)]
pub struct File {
    /// Its path and text.
    pub source: Source,
    /// The place of its first byte.
    pub base: Pos,
    /// The `#include` that first led here.
    pub included_at: Option<Pos>,
    /// It is the header that was asked for, or in a folder that was. In a survey, all the project's files are.
    pub own: bool,
    /// It is built in, or was first found through a system folder or beside such a file.
    pub system: bool,
    /// It stands in for the header that a build would write from it.
    pub is_template: bool,
}

/// The files of one translation unit.
#[derive(Clone, Default)]
pub struct Files(Vec<File>);

impl Files {
    pub(crate) fn add(&mut self, source: Source, included_at: Option<Pos>, own: bool, system: bool) -> FileId {
        // One more than the length, so that the end of a file is a place in it.
        let base = self.0.last().map_or(0, |last| last.base + last.source.text().len() as Pos + 1);
        self.0.push(File { source, base, included_at, own, system, is_template: false });
        self.0.len() - 1
    }

    pub(crate) fn mark_as_template(&mut self, id: FileId) {
        self.0[id].is_template = true;
    }

    /// The text between two places of one file.
    pub fn text(&self, range: Range<Pos>) -> &str {
        let file = self.file_of(range.start);
        let text = file.source.text();
        text.get((range.start - file.base) as usize..(range.end - file.base) as usize).unwrap_or_default()
    }

    /// The file with this number.
    pub fn get(&self, id: FileId) -> &File {
        &self.0[id]
    }

    /// In the order in which they were first read.
    pub fn iter(&self) -> impl Iterator<Item = &File> {
        self.0.iter()
    }

    /// The file that `pos` is in.
    #[inline]
    pub fn file_of(&self, pos: Pos) -> &File {
        &self.0[self.0.partition_point(|file| file.base <= pos) - 1]
    }

    /// The line of `pos` in its file, from 1.
    pub fn line(&self, pos: Pos) -> usize {
        let file = self.file_of(pos);
        file.source.line(pos - file.base)
    }

    /// The token that is written at `pos`.
    pub fn locate(&self, pos: Pos) -> Location {
        let file = self.file_of(pos);
        let start = (pos - file.base) as usize;
        let (_, length) = first_token(file.source.text().get(start..).unwrap_or_default());
        file.source.at(Span::new(start, start + length))
    }

    /// Points `diagnostic` at `pos`, and at the line of the user's header that leads there.
    pub fn place(&self, diagnostic: Diagnostic, pos: Pos) -> Diagnostic {
        let includes = std::iter::successors(self.file_of(pos).included_at, |&at| self.file_of(at).included_at);
        let diagnostic = diagnostic.at(self.locate(pos));
        match includes.last() {
            Some(outermost) => diagnostic.also(self.locate(outermost), "reached through this include"),
            None => diagnostic,
        }
    }
}
