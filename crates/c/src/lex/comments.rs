//! Comments, and which declaration each one documents.

use std::ops::Range;

use super::{Files, Pos};

/// How far a doc comment may be from its declaration. Export macros and attributes come between them.
const MAX_GAP_BYTES: usize = 400;

/// One comment, or a run of `///` lines.
#[derive(Clone, Copy)]
pub struct Comment {
    /// Its first character.
    pub start: Pos,
    end: Pos,
    /// `/**<` or `///<`: it is about what comes before it.
    trailing: bool,
}

/// The comments that were kept.
#[derive(Clone, Default)]
pub struct Comments {
    list: Vec<Comment>,
    keep_plain: bool,
}

impl Comments {
    /// Keeps doc comments, and plain ones too if asked.
    pub(crate) fn new(keep_plain: bool) -> Self {
        Comments { list: Vec::new(), keep_plain }
    }

    #[inline]
    pub(super) fn record(&mut self, text: &str, base: Pos, range: Range<usize>) {
        let bytes = &text.as_bytes()[range.clone()];
        // A row of stars or slashes is a ruler.
        let is_doc =
            matches!(bytes, [_, _, b'!', ..]) || matches!(bytes, [_, a, b, c, ..] if a == b && !b"*/".contains(c));
        if !(is_doc || bytes == b"///" || self.keep_plain) {
            return;
        }
        let (start, end) = (base + range.start as Pos, base + range.end as Pos);
        let trailing = is_doc && bytes.get(3) == Some(&b'<');
        if let Some(last) = self.list.last_mut().filter(|last| last.trailing == trailing && last.start >= base)
            && bytes[1] == b'/'
            && !self.keep_plain
            && text
                .get((last.end - base) as usize..range.start)
                .is_some_and(|gap| gap.trim_matches([' ', '\t']) == "\n")
        {
            last.end = end;
        } else {
            self.list.push(Comment { start, end, trailing });
        }
    }

    /// Orders the comments by place. A file that was read twice recorded its comments twice.
    pub(crate) fn finish(&mut self) {
        self.list.sort_by_key(|comment| comment.start);
        self.list.dedup_by_key(|comment| comment.start);
    }

    /// In the order of their places.
    pub fn all(&self) -> &[Comment] {
        &self.list
    }

    /// The doc comment of the declaration whose first and last tokens are at `extent`, as it is written.
    pub fn raw<'a>(&self, files: &'a Files, extent: (Pos, Pos)) -> Option<&'a str> {
        let (first, last) = extent;
        let gap = |from: Pos, to: Pos| {
            let file = files.file_of(from);
            let gap = file.source.text().get((from - file.base) as usize..(to - file.base) as usize);
            gap.filter(|gap| gap.len() <= MAX_GAP_BYTES)
        };
        let after = self.list.get(self.list.partition_point(|comment| comment.start <= last)).filter(|comment| {
            let only_ends = |gap: &str| gap[super::first_token(gap).1..].bytes().all(|byte| b" \t,;".contains(&byte));
            comment.trailing && gap(last, comment.start).is_some_and(only_ends)
        });
        let before = || {
            self.list[..self.list.partition_point(|comment| comment.end <= first)].last().filter(|comment| {
                !comment.trailing && gap(comment.end, first).is_some_and(|gap| !gap.contains([';', '{', '}', '#', ',']))
            })
        };
        Some(after.or_else(before)?.text(files))
    }

    /// The same without its markers.
    pub fn doc(&self, files: &Files, extent: (Pos, Pos)) -> Option<String> {
        let doc = without_markers(self.raw(files, extent)?);
        // Doxygen's file and group comments are about no single declaration.
        let is_about_a_group = memchr::memchr2_iter(b'@', b'\\', doc.as_bytes()).any(|at| {
            ["@{", "@}", "@file", "\\file", "@defgroup", "\\defgroup"].iter().any(|mark| doc[at..].starts_with(mark))
        });
        (!doc.is_empty() && !is_about_a_group).then_some(doc)
    }
}

impl Comment {
    /// As it is written.
    pub fn text(self, files: &Files) -> &str {
        let file = files.file_of(self.start);
        &file.source.text()[(self.start - file.base) as usize..(self.end - file.base) as usize]
    }
}

fn without_markers(comment: &str) -> String {
    let is_block = comment.starts_with("/*");
    let body = if is_block { comment.trim_end_matches('/').trim_end_matches('*') } else { comment };
    let mut doc = String::with_capacity(body.len());
    for (number, line) in body.lines().enumerate() {
        let line = line.trim_ascii();
        let line = if number == 0 || !is_block {
            let line = line.get(2..).unwrap_or_default();
            let line = line.strip_prefix(['*', '/', '!']).unwrap_or(line);
            line.strip_prefix('<').unwrap_or(line)
        } else {
            line.trim_start_matches('*')
        };
        if !doc.is_empty() {
            doc.push('\n');
        }
        doc.push_str(line.strip_prefix([' ', '\t']).unwrap_or(line));
    }
    doc.truncate(doc.trim_ascii_end().len());
    doc
}
