//! Follows a path through a revision, one name at a time, with links and submodules as they were.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsStr;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::objects::{Kind, Objects, Tree, git};
use crate::paths::MAX_LINKS;

/// What was at a path.
#[derive(Clone)]
pub(super) enum Node {
    /// The path is ignored, or is not below the top of the repository, so the revision says nothing of it.
    Outside,
    Missing,
    File(Object),
    Folder(Object),
}

#[derive(Clone)]
pub(super) struct Object {
    /// The top of the repository or submodule that holds it.
    repository: Arc<Path>,
    id: String,
}

/// An absolute path with no links in it, and what was at each of its parts.
#[derive(Clone, Default)]
pub(super) struct Place {
    pub(super) path: PathBuf,
    nodes: Vec<Node>,
}

impl Place {
    pub(super) fn node(&self) -> &Node {
        self.nodes.last().unwrap_or(&Node::Outside)
    }
}

pub(super) struct Walker {
    top: Object,
    repositories: HashMap<Arc<Path>, Objects>,
    /// What is being guarded. Today's is never taken for its own older version, even if git ignores it.
    input: PathBuf,
    ignored: HashMap<PathBuf, bool>,
    /// The submodules that were looked into, and whose commit is not at hand.
    pub(super) unreadable_submodules: BTreeSet<PathBuf>,
}

impl Walker {
    /// `top` is the working tree's folder. Neither it nor `input` has links in its path.
    pub(super) fn new(top: &Path, tree: String, input: PathBuf) -> io::Result<Self> {
        let repository: Arc<Path> = top.into();
        let repositories = HashMap::from([(repository.clone(), Objects::open(top)?)]);
        let (ignored, unreadable_submodules) = Default::default();
        Ok(Walker { top: Object { repository, id: tree }, repositories, input, ignored, unreadable_submodules })
    }

    pub(super) fn walk(&mut self, from: &Place, path: &Path) -> io::Result<Place> {
        let mut place = from.clone();
        self.follow(&mut place, path, &mut 0)?;
        Ok(place)
    }

    pub(super) fn contents(&mut self, file: &Object) -> io::Result<Vec<u8>> {
        self.objects(file)?.contents(&file.id)
    }

    pub(super) fn tree(&mut self, folder: &Object) -> io::Result<Arc<Tree>> {
        let tree = self.objects(folder).and_then(|objects| objects.tree(&folder.id));
        if tree.is_err() && folder.repository != self.top.repository {
            self.unreadable_submodules.insert(folder.repository.to_path_buf());
            return Ok(Arc::default());
        }
        tree
    }

    fn objects(&mut self, object: &Object) -> io::Result<&mut Objects> {
        // In a submodule that is not checked out, git would answer for the repository around it.
        if !self.repositories.contains_key(&object.repository) && object.repository.join(".git").exists() {
            self.repositories.insert(object.repository.clone(), Objects::open(&object.repository)?);
        }
        self.repositories.get_mut(&object.repository).ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn follow(&mut self, place: &mut Place, path: &Path, links: &mut usize) -> io::Result<()> {
        for part in path.components() {
            match part {
                Component::CurDir => {}
                Component::ParentDir if place.path.pop() => _ = place.nodes.pop(),
                Component::ParentDir => {}
                Component::Prefix(_) | Component::RootDir => {
                    place.path.push(part);
                    place.nodes = vec![self.outside_or_top(&place.path)];
                }
                Component::Normal(name) => {
                    let Some(target) = self.step(place, name)? else { continue };
                    *links += 1;
                    if *links > MAX_LINKS {
                        return Err(io::Error::other("its links lead in a circle"));
                    }
                    self.follow(place, &target, links)?;
                }
            }
        }
        Ok(())
    }

    /// Whether it is something that no revision holds, such as a virtual environment or a build's headers.
    fn is_ignored(&mut self, repository: &Path, path: &Path) -> bool {
        let ask = || git(repository).args(["check-ignore", "--quiet", "--"]).arg(path).output();
        let is_ignored = || path.exists() && !self.input.starts_with(path) && ask().is_ok_and(|it| it.status.success());
        *self.ignored.entry(path.to_owned()).or_insert_with(is_ignored)
    }

    /// Moves `place` down to `name`. If that is a link, it stays where it is, and the link's target is returned.
    fn step(&mut self, place: &mut Place, name: &OsStr) -> io::Result<Option<PathBuf>> {
        let path = place.path.join(name);
        let node = match place.node() {
            Node::Outside => match path.read_link() {
                Ok(target) => return Ok(Some(target)),
                Err(_) => self.outside_or_top(&path),
            },
            Node::Missing | Node::File(_) => Node::Missing,
            Node::Folder(folder) => {
                let within = |id: &String| Object { repository: folder.repository.clone(), id: id.clone() };
                match self.tree(folder)?.get(&*name.to_string_lossy()) {
                    None if self.is_ignored(&folder.repository, &path) => match path.read_link() {
                        Ok(target) => return Ok(Some(target)),
                        Err(_) => Node::Outside,
                    },
                    None => Node::Missing,
                    Some((Kind::File, id)) => Node::File(within(id)),
                    Some((Kind::Folder, id)) => Node::Folder(within(id)),
                    Some((Kind::Submodule, id)) => Node::Folder(Object { repository: (*path).into(), id: id.clone() }),
                    Some((Kind::Link, id)) => {
                        return Ok(Some(String::from_utf8_lossy(&self.contents(&within(id))?).into_owned().into()));
                    }
                }
            }
        };
        place.path = path;
        place.nodes.push(node);
        Ok(None)
    }

    fn outside_or_top(&self, path: &Path) -> Node {
        if *path == *self.top.repository { Node::Folder(self.top.clone()) } else { Node::Outside }
    }
}
