//! Stubs for whole packages.
//!
//! Each module is drafted by itself, in parallel. The drafts are then linked, so that a private name stays only
//! if some stub needs it.

mod conditions;
mod declare;
mod documented;
mod draft;
mod dynamic;
mod infer;
mod layout;
mod link;
mod meaning;
mod model;
mod names;
mod rebinding;
mod scope;
mod sources;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use lockstep_core::{Diagnostic, Diagnostics, Loader, Result, Severity, Slashed, Source, on_large_stack};
use lockstep_python::{Module, Project};
use rayon::prelude::*;

use self::draft::{Draft, Shared};
pub use self::model::{Arm, Class, Function, Statement, Stub, Variable};
use self::{dynamic::Openness, infer::Index, sources::Sources};
use crate::banner;
use crate::codes;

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
    /// Keep private names, and functions and variables that `__all__` leaves out, even if nothing needs them.
    pub private: bool,
    /// Make a file that cannot be read a warning, and go on without it.
    pub keep_going: bool,
    /// Take the types of unannotated parameters and results from docstrings.
    pub docstring_types: bool,
    /// Give a parameter the type of its default, and a variable that of its first value, though others may be right.
    pub default_types: bool,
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
    /// One for each module, in the order of their files. Those of compiled modules come last.
    pub stubs: Vec<Stub>,
    /// The `py.typed` files, each by its place below the folder of stubs and with its own source.
    pub markers: Vec<(PathBuf, Source)>,
    /// Where the stubs would be of the modules that could not be read.
    pub skipped: Vec<PathBuf>,
    /// The files that got no stub or an untyped one, and why.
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
        let sources = Sources::find(loader, options)?;
        let roots = roots(loader, options);
        let project = Project::new(loader, roots.clone()).prefer_stubs(true);
        let done = AtomicUsize::new(0);
        let step = || progress(done.fetch_add(1, Ordering::Relaxed) + 1, 2 * sources.python.len());

        let loaded: Vec<_> =
            sources.python.par_iter().with_max_len(4).map(|file| (project.load(file), step()).0).collect();
        let unread: Vec<_> = sources.python.iter().zip(&loaded).filter(|it| it.1.is_err()).map(|it| it.0).collect();
        let (modules, mut warnings) = placed(loaded, options)?;
        // Stand-ins get their names from a project of their own, so that no import takes them for the real thing.
        let apart = Project::new(loader, roots);
        let mut stand_ins = Vec::new();
        for (file, source) in &sources.compiled {
            let module = apart.add(source)?;
            warnings.push(sources::unreadable_warning(file, module.name()));
            stand_ins.push((stub_path(&module)?, module));
        }
        let all: Vec<&Module> = modules.iter().map(|(_, module)| module).collect();
        let index = Index::new(&project, &all, options);
        let openness = Openness::find(&project, &all, stand_ins.iter().map(|(_, it)| it.name()), &mut warnings);

        let shared = Shared { project: &project, index: &index, openness: &openness, options };
        let draft = |(path, module): (PathBuf, Module)| on_large_stack(|| Draft::new(shared, &module, path));
        let mut drafts: Vec<Draft> = modules.into_par_iter().with_max_len(4).map(|it| (draft(it), step()).0).collect();
        drafts.extend(stand_ins.into_iter().map(draft));
        on_large_stack(|| link::link(&project, &mut drafts));
        let skipped = unread.into_iter().filter_map(|file| stub_path_of(&apart, file).ok()).collect();
        let markers = sources.markers.iter().map(|file| marker(loader, &apart, file)).collect::<Result<_, _>>()?;
        Ok(Package { stubs: drafts.into_par_iter().map(Draft::finish).collect(), markers, skipped, warnings })
    }
}

fn roots(loader: &dyn Loader, options: &Options) -> Vec<PathBuf> {
    let mut roots = options.roots.clone();
    if roots.is_empty() {
        roots.extend(options.paths.iter().map(|path| Project::root_of(loader, path)));
        roots.dedup();
    }
    roots
}

/// Each module with the path of its stub, and the warnings about those that get none.
fn placed(loaded: Vec<Result<Module, Diagnostic>>, options: &Options) -> Result<(Vec<(PathBuf, Module)>, Diagnostics)> {
    let (mut modules, mut warnings) = (Vec::new(), Diagnostics::new());
    for result in loaded {
        match result.and_then(|module| Ok((stub_path(&module)?, module))) {
            Ok(placed) => modules.push(placed),
            Err(error) if options.keep_going => {
                warnings.push(error.with_severity(Severity::Warning).note("it gets no stub"));
            }
            Err(error) if error.is_error() => warnings.push(error.help("`--keep-going` writes the other stubs")),
            Err(warning) => warnings.push(warning),
        }
    }
    if warnings.has_errors() { Err(warnings) } else { Ok((modules, warnings)) }
}

/// A `py.typed` belongs where the stub of a module beside it would.
fn marker(loader: &dyn Loader, apart: &Project<'_>, file: &Path) -> Result<(PathBuf, Source), Diagnostic> {
    Ok((stub_path_of(apart, &file.with_extension("py"))?.with_extension("typed"), loader.read(file)?))
}

/// Where the stub of a file belongs, whatever the file holds.
fn stub_path_of(apart: &Project<'_>, file: &Path) -> Result<PathBuf, Diagnostic> {
    stub_path(&apart.add(&Source::new(file, ""))?)
}

/// Whether `stub` was written by this generator, and so may be replaced.
pub fn is_generated(stub: &str) -> bool {
    banner::opens(stub, COMMAND)
}

/// `stub` under the line by which [`is_generated`] knows it.
pub fn with_banner(stub: String) -> String {
    banner::above(stub, COMMAND)
}

fn stub_path(module: &Module) -> Result<PathBuf, Diagnostic> {
    let file = module.source().path().with_extension("pyi");
    let mut path: PathBuf = module.name().split('.').collect();
    if module.is_package() {
        path.push("__init__");
    }
    path.set_extension("pyi");
    if file.file_name() != path.file_name() {
        let cause = if file.to_str().is_some() { "a dot in its name" } else { "a name that is not UTF-8" };
        let message =
            format!("`{}` gets no stub: with {cause}, it cannot be imported", module.source().path().slashed());
        return Err(Diagnostic::warning(codes::NOT_IMPORTABLE, message).in_file(module.source().path()));
    }
    Ok(path)
}
