//! Finding the git repository that holds an input, and asking it questions.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{env, io};

use lockstep_core::Canonical;

use super::objects::{Objects, os_string};
use super::store::{Store, Tree};
use crate::paths::repository_of;

/// Hooks and editors set these for their own folder and their own paths, which are not those used here.
const CALLERS_VARIABLES: &[&str] = &[
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_LITERAL_PATHSPECS",
    "GIT_GLOB_PATHSPECS",
    "GIT_NOGLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
];

/// The repositories that a run has opened, so that its jobs share one `git` for each.
#[derive(Default)]
pub(crate) struct Repositories(Mutex<HashMap<PathBuf, Arc<Repository>>>);

pub(super) struct Repository {
    location: Location,
    objects: Mutex<Objects>,
    /// What git printed for each list of arguments.
    answers: Mutex<HashMap<Vec<OsString>, Vec<u8>>>,
}

struct Location {
    top: PathBuf,
    /// Where the repository is, if that is not `.git` at the top.
    git_dir: Option<PathBuf>,
}

impl Repositories {
    /// The repository whose revisions say what was in `folder`, for a run that starts at `root`. Both are canonical.
    pub(super) fn around(&self, folder: &Path, root: &Path) -> io::Result<Arc<Repository>> {
        let found = repository_of(folder).map(Location::plain);
        let mut location = match (found, Location::from_environment(folder)) {
            // `GIT_DIR` alone takes the working directory for the top, which is wrong in a hook that has changed it.
            (Some(found), Some(named)) if named.top > found.top && env::var_os("GIT_WORK_TREE").is_some() => named,
            (Some(location), _) | (None, Some(location)) => location,
            (None, None) => return Err(io::Error::other("it is not in a git repository")),
        };
        // A submodule's own `HEAD` is today's version. The repository around it knows which commit it had before.
        while !root.starts_with(&location.top) {
            match location.ask(&["rev-parse", "--show-superproject-working-tree"])?.trim_ascii_end() {
                [] => break,
                outer => location = Location::plain(&Path::new(&os_string(outer)).canonical()?),
            }
        }
        self.open(location)
    }

    /// Whether git's index has the file at this canonical path, exactly as it is now.
    pub(crate) fn holds(&self, file: &Path) -> bool {
        let Some(location) = repository_of(file).map(Location::plain) else { return false };
        let ask =
            |words: &[&str]| location.ask(&Vec::from_iter(words.iter().map(OsStr::new).chain([file.as_os_str()])));
        // An entry is a mode, an id, a number and the path.
        match (ask(&["--literal-pathspecs", "ls-files", "--stage", "--"]), ask(&["hash-object", "--"])) {
            (Ok(entry), Ok(id)) => entry.split(|&byte| byte == b' ').nth(1) == Some(id.trim_ascii_end()),
            _ => false,
        }
    }

    pub(super) fn submodule(&self, top: &Path) -> io::Result<Arc<Repository>> {
        // In one that is not checked out, git would answer for the repository around it.
        if !top.join(".git").exists() {
            return Err(io::ErrorKind::NotFound.into());
        }
        self.open(Location::plain(top))
    }

    fn open(&self, location: Location) -> io::Result<Arc<Repository>> {
        let mut opened = locked(&self.0);
        if let Some(repository) = opened.get(&location.top) {
            return Ok(repository.clone());
        }
        let objects = Mutex::new(Objects::open(location.git()).map_err(not_started)?);
        let repository = Arc::new(Repository { location, objects, answers: Mutex::default() });
        opened.insert(repository.location.top.clone(), repository.clone());
        Ok(repository)
    }
}

impl Location {
    fn plain(top: &Path) -> Self {
        Location { top: top.to_owned(), git_dir: None }
    }

    /// The repository that `GIT_DIR` names, if its working tree holds `folder`.
    fn from_environment(folder: &Path) -> Option<Self> {
        let git_dir = Path::new(&env::var_os("GIT_DIR")?).canonical().ok()?;
        let printed = Command::new("git").args(["rev-parse", "--show-toplevel"]).output().ok()?.stdout;
        let top = Path::new(&os_string(printed.trim_ascii_end())).canonical().ok()?;
        folder.starts_with(&top).then_some(Location { top, git_dir: Some(git_dir) })
    }

    fn git(&self) -> Command {
        let mut git = Command::new("git");
        git.arg("-C").arg(&self.top).arg("--no-optional-locks");
        for name in CALLERS_VARIABLES {
            git.env_remove(name);
        }
        if let Some(git_dir) = &self.git_dir {
            git.env("GIT_DIR", git_dir).env("GIT_WORK_TREE", &self.top);
        }
        git
    }

    fn ask(&self, arguments: &[impl AsRef<OsStr>]) -> io::Result<Vec<u8>> {
        let output = self.git().args(arguments).output().map_err(not_started)?;
        if output.status.success() {
            return Ok(output.stdout);
        }
        Err(io::Error::other(String::from_utf8_lossy(&output.stderr).trim().trim_start_matches("fatal: ")))
    }
}

impl Repository {
    /// What a git command prints, or else its complaint. Each question is asked once in a run.
    pub(super) fn ask(&self, arguments: &[impl AsRef<OsStr>]) -> io::Result<Vec<u8>> {
        let key: Vec<_> = arguments.iter().map(|argument| argument.as_ref().to_owned()).collect();
        let mut answers = locked(&self.answers);
        if !answers.contains_key(&key) {
            answers.insert(key.clone(), self.location.ask(arguments)?);
        }
        Ok(answers[&key].clone())
    }

    pub(super) fn id_of(&self, name: &str) -> io::Result<String> {
        Ok(locked(&self.objects).read(name)?.0)
    }

    /// The id of the tree that a revision has, if there is such a revision.
    pub(super) fn tree_of(&self, revision: &str) -> Option<String> {
        // Each line is a question of its own to `git cat-file`.
        if revision.is_empty() || revision.contains(char::is_control) {
            return None;
        }
        locked(&self.objects).tree(revision).ok().map(|(id, _)| id)
    }
}

impl Store for Repository {
    fn top(&self) -> &Path {
        &self.location.top
    }

    fn tree(&self, id: &OsStr) -> io::Result<Arc<Tree>> {
        Ok(locked(&self.objects).tree(&id.to_string_lossy())?.1)
    }

    fn contents(&self, id: &OsStr) -> io::Result<Vec<u8>> {
        Ok(locked(&self.objects).read(&id.to_string_lossy())?.1)
    }

    fn link_target(&self, id: &OsStr) -> io::Result<PathBuf> {
        Ok(os_string(&self.contents(id)?).into())
    }

    fn changed_files(&self, version: &OsStr) -> io::Result<Vec<PathBuf>> {
        let version = version.to_string_lossy();
        let listed =
            self.ask(&["diff-index", "-z", "--name-only", "--diff-filter=DMT", "--ignore-submodules", &version, "--"])?;
        Ok(listed.split(|&byte| byte == 0).filter(|path| !path.is_empty()).map(|path| os_string(path).into()).collect())
    }

    fn tracks(&self, path: &Path) -> bool {
        let arguments = ["--literal-pathspecs".as_ref(), "ls-files".as_ref(), "--".as_ref(), path.as_os_str()];
        self.ask(&arguments).is_ok_and(|listed| !listed.is_empty())
    }

    fn ignores(&self, path: &Path) -> bool {
        self.ask(&["check-ignore".as_ref(), "--quiet".as_ref(), "--".as_ref(), path.as_os_str()]).is_ok()
    }
}

fn not_started(error: io::Error) -> io::Error {
    io::Error::other(format!("`git` could not be started: {error}"))
}

pub(super) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
