//! What a compiler's command line would say.

use std::path::PathBuf;

use lockstep_core::Diagnostic;

use crate::{Compiler, Platform};

/// The kind of header.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dialect {
    /// C17 with GNU extensions.
    #[default]
    C,
    /// PyTorch's generic THNN headers: no include is followed, and unknown names are types or export macros.
    Thnn,
}

/// How to read a header, and which of its declarations to keep.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The kind of header.
    pub dialect: Dialect,
    /// The platform whose macros, sizes and layouts apply.
    pub platform: Platform,
    /// A compiler whose platform, macros and folders replace the built-in ones.
    pub compiler: Option<Compiler>,
    /// The folder that holds the platform's `usr/include`, if it is not `/`.
    pub sysroot: Option<PathBuf>,
    /// Folders to search for includes, as with `-I`.
    pub include: Vec<PathBuf>,
    /// Macros to define, each `NAME`, `NAME=VALUE` or `NAME(x)=VALUE`.
    pub define: Vec<String>,
    /// Macros to undefine, after those are defined.
    pub undefine: Vec<String>,
    /// Headers to read first, each named as in `#include "..."`.
    pub pre_include: Vec<String>,
    /// Folders, or files, whose declarations count as the header's own.
    pub also: Vec<PathBuf>,
    /// Regular expressions. If there are any, the names that one matches in full are kept, whichever file declares them.
    pub allow: Vec<String>,
    /// Regular expressions for names to leave out.
    pub block: Vec<String>,
}

impl Options {
    pub(crate) fn effective_platform(&self) -> Platform {
        self.compiler.as_ref().map_or(self.platform, |compiler| compiler.platform)
    }

    pub(crate) fn system_folders(&self) -> Vec<PathBuf> {
        match &self.compiler {
            Some(compiler) => compiler.folders.clone(),
            None => self.platform.system_folders(self.sysroot.as_deref().unwrap_or("/".as_ref())),
        }
    }

    /// The `#define`s that are in force before the command line's.
    pub(crate) fn predefined(&self) -> String {
        let mut text =
            self.compiler.as_ref().map_or_else(|| self.platform.macros(), |compiler| compiler.macros.clone());
        if self.dialect == Dialect::Thnn {
            text.push_str("#define THNN_(name) name\n");
        }
        text
    }

    /// The options that act as directives, written as such.
    pub(crate) fn command_line(&self) -> Result<String, Diagnostic> {
        let defines = self.define.iter().map(|definition| {
            let (name, value) = definition.split_once('=').unwrap_or((definition, "1"));
            format!("#define {name} {value}")
        });
        let undefines = self.undefine.iter().map(|name| format!("#undef {name}"));
        let includes = self.pre_include.iter().map(|name| format!("#include \"{name}\""));
        let lines = defines.chain(undefines).chain(includes).map(|line| match line.contains(['\n', '\r']) {
            true => Err(Diagnostic::error("c-option", format!("an option must be one line, and {line:?} is not"))),
            // The blank line keeps a last backslash from joining two options.
            false => Ok(line + "\n\n"),
        });
        lines.collect()
    }
}
