//! Stubs for whole packages.
//!
//! Each module is drafted by itself, in parallel. The drafts are then linked, so that a private name stays only
//! if some stub needs it.

mod conditions;
mod declare;
mod draft;
mod infer;
mod layout;
mod link;
mod meaning;
mod model;
mod names;
mod scope;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use lockstep_core::{Diagnostic, Diagnostics, Loader, Result, Severity, on_large_stack};
use lockstep_python::{Module, Project};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

pub use self::model::{Arm, Class, Function, Statement, Stub, Variable};
use self::{draft::Draft, infer::Index};
use crate::{banner, files};

const COMMAND: &str = "stubs";

/// Which modules get stubs, and how much those say.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// Packages, folders of them, or single files.
    pub paths: Vec<PathBuf>,
    /// Folders in which imports are looked for. By default, the folder that holds each top package.
    pub roots: Vec<PathBuf>,
    /// Files and folders to leave out, by the end of their path.
    pub exclude: Vec<PathBuf>,
    /// Keep docstrings.
    pub docstrings: bool,
    /// Keep private names, and names that `__all__` leaves out, even if nothing needs them.
    pub private: bool,
    /// Make a file that cannot be read a warning, and go on without it.
    pub keep_going: bool,
}

impl Options {
    /// The default options, for these packages or files.
    pub fn new(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Options { paths: paths.into_iter().map(Into::into).collect(), ..Options::default() }
    }
}

/// The stubs of some packages.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Package {
    /// One for each module, in the order of their files.
    pub stubs: Vec<Stub>,
    /// The files that got no stub, and why.
    pub warnings: Diagnostics,
}

impl Package {
    /// Reads the modules and works out their stubs.
    pub fn load(loader: &dyn Loader, options: &Options) -> Result<Package> {
        Package::load_with_progress(loader, options, &|_, _| {})
    }

    /// The same, telling `progress` how many steps are done and how many there are.
    pub fn load_with_progress(
        loader: &dyn Loader,
        options: &Options,
        progress: &(dyn Fn(usize, usize) + Sync),
    ) -> Result<Package> {
        let files = sources(loader, options)?;
        let mut roots = options.roots.clone();
        if roots.is_empty() {
            roots.extend(options.paths.iter().map(|path| Project::root_of(loader, path)));
            roots.dedup();
        }
        let project = Project::new(loader, roots).prefer_stubs(true);
        let done = AtomicUsize::new(0);
        let step = || progress(done.fetch_add(1, Ordering::Relaxed) + 1, 2 * files.len());

        let loaded: Vec<_> = files.par_iter().with_max_len(4).map(|file| (project.load(file), step()).0).collect();
        let (mut modules, mut warnings) = (Vec::new(), Diagnostics::new());
        for result in loaded {
            match result.and_then(|module| Ok((stub_path(&module)?, module))) {
                Ok(placed) => modules.push(placed),
                Err(error) if options.keep_going => {
                    warnings.push(error.with_severity(Severity::Warning).note("it gets no stub"))
                }
                Err(error) if error.is_error() => warnings.push(error.help("`--keep-going` writes the other stubs")),
                Err(warning) => warnings.push(warning),
            }
        }
        if warnings.has_errors() {
            return Err(warnings);
        }
        let index = Index::new(&project, &modules.iter().map(|(_, module)| module).collect::<Vec<_>>());
        let draft = |(path, module): (PathBuf, Module)| {
            (on_large_stack(|| Draft::new(&project, &index, options, &module, path)), step()).0
        };
        let mut drafts: Vec<Draft> = modules.into_par_iter().with_max_len(4).map(draft).collect();
        on_large_stack(|| link::link(&project, &mut drafts));
        Ok(Package { stubs: drafts.into_par_iter().map(Draft::finish).collect(), warnings })
    }
}

/// Whether `stub` was written by this generator, and so may be replaced.
pub fn is_generated(stub: &str) -> bool {
    banner::opens(stub, COMMAND)
}

/// `stub` under the line by which [`is_generated`] knows it.
pub fn with_banner(stub: String) -> String {
    banner::above(stub, COMMAND)
}

/// The file of each module: its `.pyi` if it has one, as for a type checker.
fn sources(loader: &dyn Loader, options: &Options) -> Result<Vec<PathBuf>> {
    let (mut files, mut errors) = (Vec::new(), Diagnostics::new());
    for path in &options.paths {
        let Some(found) = errors.keep(files::below(loader, path, &["py", "pyi"], &options.exclude)) else { continue };
        if found.is_empty() {
            errors.push(
                Diagnostic::error("not-python", format!("`{}` holds no Python file", path.display())).in_file(path),
            );
        }
        files.extend(found);
    }
    files.sort();
    files.dedup();
    let all: FxHashSet<PathBuf> = files.iter().cloned().collect();
    let is_hidden = |file: &Path| {
        let stub = file.with_extension("pyi");
        (stub != file && all.contains(&stub)) || all.contains(&file.with_extension("").join("__init__.py"))
    };
    files.retain(|file| !is_hidden(file));
    errors.or_ok(files)
}

fn stub_path(module: &Module) -> Result<PathBuf, Diagnostic> {
    let file = module.source().path().with_extension("pyi");
    let mut path: PathBuf = module.name().split('.').collect();
    if module.is_package() {
        path.push("__init__");
    }
    path.set_extension("pyi");
    if file.file_name() != path.file_name() {
        let message = format!(
            "`{}` gets no stub: with a dot in its name, it cannot be imported",
            module.source().path().display()
        );
        return Err(Diagnostic::warning("not-importable", message).in_file(module.source().path()));
    }
    Ok(path)
}
