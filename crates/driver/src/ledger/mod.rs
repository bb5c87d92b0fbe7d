//! The committed list of generated files and locks. It tells an obsolete output from a user's file, and a lost lock from
//! a new one.

mod locks;
mod prune;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use lockstep_core::yaml::{self, Step};
use lockstep_core::{Diagnostic, FsLoader, Loader, Span, sha256_hex};
use serde::Deserialize;

use crate::changes::{File, normalised};
use crate::codes;
use crate::paths::{Resolver, portable, relative};

const FORMAT: u32 = 1;
const EXTENSION: &str = "ledger";
const BANNER: &str = "# Written by `lockstep codegen`: each generated file and its SHA-256. Commit it with them.";

#[derive(Deserialize)]
struct Header {
    format: u32,
}

/// Every path is relative to the ledger's folder.
#[derive(Clone, Default, PartialEq, Deserialize)]
struct Contents {
    /// The manifest that it belongs to, unless that is the one beside it.
    manifest: Option<String>,
    /// Digests by path.
    outputs: Option<BTreeMap<String, String>>,
    /// Version 0.1 listed no locks.
    locks: Option<BTreeSet<String>>,
}

pub(crate) struct Ledger {
    path: PathBuf,
    /// `None` if there is no such file yet.
    stored: Option<Contents>,
    manifest: Option<String>,
    outputs: BTreeMap<String, String>,
    locks: BTreeSet<String>,
}

impl Ledger {
    /// The ledger that `manifest` keeps in `folder`.
    ///
    /// It is named after the manifest. If another manifest that writes to the same folder has that name, it also gets
    /// a digest of the manifest's path.
    pub(crate) fn load(manifest: &Path, folder: &Path) -> Result<Ledger, Diagnostic> {
        let (mut resolver, name) = (Resolver::default(), Path::new(manifest.file_name().unwrap_or_default()));
        let way = relative(&resolver.resolve(folder), &resolver.resolve(&manifest.with_file_name(""))).join(name);
        let owner = (way != name).then(|| portable(&way));
        let mut path = folder.join(name).with_extension(EXTENSION);
        let mut stored = read(&path)?;
        let is_anothers = match stored.as_ref().and_then(|stored| stored.manifest.as_ref()) {
            Some(stated) => owner.as_ref() != Some(stated),
            None => owner.is_some() && folder.join(name).is_file(),
        };
        if is_anothers {
            path.set_extension(format!("{}.{EXTENSION}", &sha256_hex(portable(&way))[..8]));
            stored = read(&path)?;
        }
        let Contents { outputs, locks, .. } = stored.clone().unwrap_or_default();
        let (outputs, locks) = (outputs.unwrap_or_default(), locks.unwrap_or_default());
        Ok(Ledger { path, stored, manifest: owner, outputs, locks })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// Whether a run has written the output that a job calls `path`.
    pub(crate) fn lists(&self, path: &Path) -> bool {
        self.outputs.contains_key(&portable(path))
    }

    /// Whether `text`, found at the output that a job calls `path`, is what a run last wrote there.
    pub(crate) fn vouches_for(&self, path: &Path, text: &str) -> bool {
        self.outputs.get(&portable(path)).is_some_and(|digest| *digest == sha256_hex(text))
    }

    /// Adds the generated ones among `files`.
    pub(crate) fn record(&mut self, files: &[File]) {
        let generated = files.iter().filter(|file| !file.is_lock);
        self.outputs.extend(generated.map(|file| (portable(&file.path), sha256_hex(normalised(&file.text)))));
    }

    /// Whether all that the file lacks is what version 0.1 did not write. That is added by the next run that writes,
    /// and fails no check before then.
    pub(crate) fn only_lacks_newer_keys(&self) -> bool {
        let Contents { manifest, outputs, locks } = self.stored.clone().unwrap_or_default();
        let lacks_keys = (manifest.is_none() && self.manifest.is_some()) || (locks.is_none() && !self.locks.is_empty());
        lacks_keys && outputs.unwrap_or_default() == self.outputs
    }

    /// The ledger as a file to write, unless it has never had anything to list.
    pub(crate) fn into_file(self) -> Option<File> {
        if self.outputs.is_empty() && self.locks.is_empty() && self.stored.is_none() {
            return None;
        }
        let mut text = format!("{BANNER}\nformat: {FORMAT}\n");
        text.extend(self.manifest.map(|manifest| format!("manifest: {}\n", yaml::scalar(&manifest))));
        text += "outputs:\n";
        text.extend(
            self.outputs.iter().map(|(name, digest)| format!("  {}: {}\n", yaml::scalar(name), yaml::quote(digest))),
        );
        text.extend((!self.locks.is_empty()).then_some("locks:\n"));
        text.extend(self.locks.iter().map(|name| format!("- {}\n", yaml::scalar(name))));
        let resolved = Resolver::default().resolve(&self.path);
        let (job, path, shown) = (String::new(), self.path.clone(), self.path);
        Some(File { job, path, shown, resolved, text, is_lock: false, has_computed_path: false })
    }
}

fn read(path: &Path) -> Result<Option<Contents>, Diagnostic> {
    let Some(source) = FsLoader::default().try_read(path)? else { return Ok(None) };
    let damaged = |error: Diagnostic| {
        error.help("restore the ledger, or delete it: the next run writes a new one and removes nothing")
    };
    let Header { format } = yaml::load(&source).map_err(damaged)?;
    if format != FORMAT {
        return Err(Diagnostic::error(codes::LEDGER_FORMAT, format!("this release cannot read format {format}"))
            .at(yaml::locate(&source, Span::new(0, source.text().len()), &[Step::Key("format")]))
            .help(format!("it reads format {FORMAT}: upgrade Lockstep")));
    }
    yaml::load(&source).map(Some).map_err(damaged)
}
