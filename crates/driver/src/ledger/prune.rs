//! Which listed outputs are obsolete, and which of those are safe to remove.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::Result;
use lockstep_core::{Diagnostic, Slashed, sha256_hex};

use super::{EXTENSION, Ledger};
use crate::changes::{Change, File, current_text};
use crate::codes;
use crate::paths::{Resolver, repository_of};
use crate::protect::{Action, Protected};

/// The obsolete outputs that can go, and a warning for each one that stays.
#[derive(Default)]
pub(crate) struct Pruned {
    pub(crate) removals: Vec<Change>,
    pub(crate) warnings: Vec<Diagnostic>,
}

impl Ledger {
    /// Forgets the outputs that a run of every job neither makes nor keeps. `kept` holds resolved files and folders.
    pub(crate) fn prune(&mut self, made: &[File], kept: &HashSet<PathBuf>, protected: &Protected) -> Result<Pruned> {
        let (mut resolver, mut pruned) = (Resolver::default(), Pruned::default());
        let made_paths: HashSet<&Path> = made.iter().map(|file| file.resolved.as_path()).collect();
        let mut orphans = Vec::new();
        for (name, digest) in std::mem::take(&mut self.outputs) {
            let shown = self.folder().join(&name);
            let resolved = resolver.resolve(&shown);
            if made_paths.contains(resolved.as_path()) || !shown.is_file() {
                continue;
            }
            if resolved.ancestors().any(|above| kept.contains(above)) {
                self.outputs.insert(name, digest);
            } else if protected.allows(Action::Remove, &resolved, &shown).is_ok() {
                orphans.push((name, digest, shown, resolved));
            }
        }
        if orphans.is_empty() {
            return Ok(pruned);
        }

        let (others, project) = (self.outputs_of_other_ledgers(), self.project(&mut resolver));
        let by_lower_case: HashMap<_, _> = made_paths.iter().map(|&path| (lower_case(path), path)).collect();
        for (name, digest, shown, resolved) in orphans {
            // Where names ignore case, an output whose name changed only in case is still this very file.
            let twin = by_lower_case.get(&lower_case(&resolved));
            if others.contains(&name)
                || twin.is_some_and(|twin| same_file::is_same_file(twin, &resolved).unwrap_or(false))
            {
                continue;
            }
            let old = current_text(&shown)?;
            let is_edited = shown.is_symlink() || old.as_ref().is_none_or(|text| sha256_hex(text) != digest);
            let (code, reason) = if !resolved.starts_with(&project) {
                (codes::OUTSIDE_ORPHAN, "it lies outside the project")
            } else if is_edited {
                (codes::EDITED_ORPHAN, "it was edited")
            } else if !self.is_known_to_be_ours() {
                (codes::UNOWNED_ORPHAN, "another manifest may have written it")
            } else {
                let names = Path::new(&name).components().rev().take_while(|part| matches!(part, Component::Normal(_)));
                let own_folders = names.count().saturating_sub(1);
                pruned.removals.push(Change { shown, resolved, old, new: None, is_lock: false, own_folders });
                continue;
            };
            let message = format!("no job makes `{}` any more, but {reason}, so it stays", shown.slashed());
            let warning = Diagnostic::warning(code, message);
            pruned.warnings.push(warning.help("delete it if you do not need it: it leaves the ledger"));
        }
        Ok(pruned)
    }

    /// Version 0.1 did not say which manifest a ledger in an output folder belongs to.
    fn is_known_to_be_ours(&self) -> bool {
        self.stored.as_ref().is_some_and(|stored| stored.manifest == self.manifest)
    }

    /// The output folder if there is one. Otherwise the repository that holds the manifest, or the manifest's folder.
    fn project(&self, resolver: &mut Resolver) -> PathBuf {
        let folder = resolver.resolve(self.folder());
        match repository_of(&folder) {
            Some(top) if self.manifest.is_none() => top.to_owned(),
            _ => folder,
        }
    }

    /// A job may have moved to another manifest that writes to this folder.
    fn outputs_of_other_ledgers(&self) -> HashSet<String> {
        let is_other = |path: &PathBuf| {
            path.extension().is_some_and(|extension| extension == EXTENSION)
                && path.file_name() != self.path.file_name()
        };
        let entries = fs::read_dir(Path::new(".").join(self.folder())).into_iter().flatten().flatten();
        let others = entries.map(|entry| entry.path()).filter(is_other);
        others.filter_map(|path| super::read(&path).ok()??.outputs).flatten().map(|(name, _)| name).collect()
    }
}

fn lower_case(path: &Path) -> String {
    path.to_string_lossy().to_lowercase()
}
