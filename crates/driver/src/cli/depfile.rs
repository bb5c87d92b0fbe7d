//! The stamp's dependencies, in the syntax that Make and Ninja share.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use lockstep_core::{Canonical, Diagnostic, Slashed};

use crate::codes;
use crate::dependencies::Dependencies;
use crate::paths::{portable, relative};

/// A file that never exists, so that a rule which depends on it always runs.
const ALWAYS: &str = "lockstep-always-run";

/// Ninja writes in the folder that has these after every command, so that folder would always be newer than the stamp.
const NINJA_FILES: &[&str] = &["build.ninja", ".ninja_log"];

/// The depfile's text, and a warning if one of the paths cannot be written in it.
pub(super) fn render(stamp: &Path, root: &Path, dependencies: &Dependencies) -> (String, Option<Diagnostic>) {
    let here = Path::new(".").canonical().unwrap_or_default();
    // Make takes a bare `./` for an empty name.
    let from_here = |path: &Path| format!("./{}", portable(&relative(&here, path))).trim_end_matches('/').to_owned();
    let (mut names, mut warning) = (Vec::new(), None);
    for path in existing(dependencies, root) {
        // An absolute path means the same to every build system, wherever it runs the command.
        let mut spellings = [portable(&path), from_here(&path)].into_iter();
        match spellings.find(|name| is_expressible(name)) {
            Some(name) => names.push(escape(&name)),
            None => _ = warning.get_or_insert_with(|| inexpressible(&path)),
        }
    }
    names.extend(warning.is_some().then(|| ALWAYS.to_owned()));

    let mut text = escape(&portable(stamp)) + ":";
    text.extend(names.iter().map(|name| format!(" \\\n  {name}")));
    text += "\n";
    // Without a rule of its own, an input that has been deleted would stop Make.
    text.extend(names.iter().map(|name| format!("{name}:\n")));
    (text, warning)
}

/// Whether `text` is empty or has the form that [`render`] gives: one rule, and an empty one for each name in it.
pub(super) fn is_ours(text: &str) -> bool {
    let names: Vec<_> =
        text.lines().filter_map(|line| line.strip_prefix("  ")).map(|line| line.trim_end_matches(" \\")).collect();
    let empty_rules = text.lines().skip(1 + names.len()).map(|line| line.strip_suffix(':'));
    text.is_empty() || (!names.is_empty() && empty_rules.eq(names.into_iter().map(Some)))
}

/// Absolute paths that exist, and whose times change with anything that the run depended on.
fn existing(dependencies: &Dependencies, root: &Path) -> BTreeSet<PathBuf> {
    let looked_at: BTreeSet<&Path> = dependencies.all().map(PathBuf::as_path).collect();
    let is_ninjas = |folder: &PathBuf| NINJA_FILES.iter().any(|name| folder.join(name).exists());
    // A build system takes a missing path for always changed, so the nearest folder above stands in for it.
    let probed = dependencies.nearest_to_probes(root).filter_map(|path| path.canonical().ok());
    let probed = BTreeSet::from_iter(probed).into_iter().filter(|path| !is_ninjas(path));
    let nearest = dependencies.contents().filter_map(|path| path.canonical().ok()).chain(probed);
    // It also looks through a link, so that only the link's folder shows that it leads elsewhere now.
    let parts: BTreeSet<&Path> =
        looked_at.iter().filter(|path| path.is_relative()).flat_map(|path| path.ancestors()).collect();
    let links = parts.into_iter().filter(|part| part.is_symlink());
    nearest.chain(links.filter_map(|link| link.parent()?.canonical().ok())).collect()
}

/// Make and Ninja have no common way to write the other characters: Make takes `=` for an assignment, for example.
fn is_expressible(name: &str) -> bool {
    let without_drive = if cfg!(windows) { name.split_once(":/").map_or(name, |(_, rest)| rest) } else { name };
    let is_plain = |c: char| match c {
        char::REPLACEMENT_CHARACTER => false,
        _ => !c.is_ascii() || c.is_ascii_alphanumeric() || " #$+,/_.~@!-{}()".contains(c),
    };
    // Make takes `name(member)` for a part of an archive.
    without_drive.chars().all(is_plain) && !name.ends_with([')', ' '])
}

fn escape(name: &str) -> String {
    name.replace('$', "$$").replace('#', "\\#").replace(' ', "\\ ")
}

fn inexpressible(path: &Path) -> Diagnostic {
    let message = format!("a depfile cannot name `{}`, so the build will run this command every time", path.slashed());
    Diagnostic::warning(codes::DEPFILE_PATH, message).help("avoid characters such as `=`, `:`, `;` and `%` in its name")
}
