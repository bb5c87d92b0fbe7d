//! The committed list of generated files, which tells an obsolete output from a user's file.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use lockstep_core::yaml::{self, Step};
use lockstep_core::{Diagnostic, FsLoader, Loader, Span, sha256_hex};
use serde::Deserialize;

use crate::changes::{Change, current_text, normalised};
use crate::manifest::Manifest;
use crate::paths::{Resolver, portable};
use crate::plan::{File, Plan};

const FORMAT: u32 = 1;
const BANNER: &str = "# Written by `lockstep codegen`: each generated file and its SHA-256. Commit it with them.";

pub(crate) fn path(manifest: &Manifest, output_root: &Path) -> PathBuf {
    output_root.join(manifest.source.path().with_extension("ledger"))
}

#[derive(Deserialize)]
struct Header {
    format: u32,
}

#[derive(Deserialize)]
struct Contents {
    outputs: Option<BTreeMap<String, String>>,
}

pub(crate) struct Ledger {
    path: PathBuf,
    existed: bool,
    /// Digests by path, relative to the ledger's folder.
    outputs: BTreeMap<String, String>,
}

impl Ledger {
    pub(crate) fn load(path: PathBuf) -> Result<Ledger, Diagnostic> {
        let Some(source) = FsLoader::default().try_read(&path)? else {
            return Ok(Ledger { path, existed: false, outputs: BTreeMap::new() });
        };
        let damaged = |error: Diagnostic| {
            error.help("restore the ledger, or delete it: the next run writes a new one and removes nothing")
        };
        let Header { format } = yaml::load(&source).map_err(damaged)?;
        if format != FORMAT {
            return Err(Diagnostic::error("ledger-format", format!("this release cannot read format {format}"))
                .at(yaml::locate(&source, Span::new(0, source.text().len()), &[Step::Key("format")]))
                .help(format!("it reads format {FORMAT}: upgrade Lockstep")));
        }
        let Contents { outputs } = yaml::load(&source).map_err(damaged)?;
        Ok(Ledger { path, existed: true, outputs: outputs.unwrap_or_default() })
    }

    /// Forgets the outputs that `plan`, a run of every job, does not make. Returns the removals of the unedited ones.
    pub(crate) fn prune(&mut self, plan: &mut Plan) -> Result<Vec<Change>> {
        let made: HashSet<&Path> = plan.files.iter().map(|file| file.resolved.as_path()).collect();
        let (mut resolver, mut removals) = (Resolver::default(), Vec::new());
        for (name, digest) in std::mem::take(&mut self.outputs) {
            let shown = self.path.with_file_name("").join(&name);
            let resolved = resolver.resolve(&shown);
            if made.contains(resolved.as_path()) || plan.protected.contains(&resolved) || !shown.is_file() {
                continue;
            }
            let old = current_text(&shown)?;
            if !shown.is_symlink() && old.as_ref().is_some_and(|text| sha256_hex(text) == digest) {
                removals.push(Change { shown, resolved, old, new: None, is_lock: false });
            } else {
                let message = format!("no job makes `{}` any more, but it was edited, so it stays", shown.display());
                let warning = Diagnostic::warning("edited-orphan", message);
                plan.report.add([warning.help("delete it if you do not need it: it leaves the ledger")]);
            }
        }
        Ok(removals)
    }

    /// Adds the generated ones among `files`, and returns the ledger itself as a file to write.
    pub(crate) fn record(mut self, files: &[File]) -> Option<File> {
        let generated = files.iter().filter(|file| !file.is_lock);
        self.outputs.extend(generated.map(|file| (portable(&file.path), sha256_hex(normalised(&file.text)))));
        if self.outputs.is_empty() && !self.existed {
            return None;
        }
        let mut text = format!("{BANNER}\nformat: {FORMAT}\noutputs:\n");
        for (name, digest) in &self.outputs {
            text += &format!("  {}: {}\n", yaml::scalar(name), yaml::quote(digest));
        }
        let resolved = Resolver::default().resolve(&self.path);
        Some(File { job: String::new(), path: self.path.clone(), shown: self.path, resolved, text, is_lock: false })
    }
}
