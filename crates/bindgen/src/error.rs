//! Why there are no bindings.

use std::fmt;
use std::path::{Path, PathBuf};

use lockstep_headers::{Diagnostic, Diagnostics, Style};

use crate::{RustEdition, RustTarget};

/// Why [`Builder::generate`](crate::Builder::generate) failed.
#[derive(Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BindgenError {
    /// The header is a folder.
    FolderAsHeader(PathBuf),
    /// The header may not be read.
    InsufficientPermissions(PathBuf),
    /// No header was given.
    NoHeadersProvided,
    /// The header is not there.
    NotExist(PathBuf),
    /// The header, or a pattern, has a mistake. This is the whole report.
    ClangDiagnostic(String),
    /// A file beside the bindings could not be written.
    Codegen(CodegenError),
    /// The edition is newer than the release of Rust.
    UnsupportedEdition(RustEdition, RustTarget),
    /// An option, or an argument for clang, cannot be honoured. This names it and says why.
    UnsupportedOption(String),
}

/// Why a file beside the bindings could not be written.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CodegenError {
    /// The path and the system's reason.
    Io(String),
}

impl fmt::Display for CodegenError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let CodegenError::Io(message) = self;
        f.write_str(message)
    }
}

impl fmt::Display for BindgenError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            BindgenError::FolderAsHeader(path) => write!(f, "the header `{}` is a folder", path.display()),
            BindgenError::InsufficientPermissions(path) => write!(f, "the header `{}` may not be read", path.display()),
            BindgenError::NoHeadersProvided => f.write_str("there is no header: call `header` or `header_contents`"),
            BindgenError::NotExist(path) => write!(f, "the header `{}` is not there", path.display()),
            BindgenError::ClangDiagnostic(message) | BindgenError::UnsupportedOption(message) => f.write_str(message),
            BindgenError::Codegen(error) => error.fmt(f),
            BindgenError::UnsupportedEdition(edition, rust) => write!(f, "Rust {rust} has no edition {edition}"),
        }
    }
}

/// Build scripts show an error through `expect`, which would put a report of many lines on one.
impl fmt::Debug for BindgenError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for BindgenError {}

pub(crate) fn report(diagnostic: &Diagnostic) -> String {
    if diagnostic.code() == lockstep_c::codes::C_INCLUDE_NOT_FOUND {
        let help =
            "a build script gives such flags with `clang_arg`, and whoever builds it with `BINDGEN_EXTRA_CLANG_ARGS`";
        return diagnostic.clone().help(help).render(Path::new(""), Style::Plain);
    }
    diagnostic.render(Path::new(""), Style::Plain)
}

pub(crate) fn diagnosed(diagnostics: Diagnostics) -> BindgenError {
    BindgenError::ClangDiagnostic(diagnostics.iter().map(report).collect::<Vec<_>>().join("\n"))
}

pub(crate) fn unsupported(option: &str, reason: &str) -> BindgenError {
    BindgenError::UnsupportedOption(format!("`{option}` is not supported: {reason}"))
}
