//! The only code that changes the user's files.
//!
//! Every new text is first written beside its file, and only then are they all renamed into place.
//! So a full disk or a read-only folder changes nothing, and a kill leaves each file old or new.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::time::SystemTime;

use anyhow::{Context, Result};
use lockstep_core::{Canonical, Slashed, sha256_hex};
use rayon::prelude::*;
use tempfile::TempPath;

use crate::changes::Change;
use crate::paths::{descriptor, is_stream};
use crate::threads::in_pool;

const TEMPORARY_SUFFIX: &str = ".lockstep-tmp";
const RANDOM_CHARACTERS: usize = 6;
/// From this many files on, writing them in parallel is worth starting threads for.
const MANY_FILES: usize = 32;

/// Makes other runs in `folder` wait until the value is dropped.
///
/// Where nothing can be locked, runs overlap, and files are still whole.
#[must_use]
pub(crate) fn take_turn(folder: &Path) -> Option<fs::File> {
    let folder = Path::new(".").join(folder);
    fs::File::open(&folder).and_then(locked).or_else(|_| stand_in_for(&folder).and_then(locked)).ok()
}

fn locked(file: fs::File) -> io::Result<fs::File> {
    file.lock().map(|()| file)
}

/// A file to lock where a folder cannot be, as on Windows and some network mounts. It is not put in the user's project.
fn stand_in_for(folder: &Path) -> io::Result<fs::File> {
    let digest = sha256_hex(folder.canonical()?.as_os_str().as_encoded_bytes());
    let path = std::env::temp_dir().join(format!("lockstep-{}.lock", &digest[..16]));
    fs::File::options().write(true).create(true).truncate(false).open(path)
}

/// Applies the changes in order.
pub(crate) fn apply(changes: &[Change]) -> Result<()> {
    let cannot = |verb: &str, change: &Change| format!("cannot {verb} `{}`", change.shown.slashed());
    remove_leftovers(changes);
    let (obstacles, changes) = split_obstacles(changes);
    for change in obstacles {
        remove(change).with_context(|| cannot("remove", change))?;
    }
    let prepare = |change: &&Change| match &change.new {
        Some(text) if !is_stream(&change.resolved) => {
            write_beside(change, text).map(Some).with_context(|| cannot("write", change))
        }
        _ => Ok(None),
    };
    let temporaries: Vec<Result<_>> = match changes.len() {
        ..MANY_FILES => changes.iter().map(prepare).collect(),
        _ => in_pool(|| changes.par_iter().map(prepare).collect())?,
    };
    let temporaries = temporaries.into_iter().collect::<Result<Vec<_>>>()?;
    for (change, temporary) in changes.iter().zip(temporaries) {
        match (temporary, &change.new) {
            (Some(temporary), _) => temporary.persist(&change.resolved).map_err(io::Error::from),
            (None, Some(text)) => append(&change.resolved, text),
            (None, None) => remove(change),
        }
        .with_context(|| cannot(if change.new.is_some() { "write" } else { "remove" }, change))?;
    }
    Ok(())
}

/// Copies a file to a path that must be free.
pub(crate) fn keep_copy(file: &Path, copy: &Path) -> Result<()> {
    let copied = fs::read(file).and_then(|bytes| {
        let mut copy = fs::File::create_new(copy)?;
        copy.write_all(&bytes)?;
        copy.sync_all()
    });
    copied.with_context(|| format!("cannot keep a copy of `{}` as `{}`", file.slashed(), copy.slashed()))
}

/// Sets a file's time to now, and creates it if there is none. What it holds stays.
pub(crate) fn touch(path: &Path) -> Result<()> {
    let touched = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| {
        fs::File::options().write(true).create(true).truncate(false).open(path)?.set_modified(SystemTime::now())
    });
    touched.with_context(|| format!("cannot touch `{}`", path.slashed()))
}

/// The removals that must come first, because a file becomes a folder or a folder a file; and all other changes.
fn split_obstacles(changes: &[Change]) -> (Vec<&Change>, Vec<&Change>) {
    let written: BTreeSet<&Path> =
        changes.iter().filter(|change| change.new.is_some()).map(|change| change.resolved.as_path()).collect();
    changes.iter().partition(|Change { resolved, new, .. }| {
        new.is_none()
            && (resolved.ancestors().any(|above| written.contains(above))
                || written.range(resolved.as_path()..).next().is_some_and(|next| next.starts_with(resolved)))
    })
}

/// Removes a file, and the folders that this leaves empty: Python takes an empty one for a package.
fn remove(change: &Change) -> io::Result<()> {
    fs::remove_file(&change.resolved)?;
    // This stops at a folder that holds more, and at a link.
    _ = change.shown.ancestors().skip(1).take(change.own_folders).try_for_each(fs::remove_dir);
    Ok(())
}

fn append(stream: &Path, text: &str) -> io::Result<()> {
    // Opening these again would not share the position that the shell's other commands write at.
    match descriptor(stream) {
        Some(1) => io::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush()),
        Some(2) => io::stderr().write_all(text.as_bytes()),
        _ => fs::File::options().append(true).open(stream)?.write_all(text.as_bytes()),
    }
}

fn write_beside(change: &Change, text: &str) -> io::Result<TempPath> {
    let folder = change.resolved.parent().ok_or(io::ErrorKind::IsADirectory)?;
    fs::create_dir_all(folder)?;
    let prefix = temporary_prefix(&change.resolved);
    let mut builder = tempfile::Builder::new();
    builder.prefix(&prefix).rand_bytes(RANDOM_CHARACTERS).suffix(TEMPORARY_SUFFIX);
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
fn temporary_prefix(path: &Path) -> String {
    format!(".{}-", &sha256_hex(path.file_name().unwrap_or_default().as_encoded_bytes())[..16])
}

/// Removes what a killed run had written beside these same files.
fn remove_leftovers(changes: &[Change]) {
    let mut prefixes: BTreeMap<&Path, BTreeSet<String>> = BTreeMap::new();
    for change in changes {
        if let Some(folder) = change.resolved.parent() {
            prefixes.entry(folder).or_default().insert(temporary_prefix(&change.resolved));
        }
    }
    for (folder, prefixes) in prefixes {
        let is_leftover = |name: OsString| {
            let stem = name.to_str()?.strip_suffix(TEMPORARY_SUFFIX)?;
            Some(prefixes.contains(stem.get(..stem.len().checked_sub(RANDOM_CHARACTERS)?)?))
        };
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            if is_leftover(entry.file_name()) == Some(true) {
                // If it cannot be removed, writing beside it will fail and say why.
                _ = fs::remove_file(entry.path());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_folder_has_one_stand_in_to_lock() {
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
        let turn = stand_in_for(&source).and_then(locked).unwrap();
        let is_free = |folder: &str| stand_in_for(&source.join(folder)).unwrap().try_lock().is_ok();
        assert_eq!((is_free("cli/.."), is_free("cli")), (false, true));
        drop(turn);
        assert!(is_free("cli/.."));
    }
}
