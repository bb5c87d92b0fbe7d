//! Telling when two spellings name one file, and where it lies.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use lockstep_core::{Canonical, Slashed};

/// As many as Linux follows in one path.
pub(crate) const MAX_LINKS: usize = 40;
/// Whether this system's files usually answer to more than one name, as when case is ignored.
pub(crate) const HAS_OTHER_SPELLINGS: bool = cfg!(any(windows, target_os = "macos"));

/// Resolves links and `..`, also in paths that do not exist yet. It remembers folders, since files share them.
#[derive(Default)]
pub(crate) struct Resolver {
    folders: HashMap<PathBuf, PathBuf>,
}

impl Resolver {
    /// The absolute path of the file that writing to `path` would change.
    pub(crate) fn resolve(&mut self, path: &Path) -> PathBuf {
        self.follow(path, &mut 0)
    }

    fn follow(&mut self, path: &Path, links: &mut usize) -> PathBuf {
        let Some((folder, last)) = path.parent().zip(path.components().next_back()) else {
            let path = Path::new(".").join(path);
            return path.canonical().unwrap_or(path);
        };
        if !self.folders.contains_key(folder) {
            let resolved = self.follow(folder, links);
            self.folders.insert(folder.to_owned(), resolved);
        }
        let mut resolved = self.folders[folder].clone();
        match last {
            Component::CurDir => {}
            Component::ParentDir => _ = resolved.pop(),
            _ => resolved.push(last),
        }
        match resolved.read_link() {
            Ok(target) if *links < MAX_LINKS && descriptor(&resolved).is_none() => {
                *links += 1;
                self.follow(&resolved.with_file_name(target), links)
            }
            Err(_) if HAS_OTHER_SPELLINGS => resolved.canonical().unwrap_or(resolved),
            _ => resolved,
        }
    }
}

/// The number of the open file that a resolved path stands for, as `/dev/stdout` stands for 1.
pub(crate) fn descriptor(resolved: &Path) -> Option<u32> {
    let folder = resolved.parent()?;
    let is_table = folder == Path::new("/dev/fd") || (folder.starts_with("/proc") && folder.ends_with("fd"));
    is_table.then(|| resolved.file_name()?.to_str()?.parse().ok())?
}

/// Whether a resolved path is something like `/dev/null` or `/dev/stdout`, which must be written to and not replaced.
pub(crate) fn is_stream(resolved: &Path) -> bool {
    descriptor(resolved).is_some() || resolved.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// The top of the git working tree that holds an absolute path.
pub(crate) fn repository_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}

/// The way from one resolved folder to a resolved path.
pub(crate) fn relative(from: &Path, to: &Path) -> PathBuf {
    let mut ways = from.ancestors().enumerate().filter_map(|(up, shared)| Some((up, to.strip_prefix(shared).ok()?)));
    ways.next()
        .map_or_else(|| to.to_owned(), |(up, down)| std::iter::repeat_n("..", up).collect::<PathBuf>().join(down))
}

/// A path from the working directory, as it is reached from `folder`.
pub(crate) fn path_from(folder: &Path, path: &Path) -> PathBuf {
    let mut resolver = Resolver::default();
    relative(&resolver.resolve(folder), &resolver.resolve(Path::new(""))).join(path)
}

/// A path for a message: [`portable`], and with no way up from the working directory and back down to it.
pub(crate) fn displayed(path: &Path) -> String {
    let ups = path.components().take_while(|part| *part == Component::ParentDir).count();
    if ups > 0
        && let Ok(here) = Path::new(".").canonical()
        && let Some(above) = here.ancestors().nth(ups)
    {
        let way = relative(&here, &above.join(PathBuf::from_iter(path.components().skip(ups))));
        return if way == Path::new("") { ".".to_owned() } else { portable(&way) };
    }
    portable(path)
}

/// A path with forward slashes and no `.` parts, which reads the same on every system.
pub(crate) fn portable(path: &Path) -> String {
    let plain: PathBuf = path.components().filter(|part| *part != Component::CurDir).collect();
    plain.slashed()
}
