//! The files of the packages that a user names: Python modules, compiled modules and `py.typed` markers.

use std::path::{Path, PathBuf};

use lockstep_core::{Diagnostic, Diagnostics, Loader, Result, Slashed, Source};
use rustc_hash::FxHashSet;

use super::Options;
use crate::codes;
use crate::files;
use crate::imports::is_name;

/// The stand-in for a module whose names cannot be read.
const ANY_NAME: &str = "from _typeshed import Incomplete\ndef __getattr__(name: str) -> Incomplete: ...\n";

#[derive(Default)]
pub(super) struct Sources {
    /// The file of each module: its `.pyi` if it has one, as for a type checker.
    pub(super) python: Vec<PathBuf>,
    /// Extension modules that have neither a `.py` nor a `.pyi`, each with a source that stands in for it.
    pub(super) compiled: Vec<(PathBuf, Source)>,
    pub(super) markers: Vec<PathBuf>,
}

impl Sources {
    pub(super) fn find(loader: &dyn Loader, options: &Options) -> Result<Sources> {
        let files = listed(loader, options)?;
        let all: FxHashSet<&Path> = files.iter().map(PathBuf::as_path).collect();
        let is_package = |module: &Path| {
            ["__init__.py", "__init__.pyi"].iter().any(|file| all.contains(&*module.with_extension("").join(file)))
        };
        let has_stub = |module: &Path| all.contains(&*module.with_extension("pyi"));
        let (mut sources, mut stood_in) = (Sources::default(), FxHashSet::default());
        for file in &files {
            match file.extension().and_then(|extension| extension.to_str()) {
                Some("py") if has_stub(file) => {}
                Some("py" | "pyi") => sources.python.extend((!is_package(file)).then(|| file.clone())),
                Some("typed") => sources.markers.extend(file.ends_with("py.typed").then(|| file.clone())),
                _ => {
                    let module = as_module(file).filter(|it| !all.contains(&**it) && !has_stub(it) && !is_package(it));
                    let module = module.filter(|module| stood_in.insert(module.clone()));
                    sources.compiled.extend(module.map(|module| (file.clone(), Source::new(module, ANY_NAME))));
                }
            }
        }
        Ok(sources)
    }
}

fn listed(loader: &dyn Loader, options: &Options) -> Result<Vec<PathBuf>> {
    let (mut files, mut errors) = (Vec::new(), Diagnostics::new());
    for path in &options.paths {
        let found = files::below(loader, path, &["py", "pyi", "pyx", "pyd", "so", "typed"], &options.exclude);
        let Some(found) = errors.keep(found) else { continue };
        if !found
            .iter()
            .any(|file| as_module(file).is_some() || file.extension().is_some_and(|it| it == "py" || it == "pyi"))
        {
            let message = format!("`{}` holds no Python file", path.slashed());
            errors.push(Diagnostic::error(codes::NOT_PYTHON, message).in_file(path));
        }
        files.extend(found);
    }
    files.sort();
    files.dedup();
    errors.or_ok(files)
}

/// Where the source of a compiled module would be: `a/m.py` for `a/m.cpython-312-darwin.so`.
fn as_module(file: &Path) -> Option<PathBuf> {
    let (name, suffix) = file.file_name()?.to_str()?.split_once('.')?;
    let is_module = match suffix {
        // Packages also carry the plain libraries that their extensions link to.
        "so" => !name.starts_with("lib"),
        _ => suffix == "pyx" || suffix.ends_with("pyd") || suffix.ends_with(".so"),
    };
    (is_module && is_name(name)).then(|| file.with_file_name(name).with_extension("py"))
}

pub(super) fn unreadable_warning(file: &Path, module: &str) -> Diagnostic {
    let stub = format!("{}.pyi", module.rsplit('.').next().unwrap_or_default());
    Diagnostic::warning(
        codes::COMPILED_MODULE,
        format!("`{module}` is compiled and has no stub, so its names are untyped"),
    )
    .in_file(file)
    .help(format!("write `{stub}` beside it, and that will be used"))
}
