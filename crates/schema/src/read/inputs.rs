//! The files of a schema, and the user's choice among their types.

use std::path::Path;

use lockstep_core::{
    Diagnostic, Diagnostics, EntryKind, Loader, Result, files_below, has_extension, is_folder_or_has_extension,
};
use lockstep_model::{Encoding, Scope, codes};
use lockstep_python::{Module, Project};
use rayon::prelude::*;
use regex_lite::Regex;

use super::LoadOptions;

/// Patterns for the types to read, and for those to leave out.
pub(crate) struct Selection {
    only: Vec<(String, Regex)>,
    exclude: Vec<(String, Regex)>,
}

impl Selection {
    pub(crate) fn new(options: &Scope) -> Result<Self, Diagnostic> {
        let compile =
            |patterns: &[String]| patterns.iter().map(|it| Ok((it.clone(), compile(it)?))).collect::<Result<_, _>>();
        Ok(Selection { only: compile(&options.only)?, exclude: compile(&options.exclude)? })
    }

    pub(crate) fn excludes(&self, qualname: &str) -> bool {
        self.exclude.iter().any(|(_, pattern)| pattern.is_match(qualname))
    }

    pub(crate) fn chooses(&self, qualname: &str) -> bool {
        self.only.iter().any(|(_, pattern)| pattern.is_match(qualname))
    }

    pub(crate) fn includes(&self, qualname: &str) -> bool {
        (self.only.is_empty() || self.chooses(qualname)) && !self.excludes(qualname)
    }

    /// An error for each pattern of `only` that chose nothing, since a misspelled one would guard nothing.
    pub(crate) fn unmatched(&self, qualnames: &[String]) -> impl Iterator<Item = Diagnostic> {
        let unmatched = self.only.iter().filter(|(_, pattern)| !qualnames.iter().any(|name| pattern.is_match(name)));
        unmatched.map(|(text, _)| Diagnostic::error(codes::BAD_OPTION, format!("no model or enum matches `{text}`")))
    }
}

/// A pattern matches any run of whole parts of a qualified name, so it may name a class or a module.
fn compile(pattern: &str) -> Result<Regex, Diagnostic> {
    let literal = Vec::from_iter(pattern.replace("::", ".").split('*').map(regex_lite::escape)).join("[^.]*");
    Regex::new(&format!(r"(^|\.){literal}(\.|$)"))
        .map_err(|error| Diagnostic::error(codes::BAD_OPTION, format!("`{pattern}` is not a pattern: {error}")))
}

/// Whether `path` is Rust source. A folder that is a Python package too is taken for that.
pub(super) fn is_rust(loader: &dyn Loader, path: &Path) -> bool {
    let has = |name| loader.kind(path) == Some(EntryKind::Folder) && loader.kind(&path.join(name)).is_some();
    has_extension(path, &["rs"]) || path.ends_with("Cargo.toml") || (has("Cargo.toml") && !has("__init__.py"))
}

/// Whether `input` is in the other language. One that a revision lacks has only moved.
pub(super) fn is_twin(loader: &dyn Loader, input: &Path, of_rust: bool) -> bool {
    loader.kind(input).is_some() && is_rust(loader, input) != of_rust
}

/// Refuses the options that mean nothing in the input's language.
pub(super) fn check_options(scope: &Scope, is_rust: bool) -> Result<(), Diagnostic> {
    let foreign: &[_] =
        if is_rust { &[Encoding::Pickle] } else { &[Encoding::Msgpack, Encoding::Bincode, Encoding::Postcard] };
    let message = match scope.encodings.iter().find(|encoding| foreign.contains(encoding)) {
        _ if is_rust && !cfg!(feature = "rust") => "this program was built without the feature `rust`".to_owned(),
        Some(encoding) => format!("the encoding `{encoding}` is not for {}", if is_rust { "Rust" } else { "Python" }),
        None if !is_rust && scope.features.is_some() => "`features` is only for Rust".to_owned(),
        None => return Ok(()),
    };
    Err(Diagnostic::error(codes::BAD_OPTION, message))
}

/// The modules in a folder and below it, other than the excluded ones.
pub(super) fn package(
    loader: &dyn Loader,
    project: &Project<'_>,
    folder: &Path,
    options: &LoadOptions,
    selection: &Selection,
) -> Result<Vec<Module>> {
    let (mut modules, mut errors) = (Vec::new(), Diagnostics::new());
    let files = files_below(loader, folder, |entry| is_folder_or_has_extension(entry, &["py"]))?;
    for (file, module) in files.iter().zip(Vec::from_par_iter(files.par_iter().map(|file| project.load(file)))) {
        let relative = file.strip_prefix(folder).unwrap_or(file);
        let dotted = Vec::from_iter(relative.with_extension("").iter().map(|it| it.to_string_lossy().into_owned()));
        if let (Ok(module), Some(original)) = (&module, &options.copy_of) {
            project.stand_in(module, &original.join(relative));
        }
        // A file that does not parse can be excluded too.
        if module.is_ok() || !selection.excludes(&dotted.join(".")) {
            modules.extend(errors.keep(module));
        }
    }
    errors.or_ok(modules)
}
