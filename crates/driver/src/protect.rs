//! The one check that every path passes before a run writes or removes it.

use std::collections::HashSet;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use lockstep_core::{Diagnostic, Slashed};
use lockstep_guard::lock;

use crate::changes::normalised;
use crate::codes;
use crate::paths::is_stream;

/// A lock's checksum is among its first lines.
const HEADER_BYTES: u64 = 4096;
/// How a lock of params starts if it was written before those had checksums.
const UNSEALED_LOCK: &str = "# What stored params mean.";

/// The files that a run must leave alone, by their resolved paths.
#[derive(Default)]
pub(crate) struct Protected {
    /// What any job has read, and the manifest.
    pub(crate) inputs: HashSet<PathBuf>,
    pub(crate) locks: HashSet<PathBuf>,
    pub(crate) ledger: Option<PathBuf>,
}

/// What a run wants to do at a path.
#[derive(Clone, Copy)]
pub(crate) enum Action<'a> {
    WriteLock,
    Write(&'a str),
    Remove,
}

impl Protected {
    /// Refuses an action that would cost the user an input, a lock or the ledger.
    /// `shown` names the path in the error.
    pub(crate) fn allows(&self, action: Action<'_>, resolved: &Path, shown: &Path) -> Result<(), Diagnostic> {
        let is_lock = match action {
            Action::WriteLock => false,
            // A lock that no job of this run names is known by its text. Only what looks like one may replace it.
            Action::Write(text) => self.locks.contains(resolved) || (!lock::is_sealed(text) && holds_lock(resolved)),
            Action::Remove => self.locks.contains(resolved),
        };
        let (code, fault) = if self.inputs.contains(resolved) {
            (codes::OUTPUT_IS_INPUT, "is both an input and an output")
        } else if is_lock {
            (codes::OUTPUT_IS_INPUT, "is a lock, which only its check may write")
        } else if self.ledger.as_deref() == Some(resolved) {
            (codes::OUTPUT_CLASH, "is the ledger of outputs")
        } else {
            return Ok(());
        };
        Err(Diagnostic::error(code, format!("`{}` {fault}", shown.slashed())))
    }
}

fn holds_lock(resolved: &Path) -> bool {
    let mut header = Vec::new();
    if is_stream(resolved)
        || fs::File::open(resolved).and_then(|file| file.take(HEADER_BYTES).read_to_end(&mut header)).is_err()
    {
        return false;
    }
    let header = normalised(&String::from_utf8_lossy(&header));
    lock::is_sealed(&header) || header.starts_with(UNSEALED_LOCK)
}
