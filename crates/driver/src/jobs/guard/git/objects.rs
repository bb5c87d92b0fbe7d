//! The objects of one repository, read through `git` itself.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::Arc;

use lockstep_core::MAX_FILE_BYTES;

/// What a name in a tree stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    File,
    Folder,
    Link,
    Submodule,
}

/// A tree's entries by name, each with its object's id.
pub(super) type Tree = BTreeMap<String, (Kind, String)>;

/// `git`, to be started in `folder`.
pub(super) fn git(folder: &Path) -> Command {
    let mut command = Command::new("git");
    // A hook sets these relative to the top, which is not where git is started here.
    command.arg("-C").arg(folder).env_remove("GIT_DIR").env_remove("GIT_WORK_TREE");
    command
}

/// One `git cat-file`, which answers every lookup.
pub(super) struct Objects {
    child: Child,
    answers: BufReader<ChildStdout>,
    trees: HashMap<String, Arc<Tree>>,
}

impl Objects {
    pub(super) fn open(folder: &Path) -> io::Result<Self> {
        let mut batch = git(folder);
        batch.args(["cat-file", "--batch"]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = batch.spawn()?;
        let answers = BufReader::new(child.stdout.take().expect("standard output is piped"));
        Ok(Objects { child, answers, trees: HashMap::new() })
    }

    pub(super) fn contents(&mut self, name: &str) -> io::Result<Vec<u8>> {
        writeln!(self.child.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?, "{name}")?;
        // `ID TYPE SIZE` with that many bytes and a newline after it, or `NAME missing`.
        let mut header = String::new();
        self.answers.read_line(&mut header)?;
        let size = header.split_whitespace().next_back().and_then(|size| size.parse::<u64>().ok());
        let size = size.ok_or_else(|| io::Error::other("the repository does not have this object"))?;
        let mut contents = Vec::new();
        self.answers.by_ref().take(size.min(MAX_FILE_BYTES)).read_to_end(&mut contents)?;
        io::copy(&mut self.answers.by_ref().take(size + 1 - contents.len() as u64), &mut io::sink())?;
        if size > MAX_FILE_BYTES { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(contents) }
    }

    /// The tree with this id, or that of the commit with this id.
    pub(super) fn tree(&mut self, id: &str) -> io::Result<Arc<Tree>> {
        if let Some(tree) = self.trees.get(id) {
            return Ok(tree.clone());
        }
        let contents = self.contents(&format!("{id}^{{tree}}"))?;
        let tree = Arc::new(parse_tree(&contents, id.len() / 2).ok_or(io::ErrorKind::InvalidData)?);
        self.trees.insert(id.to_owned(), tree.clone());
        Ok(tree)
    }
}

/// Each entry is an octal mode, a space, a name, a zero byte and a binary id.
fn parse_tree(mut rest: &[u8], id_bytes: usize) -> Option<Tree> {
    let mut tree = Tree::new();
    while !rest.is_empty() {
        let end = rest.iter().position(|&byte| byte == 0)?;
        let heading = String::from_utf8_lossy(&rest[..end]);
        let (mode, name) = heading.split_once(' ')?;
        let kind = match mode.trim_start_matches('0') {
            "40000" => Kind::Folder,
            "120000" => Kind::Link,
            "160000" => Kind::Submodule,
            _ => Kind::File,
        };
        let (id, after) = rest[end + 1..].split_at_checked(id_bytes)?;
        tree.insert(name.to_owned(), (kind, id.iter().map(|byte| format!("{byte:02x}")).collect()));
        rest = after;
    }
    Some(tree)
}

impl Drop for Objects {
    fn drop(&mut self) {
        // Waiting closes its input first, which ends it.
        _ = self.child.wait();
    }
}
