//! What every lock has around its body: a banner, and a checksum of what it holds.

use lockstep_core::{Diagnostic, Location, Source, Span};

use crate::codes;

const OPENING: &str = "checksum<<";

/// The whole text of a lock. `banner` is its first line.
pub fn seal(banner: &str, checksum: &str, body: &str) -> String {
    format!("{banner}\n# {OPENING}{checksum}>>\n{body}")
}

/// Whether `text` opens with comments that hold a checksum, as a lock does.
pub fn is_sealed(text: &str) -> bool {
    checksum_span(text).is_some()
}

/// The digits of a lock's checksum.
pub(crate) fn stated_checksum(lock: &Source) -> Option<Location> {
    checksum_span(lock.text()).map(|span| lock.at(span))
}

fn checksum_span(text: &str) -> Option<Span> {
    // Some YAML formatters add the document marker.
    let is_header = |line: &&str| line.starts_with('#') || matches!(line.trim(), "" | "---");
    let header = &text[..text.split_inclusive('\n').take_while(is_header).map(str::len).sum()];
    let start = header.find(OPENING)? + OPENING.len();
    Some(Span::new(start, start + header[start..].find(">>")?))
}

/// A lock's first line, if that is a comment other than the checksum.
pub(crate) fn banner_of(lock: &Source) -> Option<&str> {
    lock.text().lines().next().filter(|line| line.starts_with('#') && !line.contains(OPENING))
}

pub(crate) fn refuse_merge_conflict(lock: &Source) -> Result<(), Diagnostic> {
    let Some(index) = lock.text().lines().position(|line| line.starts_with("<<<<<<< ")) else { return Ok(()) };
    Err(Diagnostic::error(codes::BAD_LOCK, "the lock holds a merge conflict")
        .at(lock.at(lock.line_span(index + 1)))
        .help("take the lock of the branch that you merge into, then run with `--update`"))
}
