//! Files as they were at a git revision.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::{Mutex, PoisonError};

use lockstep_core::{Diagnostic, Entry, EntryKind, FsLoader, Loader, MAX_FILE_BYTES, MemoryLoader, Source};

use crate::paths::portable;

/// Serves paths of the working tree from one commit of the repository that holds the schema.
pub(super) struct Revision {
    name: String,
    tree: String,
    /// The top of the working tree.
    top: PathBuf,
    disk: FsLoader,
    /// One `git cat-file` answers every lookup.
    git: Mutex<(Child, BufReader<ChildStdout>)>,
}

impl Revision {
    pub(super) fn open(root: &Path, schema: &Path, name: &str) -> Result<Self, Diagnostic> {
        let refuse = |why: &str| Diagnostic::error("git", format!("cannot read `git:{name}`: {why}")).in_file(schema);
        let not_started = |error: io::Error| refuse(&format!("`git` could not be started: {error}"));
        let disk = FsLoader::new(root);
        let folder = disk.identity(schema.parent().unwrap_or(Path::new("")));
        let git = || {
            let mut command = Command::new("git");
            // A hook sets these relative to the top, which is not where git is started here.
            command.arg("-C").arg(&folder).env_remove("GIT_DIR").env_remove("GIT_WORK_TREE");
            command
        };
        let ask = |arguments: &[&str]| {
            let output = git().arg("rev-parse").args(arguments).output().map_err(not_started)?;
            let text = |bytes| String::from_utf8_lossy(bytes).trim_end_matches(['\r', '\n']).to_owned();
            Ok::<_, Diagnostic>(if output.status.success() {
                Ok(text(&output.stdout))
            } else {
                Err(text(&output.stderr))
            })
        };
        let top = ask(&["--show-toplevel"])?.map_err(|why| refuse(why.trim_start_matches("fatal: ")))?;
        let tree = ask(&["--verify", "--quiet", "--end-of-options", &format!("{name}^{{tree}}")])?
            .map_err(|_| refuse("there is no such revision").help("a shallow clone has to fetch it first"))?;

        let mut batch = git();
        batch.args(["cat-file", "--batch", "--follow-symlinks"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = batch.stderr(Stdio::null()).spawn().map_err(not_started)?;
        let answers = BufReader::new(child.stdout.take().expect("standard output is piped"));
        let top = disk.identity(Path::new(&top));
        let revision = Revision { name: name.to_owned(), tree, top, disk, git: Mutex::new((child, answers)) };
        if revision.kind(schema).is_none() {
            let error = refuse(&format!("`{}` is not in that revision", schema.display()));
            return Err(error.help("if it has moved, save the old file and name that instead"));
        }
        Ok(revision)
    }

    /// Git's word for what is at `path`, and its contents.
    fn object(&self, path: &Path) -> io::Result<(String, Vec<u8>)> {
        let inside = self.identity(path).strip_prefix(&self.top).map(portable).ok();
        let inside = inside.filter(|inside| !inside.contains('\n')).ok_or(io::ErrorKind::NotFound)?;
        let (child, answers) = &mut *self.git.lock().unwrap_or_else(PoisonError::into_inner);
        writeln!(child.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?, "{}:{inside}", self.tree)?;
        let mut header = String::new();
        if answers.read_line(&mut header)? == 0 {
            return Err(io::Error::other("git stopped answering"));
        }
        // `ID TYPE SIZE` or `PROBLEM SIZE` with that many bytes after it, or `NAME missing`.
        let mut words = header.split_whitespace().rev();
        let size: u64 = words.next().and_then(|size| size.parse().ok()).ok_or(io::ErrorKind::NotFound)?;
        let mut contents = Vec::new();
        answers.take(size.min(MAX_FILE_BYTES)).read_to_end(&mut contents)?;
        io::copy(&mut answers.take(size + 1 - contents.len() as u64), &mut io::sink())?;
        if size > MAX_FILE_BYTES {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        Ok((words.next().unwrap_or_default().to_owned(), contents))
    }
}

impl Loader for Revision {
    fn bytes(&self, path: &Path) -> io::Result<Vec<u8>> {
        let (kind, contents) = self.object(path)?;
        if kind == "blob" { Ok(contents) } else { Err(io::ErrorKind::NotFound.into()) }
    }

    fn entries(&self, _: &Path) -> io::Result<Vec<Entry>> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn kind(&self, path: &Path) -> Option<EntryKind> {
        match self.object(path) {
            Ok((kind, _)) if kind == "tree" => Some(EntryKind::Folder),
            Ok((kind, _)) => (kind == "blob").then_some(EntryKind::File),
            // Reading it gives the error.
            Err(error) => (error.kind() != io::ErrorKind::NotFound).then_some(EntryKind::File),
        }
    }

    /// The file may be gone from the disk, so links are followed only in the part of its path that is still there.
    fn identity(&self, path: &Path) -> PathBuf {
        let folder = path.ancestors().skip(1).find(|folder| self.disk.kind(folder).is_some()).unwrap_or(Path::new(""));
        MemoryLoader::new().identity(&self.disk.identity(folder).join(path.strip_prefix(folder).unwrap_or(path)))
    }

    /// The source is named after the revision too, so that its lines are not taken for today's.
    fn read(&self, path: &Path) -> Result<Source, Diagnostic> {
        let shown = format!("{}@{}", path.display(), self.name);
        let unreadable = |error| Diagnostic::error("git", format!("cannot read `{shown}`: {error}")).in_file(path);
        Source::from_bytes(&shown, self.bytes(path).map_err(unreadable)?)
    }
}

impl Drop for Revision {
    fn drop(&mut self) {
        // Waiting closes its input first, which ends it.
        _ = self.git.get_mut().unwrap_or_else(PoisonError::into_inner).0.wait();
    }
}
