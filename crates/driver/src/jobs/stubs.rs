//! The `stubs` command and job.

use std::io;
use std::path::{Path, PathBuf};

use lockstep_core::{Diagnostic, Entry, EntryKind, FsLoader, Loader, Result, Severity, Slashed, Source};
use lockstep_stubs::package::{self, Options, Package, Stub};
use rayon::prelude::*;
use serde::Deserialize;

use super::{Context, Job, JobTemplate, Outcome, Output, TemplateOptions};
use crate::codes;

#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args, schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct StubsJob {
    /// Packages, folders of them, or single files.
    #[cfg_attr(feature = "cli", arg(value_name = "PATH", required = true))]
    inputs: Vec<PathBuf>,
    /// Folders in which imports are looked for [default: the one that holds each top package].
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(long = "root", value_name = "DIR"))]
    roots: Vec<PathBuf>,
    /// Files and folders to leave out, by the end of their path.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(long, value_name = "PATH"))]
    exclude: Vec<PathBuf>,
    /// Keep docstrings.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(long))]
    include_docstrings: bool,
    /// Keep private names even if no stub needs them.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(long))]
    include_private: bool,
    /// Take types from Sphinx, NumPy and Google docstrings.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(long))]
    docstring_types: bool,
    /// Take types from defaults and first values, for stubs that you will correct by hand.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(long))]
    default_types: bool,
    /// Warn of a file that does not parse, and write the other stubs.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(long))]
    keep_going: bool,
    #[cfg_attr(feature = "cli", command(flatten))]
    template: Option<TemplateOptions>,
    /// The folder to write to. One module's stub can go to standard output instead.
    #[cfg_attr(feature = "cli", arg(short, long, value_name = "DIR"))]
    output: Option<PathBuf>,
}

impl Job for StubsJob {
    fn is_parallel(&self) -> bool {
        true
    }

    fn run(&self, context: &Context<'_>) -> Result<Outcome> {
        let mut options = Options::new(&self.inputs);
        options.roots.clone_from(&self.roots);
        options.exclude.clone_from(&self.exclude);
        (options.docstrings, options.private) = (self.include_docstrings, self.include_private);
        (options.docstring_types, options.default_types) = (self.docstring_types, self.default_types);
        options.keep_going = self.keep_going;
        let template = context.template(self.template.as_ref())?;
        let loader = WithoutOurStubs { inputs: &context.loader, unrecorded: context.loader.apart() };
        let Package { stubs, markers, skipped, warnings, .. } =
            Package::load_with_progress(&loader, &options, context.settings.progress)?;
        if self.output.is_none() && stubs.len() > 1 {
            let message = format!("there are {} modules, so their stubs need a folder", stubs.len());
            return Err(Diagnostic::error(codes::USAGE, message).help("name it with `-o`, or with `output`").into());
        }
        let place = |stub| self.place(context, template.as_ref(), stub);
        let mut outcome = Outcome { diagnostics: warnings, ..Outcome::default() };
        for placed in stubs.into_par_iter().map(place).collect::<Vec<_>>() {
            let placed = placed?;
            outcome.outputs.extend(placed.outputs);
            outcome.diagnostics.extend(placed.diagnostics);
        }
        outcome.kept.extend(self.output.iter().flat_map(|folder| skipped.iter().map(|path| folder.join(path))));
        for (path, marker) in markers {
            outcome.outputs.extend(self.carry_over(context, &path, &marker));
        }
        Ok(outcome)
    }
}

impl StubsJob {
    /// A copy of a `py.typed`, unless the stubs are written beside it.
    fn carry_over(&self, context: &Context<'_>, path: &Path, marker: &Source) -> Option<Output> {
        let path = self.output.as_ref()?.join(path);
        let written = FsLoader::new(context.settings.output_root()).identity(&path);
        let copy = Output { has_computed_path: true, ..Output::generated(Some(path), marker.text().into()) };
        (written != context.loader.identity(marker.path())).then_some(copy)
    }

    /// The stub as an output, unless a hand-written one is in its place.
    fn place(
        &self,
        context: &Context<'_>,
        template: Option<&JobTemplate<'_>>,
        stub: Stub,
    ) -> Result<Outcome, Diagnostic> {
        if let Some(template) = template.filter(|template| template.is_for_each()) {
            return Ok(template.outputs(&stub, self.output.as_deref())?.into());
        }
        let path = self.output.as_ref().map(|folder| folder.join(&stub.path));
        let old = path.as_ref().map(|path| context.previous_output(path)).transpose()?.flatten();
        if let Some(old) = old.filter(|old| !package::is_generated(old.text())) {
            let message = format!("`{}` was written by hand, and is left as it is", old.path().slashed());
            let note = Diagnostic::new(Severity::Note, codes::HAND_WRITTEN_STUB, message).in_file(old.path());
            let is_the_input = stub.hand_written.as_deref() == Some(old.text());
            return Ok(Outcome {
                diagnostics: (!is_the_input).then_some(note).into_iter().collect(),
                ..Outcome::default()
            });
        }
        let text = match template {
            Some(template) if stub.hand_written.is_none() => package::with_banner(template.text(&stub)?),
            _ => stub.to_string(),
        };
        Ok(Output::generated(path, text).into())
    }
}

/// Stubs may be written beside their sources, and must not be taken for hand-written ones by the next run.
struct WithoutOurStubs<'a> {
    inputs: &'a FsLoader,
    unrecorded: FsLoader,
}

impl WithoutOurStubs<'_> {
    fn is_ours(&self, path: &Path) -> bool {
        path.extension().is_some_and(|extension| extension == "pyi")
            && self.unrecorded.read(path).is_ok_and(|stub| package::is_generated(stub.text()))
    }
}

impl Loader for WithoutOurStubs<'_> {
    fn bytes(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.inputs.bytes(path)
    }

    fn entries(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        Ok(self.inputs.entries(folder)?.into_iter().filter(|entry| !self.is_ours(&entry.path)).collect())
    }

    fn kind(&self, path: &Path) -> Option<EntryKind> {
        if self.is_ours(path) { None } else { self.inputs.kind(path) }
    }

    fn identity(&self, path: &Path) -> PathBuf {
        self.inputs.identity(path)
    }
}
