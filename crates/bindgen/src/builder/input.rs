//! The options that say what is read.

use std::path::PathBuf;

use super::{Builder, owned};
use crate::callbacks::ParseCallbacks;

impl Builder {
    /// Adds a header. They are read in order, as one file.
    pub fn header<T: Into<String>>(self, path: T) -> Builder {
        self.headers([path])
    }

    /// Adds several headers.
    pub fn headers<I: IntoIterator<Item: Into<String>>>(mut self, paths: I) -> Builder {
        self.headers.extend(paths.into_iter().map(Into::into));
        self
    }

    /// Adds a header that is not on the disk. It counts as a file of this name in the working folder.
    pub fn header_contents(mut self, name: &str, contents: &str) -> Builder {
        self.contents.push((name.to_owned(), contents.to_owned()));
        self
    }

    /// Adds an argument that clang would take, such as `-Iinclude` or `--target=...`. One that is not known is an error.
    pub fn clang_arg<T: Into<String>>(self, argument: T) -> Builder {
        self.clang_args([argument.into()])
    }

    /// Adds several such arguments.
    pub fn clang_args<I: IntoIterator<Item: AsRef<str>>>(mut self, arguments: I) -> Builder {
        self.arguments.extend(arguments.into_iter().map(owned));
        self
    }

    /// Adds code that is asked about single items.
    pub fn parse_callbacks(mut self, callbacks: Box<dyn ParseCallbacks>) -> Builder {
        self.callbacks.push(callbacks.into());
        self
    }

    /// Writes a Make rule to `path`, by which `output` depends on each file that is read.
    pub fn depfile<H: Into<String>, D: Into<PathBuf>>(mut self, output: H, path: D) -> Builder {
        let path = path.into();
        self.depfile = Some((output.into(), path.clone()));
        self.setting("--depfile", path.display())
    }

    toggles! {
        /// Whether a pattern that matches nothing gives a warning. On by default.
        record_matches, "--no-record-matches" if false, |it, on| it.record_matches = on;
        /// Whether the time for reading and for generating is printed.
        time_phases, "--time-phases" if true, |it, on| it.time_phases = on;
    }

    switches! {
        /// Shows warnings through Cargo, which otherwise hides them.
        emit_diagnostics, "--emit-diagnostics", |it| it.emit_diagnostics = true;
    }
}
