//! The folders in which `#include` looks, and what is said when they hold the wrong thing or nothing.

use std::path::{Path, PathBuf};

use lockstep_core::{Diagnostic, EntryKind, Loader, Slashed};
use rustc_hash::FxHashSet;

use super::Preprocessor;
use crate::Options;
use crate::codes;
use crate::lex::Pos;

/// Stands among the search folders for the headers that a compiler would bring.
pub(super) const BUILT_IN: &str = "<built-in>";

#[derive(Clone)]
pub(super) struct SearchPath {
    pub(super) folders: Vec<PathBuf>,
    /// How many of them are for `#include "..."` alone.
    pub(super) quoted_only: usize,
    /// The index of the first that is not from `-I` or `-iquote`.
    pub(super) first_system: usize,
    frameworks: Vec<PathBuf>,
    /// The ways to the C library that led nowhere.
    tried: Vec<String>,
}

impl SearchPath {
    pub(super) fn new(options: &Options, loader: &dyn Loader) -> Self {
        let system = options.system_folders(loader);
        let is_system = |folder: &PathBuf| system.headers.contains(folder) || options.system_include.contains(folder);
        // As in compilers, `-I` does not move a system folder ahead of the built-in headers.
        let given = options.include.iter().filter(|folder| !is_system(folder));
        let built_in = options.compiler.is_none().then(|| PathBuf::from(BUILT_IN));
        let systems =
            options.system_include.iter().chain(&built_in).chain(&system.headers).chain(&options.late_include);
        let (mut folders, mut seen) = (options.quote_include.clone(), FxHashSet::default());
        folders.extend(given.filter(|folder| seen.insert(*folder)).cloned());
        let first_system = folders.len();
        folders.extend(systems.filter(|folder| seen.insert(*folder)).cloned());
        SearchPath {
            folders,
            first_system,
            quoted_only: options.quote_include.len(),
            frameworks: [options.frameworks.clone(), system.frameworks].concat(),
            tried: system.tried,
        }
    }

    /// A folder, or all the system's if it is one of those, since an installed library is spread over them.
    pub(super) fn with_its_fellows<'a>(&'a self, folder: &'a PathBuf) -> &'a [PathBuf] {
        let systems = &self.folders[self.first_system..];
        if systems.contains(folder) { systems } else { std::slice::from_ref(folder) }
    }

    /// Where `<Name/header.h>` is if `Name` is a framework: within the framework that asks for it, or in a folder.
    pub(super) fn in_frameworks(&self, name: &str, includer: &Path) -> Vec<PathBuf> {
        let Some((framework, header)) = name.split_once('/') else { return Vec::new() };
        let umbrellas = includer.ancestors().filter(|folder| folder.extension().is_some_and(|it| it == "framework"));
        let folders = self.frameworks.iter().cloned().chain(umbrellas.map(|umbrella| umbrella.join("Frameworks")));
        folders.map(|folder| folder.join(format!("{framework}.framework/Headers/{header}"))).collect()
    }
}

impl Preprocessor<'_> {
    pub(super) fn not_found(&self, name: &str, pos: Pos) -> Diagnostic {
        let extension = Path::new(name).extension();
        let is_cpp =
            extension.is_none_or(|extension| ["hpp", "hxx", "hh", "tcc"].iter().any(|known| extension == *known));
        if is_cpp && !self.options.standard.is_cpp {
            let message = format!("`{name}` is a C++ header, and this is read as C");
            return self.error(codes::CPP_NOT_SUPPORTED, message, pos).help(crate::parse::CPP_HELP);
        }
        let (search, loader) = (&self.includes.search, self.includes.loader);
        let searched: Vec<_> = search.folders.iter().map(|folder| folder.slashed()).collect();
        let error = self.error(codes::C_INCLUDE_NOT_FOUND, format!("cannot find `{name}`"), pos);
        let error = error.note(format!("searched {}", searched.join(", ")));
        let holds = |folder: &Path, name: &str| loader.kind(&folder.join(name)) == Some(EntryKind::File);
        let mut near_header = self.files.get(0).source.path().ancestors().skip(1).take(4);
        let has_library = search.folders.iter().any(|folder| holds(folder, "stdlib.h"));
        match near_header.find(|folder| holds(folder, name) && (has_library || !holds(folder, "stdlib.h"))) {
            Some(folder) if folder.as_os_str().is_empty() => error.help("add `-I .`"),
            Some(folder) => error.help(format!("add `-I {}`", folder.slashed())),
            None if has_library => error.help("name its folder with `-I`, or take a compiler's folders with `--cc`"),
            None => {
                let missing = format!("no C library for {} was found", self.target.triple);
                let reasons: Vec<&str> =
                    [missing.as_str()].into_iter().chain(search.tried.iter().map(String::as_str)).collect();
                error.note(reasons.join("; ")).help(LIBRARY_HELP)
            }
        }
    }

    /// An error if the headers of another platform's C library have been read, as through `-I /usr/include`.
    pub(super) fn foreign_library(&mut self) -> Option<Diagnostic> {
        if self.options.compiler.is_some() {
            return None;
        }
        let target = self.target;
        target.foreign_macros().find_map(|(sign, library)| {
            let definition = self.macros.get(self.names.intern(sign))?;
            let file = self.files.file_of(definition.pos);
            // Other headers define it only to get one of that library's behaviours.
            let is_library = self.includes.loader.kind(&file.source.path().with_file_name("stdlib.h")).is_some()
                || self.includes.loader.kind(&file.source.path().with_file_name("cdefs.h")).is_some();
            let message = format!("this is {library}, which is not the C library of {}", target.triple);
            (file.included_at.is_some() && is_library)
                .then(|| self.error(codes::C_WRONG_LIBRARY, message, definition.pos).help(LIBRARY_HELP))
        })
    }
}

const LIBRARY_HELP: &str =
    "name the platform's C library with `--sysroot` or `--isystem`, and any other header's folder with `-I`";
