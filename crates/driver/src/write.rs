//! The only code that changes the user's files.
//!
//! Every new text is first written beside its file, and only then are they all renamed into place.
//! So a full disk or a read-only folder changes nothing, and a kill leaves each file old or new.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};
use rayon::prelude::*;
use tempfile::TempPath;

use crate::changes::Change;

const STAGING_SUFFIX: &str = ".lockstep-tmp";
const RANDOM_CHARACTERS: usize = 6;
/// From this many files on, writing them in parallel is worth starting threads for.
const MANY_FILES: usize = 32;

/// Makes other runs in `folder` wait until the value is dropped.
///
/// Where a folder cannot be locked (Windows, some network mounts) runs overlap, and files are still whole.
#[must_use]
pub(crate) fn take_turn(folder: &Path) -> Option<fs::File> {
    fs::File::open(Path::new(".").join(folder)).and_then(|folder| folder.lock().map(|()| folder)).ok()
}

/// Applies the changes in order.
pub(crate) fn apply(changes: &[Change]) -> Result<()> {
    let cannot = |verb: &str, change: &Change| format!("cannot {verb} `{}`", change.shown.display());
    remove_leftovers(changes);
    let prepare = |change: &Change| {
        let text = change.new.as_ref().filter(|_| !is_stream(&change.shown));
        text.map(|text| stage(change, text)).transpose().with_context(|| cannot("write", change))
    };
    let staged: Vec<Result<_>> = match changes.len() {
        ..MANY_FILES => changes.iter().map(prepare).collect(),
        _ => changes.par_iter().map(prepare).collect(),
    };
    let staged = staged.into_iter().collect::<Result<Vec<_>>>()?;
    for (change, staged) in changes.iter().zip(staged) {
        match (staged, &change.new) {
            (Some(staged), _) => staged.persist(&change.resolved).map_err(io::Error::from),
            (None, Some(text)) => fs::write(&change.shown, text),
            (None, None) => remove(&change.resolved),
        }
        .with_context(|| cannot(if change.new.is_some() { "write" } else { "remove" }, change))?;
    }
    Ok(())
}

/// Removes a file, and the folders that this leaves empty: Python takes an empty one for a package.
fn remove(path: &Path) -> io::Result<()> {
    fs::remove_file(path)?;
    _ = path.ancestors().skip(1).try_for_each(fs::remove_dir);
    Ok(())
}

/// Whether `path` is something like `/dev/null`, which must be written to and not replaced.
fn is_stream(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|found| !found.is_file())
}

fn stage(change: &Change, text: &str) -> io::Result<TempPath> {
    let folder = change.resolved.parent().ok_or(io::ErrorKind::IsADirectory)?;
    fs::create_dir_all(folder)?;
    let prefix = staging_prefix(&change.resolved);
    let mut builder = tempfile::Builder::new();
    builder.prefix(&prefix).rand_bytes(RANDOM_CHARACTERS).suffix(STAGING_SUFFIX);
    // Made as any new file is, and not private as a temporary one would be.
    let (mut file, path) = builder.make_in(folder, |path| fs::File::create_new(path))?.into_parts();
    file.write_all(text.as_bytes())?;
    if let Ok(old) = fs::metadata(&change.resolved) {
        file.set_permissions(old.permissions())?;
    }
    // Anything else can be generated again after a power cut.
    if change.is_lock {
        file.sync_all()?;
    }
    Ok(path)
}

/// A hash, because the file's own name may leave no room for more.
fn staging_prefix(path: &Path) -> String {
    format!(".{}-", &lockstep_core::sha256_hex(path.file_name().unwrap_or_default().as_encoded_bytes())[..16])
}

/// Removes what a killed run had staged for these same files.
fn remove_leftovers(changes: &[Change]) {
    let mut prefixes: BTreeMap<&Path, BTreeSet<String>> = BTreeMap::new();
    for change in changes {
        if let Some(folder) = change.resolved.parent() {
            prefixes.entry(folder).or_default().insert(staging_prefix(&change.resolved));
        }
    }
    for (folder, prefixes) in prefixes {
        let is_leftover = |name: OsString| {
            let stem = name.to_str()?.strip_suffix(STAGING_SUFFIX)?;
            Some(prefixes.contains(stem.get(..stem.len().checked_sub(RANDOM_CHARACTERS)?)?))
        };
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            if is_leftover(entry.file_name()) == Some(true) {
                // If it cannot be removed, staging beside it will fail and say why.
                _ = fs::remove_file(entry.path());
            }
        }
    }
}
