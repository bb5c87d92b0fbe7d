//! The front end, through its public API.

mod classes;
mod functions;
mod names;
mod properties;
mod syntax;

use lockstep_core::{Diagnostics, MemoryLoader};
use lockstep_python::Project;
use lockstep_python::inspect::{FunctionReport, Options, Report, Selection, inspect};

/// Inspects the first of `files`.
fn try_report(files: &[(&str, &str)], options: &Options) -> Result<Report, Diagnostics> {
    let loader = files.iter().fold(MemoryLoader::new(), |loader, &(path, text)| loader.with(path, text));
    let project = Project::new(&loader, [".".into()]);
    Ok(inspect(&project, &project.load(files[0].0.as_ref())?, options)?.0)
}

#[track_caller]
fn report(text: &str) -> Report {
    try_report(&[("m.py", text)], &Options::default()).unwrap()
}

fn selecting(selection: Selection) -> Options {
    let mut options = Options::default();
    options.selection = selection;
    options
}

#[track_caller]
fn function_in(files: &[(&str, &str)], qualname: &str) -> FunctionReport {
    try_report(files, &selecting(Selection::Name(qualname.into()))).unwrap().functions.remove(0)
}

#[track_caller]
fn function(text: &str, qualname: &str) -> FunctionReport {
    function_in(&[("m.py", text)], qualname)
}
