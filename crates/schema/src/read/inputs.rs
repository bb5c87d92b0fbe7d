//! The files of a schema, and the user's choice among their types.

use std::path::Path;

use lockstep_core::{Diagnostic, Diagnostics, Loader, Result, files_below, is_folder_or_has_extension};
use lockstep_model::{Scope, codes};
use lockstep_python::{Module, Project};
use rayon::prelude::*;
use regex_lite::Regex;

use super::LoadOptions;

/// Patterns for the types to read, and for those to leave out.
pub(super) struct Selection {
    only: Vec<(String, Regex)>,
    exclude: Vec<(String, Regex)>,
}

impl Selection {
    pub(super) fn new(options: &Scope) -> Result<Self, Diagnostic> {
        let compile =
            |patterns: &[String]| patterns.iter().map(|it| Ok((it.clone(), compile(it)?))).collect::<Result<_, _>>();
        Ok(Selection { only: compile(&options.only)?, exclude: compile(&options.exclude)? })
    }

    pub(super) fn excludes(&self, qualname: &str) -> bool {
        self.exclude.iter().any(|(_, pattern)| pattern.is_match(qualname))
    }

    pub(super) fn chooses(&self, qualname: &str) -> bool {
        self.only.iter().any(|(_, pattern)| pattern.is_match(qualname))
    }

    pub(super) fn includes(&self, qualname: &str) -> bool {
        (self.only.is_empty() || self.chooses(qualname)) && !self.excludes(qualname)
    }

    /// An error for each pattern of `only` that chose nothing, since a misspelled one would guard nothing.
    pub(super) fn unmatched(&self, qualnames: &[String]) -> impl Iterator<Item = Diagnostic> {
        let unmatched = self.only.iter().filter(|(_, pattern)| !qualnames.iter().any(|name| pattern.is_match(name)));
        unmatched.map(|(text, _)| Diagnostic::error(codes::BAD_OPTION, format!("no model or enum matches `{text}`")))
    }
}

/// A pattern matches any run of whole parts of a qualified name, so it may name a class or a module.
fn compile(pattern: &str) -> Result<Regex, Diagnostic> {
    let literal = Vec::from_iter(pattern.split('*').map(regex_lite::escape)).join("[^.]*");
    Regex::new(&format!(r"(^|\.){literal}(\.|$)"))
        .map_err(|error| Diagnostic::error(codes::BAD_OPTION, format!("`{pattern}` is not a pattern: {error}")))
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
