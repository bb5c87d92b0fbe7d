//! Spellings of a path that are the same on every system.

use std::io;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

/// Resolving a path to the one spelling that all of Lockstep compares.
pub trait Canonical {
    /// As [`Path::canonicalize`], but on Windows without the `\\?\` that git, Make and the user's own paths lack.
    fn canonical(&self) -> io::Result<PathBuf>;
}

impl Canonical for Path {
    fn canonical(&self) -> io::Result<PathBuf> {
        dunce::canonicalize(self)
    }
}

/// Showing a path in a message or an output.
pub trait Slashed {
    /// Its text, with forward slashes on Windows too.
    fn slashed(&self) -> String;
}

impl Slashed for Path {
    fn slashed(&self) -> String {
        self.to_string_lossy().replace(MAIN_SEPARATOR, "/")
    }
}
