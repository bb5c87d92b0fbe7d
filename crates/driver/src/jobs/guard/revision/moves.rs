//! Where a file or folder was at a revision that lacks today's path.
//!
//! Files are paired by the names that they declare, so that neither a licence nor a changed type decides, and so that
//! it does not matter whether git has been told of the move.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use lockstep_core::{Diagnostic, Loader, has_extension};

use super::Revision;
use crate::codes;

/// The stems of files that stand for their folder.
const FOLDER_FILES: &[&str] = &["__init__", "mod"];

/// Finds moves between a revision and today. Its paths are absolute, with no links in them.
pub(crate) struct Moves<'a> {
    revision: &'a Revision<'a>,
    /// What today's version of the job has read.
    todays_files: &'a BTreeSet<PathBuf>,
    extensions: &'a [&'a str],
    donors: OnceCell<Result<Donors, Diagnostic>>,
}

/// The revision's files that are gone today, or have lost most of their names.
#[derive(Default)]
struct Donors {
    files: Vec<Donor>,
    by_lost_name: HashMap<String, Vec<usize>>,
    /// Those that are gone, by their [`lower_case_name`].
    by_module_name: HashMap<String, Vec<usize>>,
}

struct Donor {
    path: PathBuf,
    lost_names: usize,
}

impl<'a> Moves<'a> {
    pub(crate) fn new(
        revision: &'a Revision<'a>,
        todays_files: &'a BTreeSet<PathBuf>,
        extensions: &'a [&'a str],
    ) -> Self {
        Moves { revision, todays_files, extensions, donors: OnceCell::new() }
    }

    /// What became today's `path`: nothing, one file or folder, or the several files that a folder has gathered.
    pub(crate) fn origins(&self, path: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
        if let Some(old) = self.same_module(path) {
            return Ok(vec![old]);
        }
        let pairs = self.pairs_below(path)?;
        // A folder that still has its other files was not moved, and they were not removed.
        if let Some(folder) = old_folder(path, &pairs).filter(|folder| !self.has_sources_today(folder)) {
            return Ok(vec![folder]);
        }
        Ok(Vec::from_iter(BTreeSet::from_iter(pairs.into_iter().map(|(_, old)| old))))
    }

    /// The file that today's `path` was, or the folder in which the files below it had the same paths.
    pub(crate) fn counterpart(&self, path: &Path) -> Result<Option<PathBuf>, Diagnostic> {
        let mut pairs = self.pairs_below(path)?;
        Ok(if path.is_dir() { old_folder(path, &pairs) } else { pairs.pop().map(|(_, old)| old) })
    }

    /// The same file by another way, or a module that became a package, or the reverse.
    fn same_module(&self, path: &Path) -> Option<PathBuf> {
        let mut others = vec![path.with_extension("")];
        if path.is_dir() {
            others = self.extensions.iter().map(|extension| path.with_added_extension(extension)).collect();
        }
        others.retain(|other| !other.exists());
        [path.to_owned()]
            .into_iter()
            .chain(others)
            .find(|old| self.revision.kind(old).is_some() && !self.revision.is_outside(old))
    }

    fn has_sources_today(&self, folder: &Path) -> bool {
        let entries = self.revision.entries(folder).unwrap_or_default();
        let is_source = |path: &Path| has_extension(path, self.extensions) && !is_folder_file(path);
        let has_own = entries.iter().any(|entry| is_source(&entry.path) && entry.path.exists());
        has_own || self.revision.root.path.starts_with(folder)
    }

    /// Today's files at or below `path` that were moved there, each with its old path.
    fn pairs_below(&self, path: &Path) -> Result<Vec<(&'a Path, PathBuf)>, Diagnostic> {
        let mut pairs = Vec::new();
        for file in self.todays_files.range(path.to_owned()..).take_while(|file| file.starts_with(path)) {
            let donors = self.donors.get_or_init(|| self.find_donors()).as_ref().map_err(Clone::clone)?;
            pairs.extend(donors.best_for(file).map(|old| (file.as_path(), old.to_owned())));
        }
        Ok(pairs)
    }

    fn find_donors(&self) -> Result<Donors, Diagnostic> {
        let changed = self.revision.changed_files().map_err(|why| {
            Diagnostic::error(
                codes::GIT,
                format!("cannot list what has changed since `{}`: {why}", self.revision.label),
            )
        })?;
        let mut donors = Donors::default();
        for path in changed.into_iter().filter(|path| has_extension(path, self.extensions)) {
            let (old, today) = (self.revision.bytes(&path).unwrap_or_default(), fs::read(&path).ok());
            let (old, kept) = (declared_names(&old), declared_names(today.as_deref().unwrap_or_default()));
            let lost: Vec<_> = old.difference(&kept).cloned().collect();
            if today.is_some() && lost.len() * 2 <= old.len() {
                continue;
            }
            let index = donors.files.len();
            if today.is_none() {
                donors.by_module_name.entry(lower_case_name(&path)).or_default().push(index);
            }
            donors.files.push(Donor { path, lost_names: lost.len() });
            for name in lost {
                donors.by_lost_name.entry(name).or_default().push(index);
            }
        }
        Ok(donors)
    }
}

impl Donors {
    /// The file that shares most with today's `file`, if it has the same name or half of the smaller one's names.
    fn best_for(&self, file: &Path) -> Option<&Path> {
        if self.files.is_empty() {
            return None;
        }
        let names = declared_names(&fs::read(file).ok()?);
        let namesakes = self.by_module_name.get(&lower_case_name(file)).map_or(&[][..], Vec::as_slice);
        let mut shared: BTreeMap<usize, usize> = namesakes.iter().map(|&index| (index, 0)).collect();
        for &index in names.iter().filter_map(|name| self.by_lost_name.get(name)).flatten() {
            *shared.entry(index).or_default() += 1;
        }
        let mut ranked = Vec::new();
        for (index, shared) in shared {
            let (Donor { path, lost_names }, is_namesake) = (&self.files[index], namesakes.contains(&index));
            let is_alike = shared > 0 && shared * 2 >= names.len().min(*lost_names);
            if path.extension() == file.extension() && (is_alike || is_namesake) {
                let likeness = 1000 * shared / (names.len() + lost_names).max(1);
                let same_ending = path.iter().rev().zip(file.iter().rev()).take_while(|(a, b)| a == b).count();
                ranked.push((is_alike, likeness, same_ending, Reverse(path.as_path())));
            }
        }
        ranked.into_iter().max().map(|(.., Reverse(path))| path)
    }
}

/// The folder in which most of the files that were moved to `folder` had the same path.
fn old_folder(folder: &Path, pairs: &[(&Path, PathBuf)]) -> Option<PathBuf> {
    let mut votes = BTreeMap::<&Path, usize>::new();
    for (today, old) in pairs {
        let below = today.strip_prefix(folder).ok().filter(|below| *below != Path::new(""))?;
        if old.ends_with(below) {
            *votes.entry(old.ancestors().nth(below.components().count())?).or_default() += 1;
        }
    }
    votes.into_iter().max_by_key(|&(_, count)| count).map(|(old, _)| old.to_owned())
}

/// The name that an import or an include knows a file or a folder by.
pub(crate) fn module_name(path: &Path) -> Option<&OsStr> {
    if is_folder_file(path) { path.parent()?.file_name() } else { path.file_stem() }
}

fn is_folder_file(path: &Path) -> bool {
    path.file_stem().is_some_and(|stem| FOLDER_FILES.iter().any(|known| stem == *known))
}

fn lower_case_name(path: &Path) -> String {
    module_name(path).unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The words that stand where Python, Rust or C declares a type, a field, a function or a constant.
fn declared_names(bytes: &[u8]) -> HashSet<String> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut names = HashSet::new();
    for line in String::from_utf8_lossy(bytes).lines().map(str::trim_start) {
        if ["//", "/*", "*", "# ", "@", "#[", "use "].iter().any(|start| line.starts_with(start)) {
            continue;
        }
        let name = match line.strip_prefix("#define ") {
            Some(rest) => rest.split(|c| !is_word(c)).next(),
            None => line
                .split_once(['(', '{', ':', ';', '='])
                .and_then(|(start, _)| start.trim_end().rsplit(|c| !is_word(c)).next()),
        };
        names.extend(name.filter(|name| !name.is_empty()).map(String::from));
    }
    names
}
