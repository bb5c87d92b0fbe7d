//! The objects of one repository, read through `git` itself.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::Arc;

use lockstep_core::MAX_FILE_BYTES;

use super::store::{Kind, Tree};

/// One `git cat-file`, which answers every lookup.
pub(super) struct Objects {
    child: Child,
    answers: BufReader<ChildStdout>,
    trees: HashMap<String, Arc<Tree>>,
}

impl Objects {
    pub(super) fn open(mut batch: Command) -> io::Result<Self> {
        batch.args(["cat-file", "--batch"]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = batch.spawn()?;
        let answers = BufReader::new(child.stdout.take().expect("standard output is piped"));
        Ok(Objects { child, answers, trees: HashMap::new() })
    }

    /// The id and the contents of the object that `name` stands for.
    pub(super) fn read(&mut self, name: &str) -> io::Result<(String, Vec<u8>)> {
        // In one write, so that git wakes once.
        self.child.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?.write_all(format!("{name}\n").as_bytes())?;
        // `ID TYPE SIZE` with that many bytes and a newline after it, or `NAME missing`.
        let mut header = String::new();
        self.answers.read_line(&mut header)?;
        let size = header.split_whitespace().next_back().and_then(|size| size.parse::<u64>().ok());
        let size = size.ok_or_else(|| io::Error::other("the repository does not have this object"))?;
        let mut contents = Vec::new();
        self.answers.by_ref().take(size.min(MAX_FILE_BYTES)).read_to_end(&mut contents)?;
        io::copy(&mut self.answers.by_ref().take(size + 1 - contents.len() as u64), &mut io::sink())?;
        if size > MAX_FILE_BYTES {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        header.truncate(header.find(' ').unwrap_or_default());
        Ok((header, contents))
    }

    /// The id and the entries of the tree that `name` stands for, which may be that of a commit or a tag.
    pub(super) fn tree(&mut self, name: &str) -> io::Result<(String, Arc<Tree>)> {
        if let Some(tree) = self.trees.get(name) {
            return Ok((name.to_owned(), tree.clone()));
        }
        let (id, contents) = self.read(&format!("{name}^{{tree}}"))?;
        let tree = Arc::new(parse_tree(&contents, id.len() / 2).ok_or(io::ErrorKind::InvalidData)?);
        self.trees.insert(id.clone(), tree.clone());
        Ok((id, tree))
    }
}

/// A name or path as git stores it.
pub(super) fn os_string(bytes: &[u8]) -> OsString {
    #[cfg(unix)]
    return std::os::unix::ffi::OsStringExt::from_vec(bytes.to_vec());
    #[cfg(not(unix))]
    return String::from_utf8_lossy(bytes).into_owned().into();
}

/// Each entry is an octal mode, a space, a name, a zero byte and a binary id.
fn parse_tree(mut rest: &[u8], id_bytes: usize) -> Option<Tree> {
    let mut tree = Tree::new();
    while !rest.is_empty() {
        let end = rest.iter().position(|&byte| byte == 0)?;
        let (mode, name) = rest[..end].split_at(rest[..end].iter().position(|&byte| byte == b' ')?);
        let kind = match mode {
            b"40000" | b"040000" => Kind::Folder,
            b"120000" => Kind::Link,
            b"160000" => Kind::Submodule,
            _ => Kind::File,
        };
        let (id, after) = rest[end + 1..].split_at_checked(id_bytes)?;
        let digits = id.iter().flat_map(|byte| [byte >> 4, byte & 15]).filter_map(|it| char::from_digit(it.into(), 16));
        tree.insert(os_string(&name[1..]), (kind, String::from_iter(digits).into()));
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
