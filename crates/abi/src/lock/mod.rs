//! The lock: YAML with a line for each declaration, in which what all platforms share is written once.

mod checksum;
mod entries;
mod read;
mod spelling;
mod write;

pub(super) use checksum::checksum;
pub(super) use read::read;
pub(super) use write::body;

/// The first format lacks `options`, `headers`, `variants`, `skipped` and `unreadable`, and the sections from `code` on.
pub(crate) const FORMAT: u64 = 2;
